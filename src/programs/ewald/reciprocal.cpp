/*! \internal \file
 * \brief The energy is a weighted sum of |S(k)|^2, where S(k) is the sum of q exp(i k.r).
 *
 * That wave is a product of one factor per box edge. Let p be q times the first two factors, and
 * c + i s the third. The four sums of {Re p, Im p} x {c, s}, here called moments, give S at both +l
 * and -l, for two multiply-adds per atom and k-vector.
 */
#include "programs/ewald/reciprocal.h"

#include "gromacs/gpu_utils/for_each.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/reduction/reduce.h"
#include "programs/ewald/constants.h"
#include "programs/ewald/input_error.h"

namespace gmx::prim::ewald
{
namespace
{

constexpr int c_moments = 4;
constexpr double c_maxWaveFactors = 1e9;

//! A table of each atom's factors, for every period along each edge.
template<typename Real>
struct Waves
{
    Vec3<int> most;
    Complex<Real>* rows; //!< For each atom, q exp(i h a) for h >= 0, then exp(i k b) for all k.
    ComplexLanes<Real>* lanes; //!< For each atom, exp(i l c) for l >= 0.

    MDPRIM_HOST_DEVICE int rowCount() const { return most[0] + 2 * most[1] + 2; }
    MDPRIM_HOST_DEVICE int chunkCount() const { return most[2] / c_lanes + 1; }

    MDPRIM_HOST_DEVICE Complex<Real>& first(Index atom, int h) const
    {
        return rows[atom * rowCount() + h];
    }
    MDPRIM_HOST_DEVICE Complex<Real>& second(Index atom, int k) const
    {
        return first(atom, most[0] + 1 + most[1] + k);
    }
    MDPRIM_HOST_DEVICE ComplexLanes<Real>& third(Index atom, int chunk) const
    {
        return lanes[atom * chunkCount() + chunk];
    }
    MDPRIM_HOST_DEVICE Complex<Real> firstTwo(Index atom, const Tile& tile) const
    {
        // Complex's own product guards against overflow, which these factors never come near.
        const Complex<Real>& a = first(atom, tile.h);
        const Complex<Real>& b = second(atom, tile.k);
        return { a.real() * b.real() - a.imag() * b.imag(),
                 a.real() * b.imag() + a.imag() * b.real() };
    }
};

//! Fills an atom's part of the table, by recurrences in double that lose no float's digit.
template<typename Real>
struct TabulateWaves
{
    Box box;
    const Atom<Real>* atoms;
    Waves<Real> waves;

    MDPRIM_HOST_DEVICE void operator()(Index atom) const
    {
        const Vector phases = 2 * c_pi * box.fractional(atoms[atom].position().toDVec());
        Complex<double> step = cis(phases[0]);
        Complex<double> wave = atoms[atom].charge();
        for (int h = 0; h <= waves.most[0]; ++h, wave *= step)
        {
            waves.first(atom, h) = Complex<Real>(wave);
        }
        step = cis(phases[1]);
        wave = 1;
        for (int k = 0; k <= waves.most[1]; ++k, wave *= step)
        {
            waves.second(atom, -k) = Complex<Real>(conj(wave));
            waves.second(atom, k) = Complex<Real>(wave);
        }
        step = cis(phases[2]);
        wave = 1;
        for (int l = 0; l < waves.chunkCount() * c_lanes; ++l, wave *= step)
        {
            waves.third(atom, l / c_lanes).real[l % c_lanes] = static_cast<Real>(wave.real());
            waves.third(atom, l / c_lanes).imag[l % c_lanes] = static_cast<Real>(wave.imag());
        }
    }
};

//! Adds one block of atoms to one tile's moments.
template<typename Real>
struct SumMoments
{
    Waves<Real> waves;
    const Tile* tiles;
    Index tileCount, atomCount, blockSize;
    ScatterAdder moments;

