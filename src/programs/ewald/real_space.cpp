#include "programs/ewald/real_space.h"

#include "gromacs/gpu_utils/for_each.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/reduction/sum.h"
#include "programs/ewald/lanes.h"
#include "programs/ewald/screening.h"

namespace gmx::prim::ewald
{
namespace
{

//! Returns how many whole boxes \p cell lies beyond the grid, which is at most one.
MDPRIM_HOST_DEVICE int imageOf(int cell, int cells)
{
    return cell < 0 ? -1 : cell < cells ? 0 : 1;
}

//! What both kernels read.
template<typename Real>
struct PairInput
{
    Box box;
    const Atom<Real>* atoms;
    const int* exclusionStarts;
    const int* exclusionPartners;
};

/*! \brief Sums the pairs between one cluster, held in the lanes, and one column of cells.
 *
 * A cluster meets its own column and the half of the nearby ones that lies ahead, so each pair is
 * met once.
 */
template<typename Real>
struct ScreenedPairs : PairInput<Real>
{
    Real alpha, cutoff;
    Vec3<int> counts, reach;
    const int* cellStarts;
    const Cluster* clusters;
    double* energies;
    double* stiffnessesSquared;

    MDPRIM_HOST_DEVICE int columnsPerCluster() const
    {
        return reach[0] * (2 * reach[1] + 1) + reach[1] + 1;
    }

    //! Returns a bit for each lane that must not meet slot \p j.
    MDPRIM_HOST_DEVICE unsigned excludedLanes(const Cluster& cluster, int j, bool isOwnColumn) const
    {
        const int place = j - cluster.first;
        unsigned lanes = isOwnColumn && place < c_lanes ? ~0U << place : 0;
        for (int e = this->exclusionStarts[j]; e < this->exclusionStarts[j + 1]; ++e)
        {
            const auto lane = static_cast<unsigned>(this->exclusionPartners[e] - cluster.first);
            lanes |= lane < c_lanes ? 1U << lane : 0;
        }
        return lanes;
    }

    MDPRIM_HOST_DEVICE void operator()(Index item, const ScatterAdder& forces) const
    {
        const Cluster cluster = clusters[item / columnsPerCluster()];
        const int ahead = static_cast<int>(item % columnsPerCluster());
        const int a = cluster.a + (ahead + reach[1]) / (2 * reach[1] + 1);
        const int b = cluster.b + (ahead + reach[1]) % (2 * reach[1] + 1) - reach[1];
        const int aImage = imageOf(a, counts[0]);
        const int bImage = imageOf(b, counts[1]);
        const int* column =
                cellStarts
                + ((a - aImage * counts[0]) * counts[1] + b - bImage * counts[1]) * counts[2];
        const int cFirst = cluster.cFirst - reach[2];
        const int cLast = cluster.cLast + reach[2];
        const Real cutoff2 = cutoff * cutoff;

        const Lanes<unsigned> bit = { { 1, 2, 4, 8, 16, 32, 64, 128 } };
        Lanes<Real> x, y, z, q, fx{}, fy{}, fz{}, energy{}, stiffnessSquared{};
        for (int cImage = imageOf(cFirst, counts[2]); cImage <= imageOf(cLast, counts[2]); ++cImage)
        {
            const Vector shift = this->box.cartesian(Vector(aImage, bImage, cImage));
            MDPRIM_FOR_LANES(lane)
            {
                const Atom<Real> atom =
                        this->atoms[cluster.first + (lane < cluster.count ? lane : 0)];
                x[lane] = static_cast<Real>(atom.x - shift[0]);
                y[lane] = static_cast<Real>(atom.y - shift[1]);
                z[lane] = static_cast<Real>(atom.z - shift[2]);
                q[lane] = lane < cluster.count ? atom.charge() : 0;
            }
            const int low = cFirst - cImage * counts[2];
            const int high = cLast - cImage * counts[2] + 1;
            const int begin = column[low > 0 ? low : 0];
            const int end = column[high < counts[2] ? high : counts[2]];
            for (int j = ahead == 0 && begin < cluster.first ? cluster.first : begin; j < end; ++j)
            {
                const Atom<Real> other = this->atoms[j];
                Lanes<Real> dx, dy, dz, r2;
                MDPRIM_FOR_LANES(lane)
                {
                    dx[lane] = x[lane] - other.x;
                    dy[lane] = y[lane] - other.y;
                    dz[lane] = z[lane] - other.z;
                    r2[lane] = dx[lane] * dx[lane] + dy[lane] * dy[lane] + dz[lane] * dz[lane];
                }
                if (r2.smallest() >= cutoff2)
                {
                    continue;
                }
                const unsigned excluded = excludedLanes(cluster, j, ahead == 0);
                // The choices have a loop of their own, or the compiler turns them into branches.
                Lanes<Real> qq, inverseR, alphaR;
                MDPRIM_FOR_LANES(lane)
                {
                    const Real r = std::sqrt(r2[lane]);
                    const Real inverse = 1 / r;
                    qq[lane] = q[lane] * other.charge();
                    const Real scaled = alpha * r;
                    const Real clamped = scaled < c_fullScreening ? scaled : c_fullScreening;
                    const bool isNear = r2[lane] < cutoff2;
                    const bool isIncluded = (excluded & bit[lane]) == 0;
                    const bool isPair = isNear && isIncluded && qq[lane] != 0;
                    inverseR[lane] = isPair ? inverse : 0;
                    alphaR[lane] = isPair ? clamped : c_fullScreening;
                }
                MDPRIM_FOR_LANES(lane)
                {
                    const Screening<Real> screen = screening(alphaR[lane]);
                    const Real potential = qq[lane] * screen.erfc * inverseR[lane];
                    const Real scale =
                            (potential + qq[lane] * Real(c_twoOverSqrtPi) * alpha * screen.gaussian)
                            * inverseR[lane] * inverseR[lane];
                    energy[lane] += potential;
                    stiffnessSquared[lane] += scale * scale;
                    fx[lane] += dx[lane] *= scale;
                    fy[lane] += dy[lane] *= scale;
                    fz[lane] += dz[lane] *= scale;
                }
                forces.add(j, -Vec3<Real>(dx.sum(), dy.sum(), dz.sum()));
            }
        }
        for (int lane = 0; lane < c_lanes; ++lane)
        {
            if (lane < cluster.count)
            {
                forces.add(cluster.first + lane, Vec3<Real>(fx[lane], fy[lane], fz[lane]));
            }
        }
        energies[item] = energy.sum();
        stiffnessesSquared[item] = stiffnessSquared.sum();
    }
};

//! Takes back the smooth part that the reciprocal sum gave to one atom's excluded pairs.
template<typename Real>
struct ExcludedPairs : PairInput<Real>
{
    double alpha;
    Index firstSlot;
    ScatterAdder forces;
    double* energies;