    MDPRIM_HOST_DEVICE void operator()(Index item) const
    {
        const Index tileIndex = item % tileCount;
        const Tile tile = tiles[tileIndex];
        const Index first = item / tileCount * blockSize;
        const Index end = first + blockSize < atomCount ? first + blockSize : atomCount;
        Lanes<Real> realCos{}, realSin{}, imagCos{}, imagSin{};
        for (Index atom = first; atom < end; ++atom)
        {
            const Complex<Real> p = waves.firstTwo(atom, tile);
            const ComplexLanes<Real>& third = waves.third(atom, tile.chunk);
            MDPRIM_FOR_LANES(lane)
            {
                realCos[lane] += p.real() * third.real[lane];
                realSin[lane] += p.real() * third.imag[lane];
                imagCos[lane] += p.imag() * third.real[lane];
                imagSin[lane] += p.imag() * third.imag[lane];
            }
        }
        for (int lane = 0; lane < c_lanes; ++lane)
        {
            moments.add(tileIndex * c_lanes + lane,
                        Quantities<Real, c_moments>{
                                { realCos[lane], realSin[lane], imagCos[lane], imagSin[lane] } });
        }
    }
};

/*! \brief Returns the energy and virial of one lane's two k-vectors, and stores their field.
 *
 * With G = 2 weight conj(S), a tile's two fields are G(+l) + G(-l) and G(+l) - G(-l).
 */
template<typename Real>
struct Solve
{
    Box box;
    double alpha;
    const Tile* tiles;
    const double* moments;
    ComplexLanes<Real>* fields;

    MDPRIM_HOST_DEVICE Quantities<double, 7> operator()(Index item) const
    {
        const Tile tile = tiles[item / c_lanes];
        const int lane = static_cast<int>(item % c_lanes);
        const double* m = moments + item * c_moments;
        Quantities<double, 7> terms{};
        Complex<double> sum, difference;
        for (int member = lane, sign = 1; sign >= -1; member += c_lanes, sign -= 2)
        {
            if ((tile.members >> member & 1) == 0)
            {
                continue;
            }
            const Complex<double> structureFactor(m[0] - sign * m[3], m[2] + sign * m[1]);
            const Vector k = 2 * c_pi * box.reciprocal(tile.periods(member));
            const double k2 = norm2(k);
            const double weight =
                    4 * c_pi / box.volume() * std::exp(-k2 / (4 * alpha * alpha)) / k2;
            const double energy = weight * norm(structureFactor);
            const double stress = -2 * (1 / k2 + 1 / (4 * alpha * alpha)) * energy;
            terms[0] += energy;
            for (int axis = 0; axis < 3; ++axis)
            {
                terms[1 + axis] += energy + stress * k[axis] * k[axis];
            }
            terms[4] += stress * k[0] * k[1];
            terms[5] += stress * k[0] * k[2];
            terms[6] += stress * k[1] * k[2];
            sum += 2 * weight * conj(structureFactor);
            difference += 2 * sign * weight * conj(structureFactor);
        }
        ComplexLanes<Real>* field = fields + item / c_lanes * 2;
        field[0].real[lane] = static_cast<Real>(sum.real());
        field[0].imag[lane] = static_cast<Real>(sum.imag());
        field[1].real[lane] = static_cast<Real>(difference.real());
        field[1].imag[lane] = static_cast<Real>(difference.imag());
        return terms;
    }
};

//! Gives one atom its force, the sum of k Im(G q exp(i k.r)).
template<typename Real>
struct GatherForces
{
    Box box;
    Waves<Real> waves;
    const Tile* tiles;
    Index tileCount;
    const ComplexLanes<Real>* fields;
    Vec3<Real>* forces;

    MDPRIM_HOST_DEVICE void operator()(Index atom) const
    {
        Vector periods{};
        for (Index t = 0; t < tileCount;)
        {
            const int chunk = tiles[t].chunk;
            const ComplexLanes<Real> third = waves.third(atom, chunk);
            Lanes<Real> byH{}, byK{}, withCos{}, withSin{};
            for (; t < tileCount && tiles[t].chunk == chunk; ++t)
            {
                const Complex<Real> p = waves.firstTwo(atom, tiles[t]);
                const auto h = static_cast<Real>(tiles[t].h);
                const auto k = static_cast<Real>(tiles[t].k);
                const ComplexLanes<Real>& sum = fields[2 * t];
                const ComplexLanes<Real>& difference = fields[2 * t + 1];
                MDPRIM_FOR_LANES(lane)
                {
                    const Real both =
                            (p.real() * sum.imag[lane] + p.imag() * sum.real[lane])
                                    * third.real[lane]
                            + (p.real() * difference.real[lane] - p.imag() * difference.imag[lane])
                                      * third.imag[lane];
                    byH[lane] += h * both;
                    byK[lane] += k * both;
                    withCos[lane] +=
                            p.real() * difference.imag[lane] + p.imag() * difference.real[lane];
                    withSin[lane] += p.real() * sum.real[lane] - p.imag() * sum.imag[lane];
                }
            }
            Lanes<Real> byL;
            MDPRIM_FOR_LANES(lane)
            {
                byL[lane] = static_cast<Real>(chunk * c_lanes + lane)
                            * (withCos[lane] * third.real[lane] + withSin[lane] * third.imag[lane]);
            }
            periods += Vector(byH.sum(), byK.sum(), byL.sum());
        }
        forces[atom] = (2 * c_pi * box.reciprocal(periods)).template to<Real>();
    }
};

template<typename Real>
Charges sumCharges(const Stream& stream, const Ranks& ranks, View<const Atom<Real>> atoms)
{
    ExactSum<double> sums[3];
    reduce(
            stream, atoms.size(),
            [=] MDPRIM_HOST_DEVICE(Index atom)
            {
                const double charge = atoms[atom].charge();
                return Vector(1, charge, charge * charge);
            },
            viewOf(sums));
    ranks.sum(viewOf(sums));
    return { static_cast<Index>(sums[0].value()), sums[1].value(), sums[2].value() };
}

//! Returns the finest resolution at which a moment, being at most the sum of |q|, fits one word.
double momentResolution(const Charges& charges)
{
    const double bound = std::sqrt(static_cast<double>(charges.count) * charges.sumOfSquares);
    return std::max(0x1p-60 * bound, 0x1p-100);
}

} // namespace

template<typename Real>
Reciprocal<Real>::Reciprocal(const Stream& stream, const Ranks& ranks, const Box& box, double alpha,
                             const KVectors& kVectors, View<const Atom<Real>> atoms) :
    stream_(stream), ranks_(ranks), box_(box), alpha_(alpha), mostPeriods_(kVectors.mostPeriods),
    charges_(sumCharges(stream, ranks, atoms)), tiles_(toDevice(stream, kVectors.tiles)),
    rowWaves_(stream), laneWaves_(stream),
    moments_(stream, tiles_.size() * c_lanes, c_moments, momentResolution(charges_)),
    fields_(stream, 2 * tiles_.size())
{}

template<typename Real>
LongRangeTerms Reciprocal<Real>::compute(View<const Atom<Real>> atoms, View<Vec3<Real>> forces)
{
    const Index count = atoms.size();
    Waves<Real> waves{ mostPeriods_, nullptr, nullptr };
    if (const double factors =
                static_cast<double>(count) * (waves.rowCount() + c_lanes * waves.chunkCount());
        factors > c_maxWaveFactors)
    {
        refuse("these atoms and k-vectors need ", factors,
               " wave factors on one rank; the limit is ", c_maxWaveFactors);
    }
    rowWaves_.resizeForOverwrite(stream_, Layout::flat(count * waves.rowCount()));
    laneWaves_.resizeForOverwrite(stream_, Layout::flat(count * waves.chunkCount()));
    waves.rows = rowWaves_.data();
    waves.lanes = laneWaves_.data();
    forEach(stream_, count, TabulateWaves<Real>{ box_, atoms.data(), waves });

    const Index tiles = tiles_.size();
    const Index blockSize = atomsPerBlock(charges_.count);
    const Index blocks = (count + blockSize - 1) / blockSize;
    moments_.clear(stream_);
    forEach(stream_, blocks * tiles,
            Vectorized{ SumMoments<Real>{ waves, tiles_.data(), tiles, count, blockSize,
                                          moments_.adder() } });
    ranks_.sum(stream_, moments_);

    const auto terms = reduce(stream_, tiles * c_lanes,
                              Solve<Real>{ box_, alpha_, tiles_.data(),
                                           moments_.totalsAsync(stream_).data(), fields_.data() });
    forEach(stream_, count,
            Vectorized{ GatherForces<Real>{ box_, waves, tiles_.data(), tiles, fields_.data(),
                                            forces.data() } });

    return { terms[0],
             -c_twoOverSqrtPi / 2 * alpha_ * charges_.sumOfSquares,
             -c_pi * charges_.sum * charges_.sum / (2 * box_.volume() * alpha_ * alpha_),
             { terms[1], terms[2], terms[3], terms[4], terms[5], terms[6] } };
}

template class Reciprocal<float>;
template class Reciprocal<double>;

} // namespace gmx::prim::ewald