    MDPRIM_HOST_DEVICE void operator()(Index item) const
    {
        const Index i = firstSlot + item;
        const Atom<Real> atom = this->atoms[i];
        double energy = 0;
        Vector force{};
        for (int e = this->exclusionStarts[i]; e < this->exclusionStarts[i + 1]; ++e)
        {
            const Atom<Real> other = this->atoms[this->exclusionPartners[e]];
            const Vector d = this->box.wrapped(atom.position().toDVec() - other.position());
            const double qq = double{ atom.charge() } * other.charge();
            const SmoothPart smooth = smoothPart(alpha, norm(d));
            energy -= qq * smooth.potential / 2;
            force -= qq * smooth.forceOverR * d;
        }
        forces.add(i, force);
        energies[item] = energy;
    }
};

} // namespace

template<typename Real>
PairTerms addPairForces(const Stream& stream, const Box& box, const Parameters& parameters,
                        const Cells& cells, const Exclusions& exclusions,
                        View<const Atom<Real>> atoms, Share share, ScatterSum& forces)
{
    const auto exclusionStarts = toDevice(stream, exclusions.starts);
    const auto exclusionPartners = toDevice(stream, exclusions.partners);
    const auto cellStarts = toDevice(stream, cells.starts);
    const auto clusters = toDevice(stream, cells.clusters);
    const PairInput<Real> input{ box, atoms.data(), exclusionStarts.data(),
                                 exclusionPartners.data() };

    // A cluster belongs to the rank that has its first slot.
    const auto clustersBefore = [&](Index slot)
    {
        const auto isBefore = [slot](const Cluster& cluster) { return cluster.first < slot; };
        return std::partition_point(cells.clusters.begin(), cells.clusters.end(), isBefore)
               - cells.clusters.begin();
    };
    const Index firstCluster = clustersBefore(share.first);
    const Index clusterCount = clustersBefore(share.first + share.count) - firstCluster;

    ScreenedPairs<Real> screened{ input,
                                  static_cast<Real>(parameters.alpha),
                                  static_cast<Real>(parameters.cutoff),
                                  cells.counts,
                                  cells.reach,
                                  cellStarts.data(),
                                  clusters.data() + firstCluster,
                                  nullptr,
                                  nullptr };
    DeviceArray<double> realEnergies(stream, clusterCount * screened.columnsPerCluster());
    DeviceArray<double> stiffnessesSquared(stream, realEnergies.size());
    screened.energies = realEnergies.data();
    screened.stiffnessesSquared = stiffnessesSquared.data();
    scatter(stream, forces, realEnergies.size(), Vectorized{ screened });

    DeviceArray<double> excludedEnergies(stream, share.count);
    forEach(stream, share.count,
            ExcludedPairs<Real>{ input, parameters.alpha, share.first, forces.adder(),
                                 excludedEnergies.data() });

    return { exactSum(stream, realEnergies.view()), exactSum(stream, excludedEnergies.view()),
             exactSum(stream, stiffnessesSquared.view()) };
}

template decltype(addPairForces<float>) addPairForces<float>;
template decltype(addPairForces<double>) addPairForces<double>;

} // namespace gmx::prim::ewald
