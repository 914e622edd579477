#include "programs/ewald/step.h"

#include <chrono>
#include <limits>

#include "gromacs/gpu_utils/for_each.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/linearalgebra/blas1.h"
#include "gromacs/reduction/reduce.h"
#include "programs/ewald/constants.h"
#include "programs/ewald/input_error.h"
#include "programs/ewald/real_space.h"
#include "programs/ewald/reciprocal.h"

namespace gmx::prim::ewald
{
namespace
{

//! Splits the slots among the ranks in whole blocks, so that no sum depends on the split.
Share shareOf(const Ranks& ranks, Index slots)
{
    const Index blockSize = atomsPerBlock(slots);
    const Index blocks = (slots + blockSize - 1) / blockSize;
    const auto startOf = [&](int rank)
    { return std::min(slots, blocks * rank / ranks.count() * blockSize); };
    return { startOf(ranks.index()), startOf(ranks.index() + 1) - startOf(ranks.index()) };
}

//! Returns the force between two typical charges that are \p distance apart, without c_coulomb.
double typicalForce(const Charges& charges, double distance)
{
    return charges.sumOfSquares / static_cast<double>(charges.count) / (distance * distance);
}

/*! \brief Returns whether rounding to float has left \p forces within ten times \p accuracy.
 *
 * A rounded coordinate displaces an atom, and a rounded term is as wrong as if it had been
 * displaced by a part of 1 / alpha. The pairs' stiffness, and that of the smooth part, turn this
 * into a force. That does not shrink where the forces cancel, as they do in a crystal.
 */
bool floatSuffices(const std::vector<Vector>& forces, const std::vector<Vector>& positions,
                   const Charges& charges, double alpha, double stiffnessSquared, double accuracy)
{
    constexpr double c_coordinateError = 2.5e-8; // The root mean square, relative to the value.
    constexpr double c_termError = 1e-7;
    double farthestSquared = 0, forcesSquared = 0;
    for (std::size_t atom = 0; atom < forces.size(); ++atom)
    {
        farthestSquared = std::max(farthestSquared, norm2(positions[atom]));
        forcesSquared += norm2(forces[atom]);
    }
    const double displacement =
            c_coordinateError * std::sqrt(farthestSquared) + c_termError / alpha;
    const double smoothStiffness = alpha * typicalForce(charges, 1 / alpha);
    // Both atoms of a pair are displaced, and both feel it: twice as much along it as across.
    const double pairWeight = 2 * 2 * (4 + 1 + 1) / 3.0;
    const double error =
            c_coulomb * displacement
            * std::sqrt(pairWeight * stiffnessSquared
                        + static_cast<double>(charges.count) * smoothStiffness * smoothStiffness);
    // The rest is left for the terms past the cutoffs.
    return std::isfinite(forcesSquared) && error <= 8 * accuracy * std::sqrt(forcesSquared);
}

//! Refuses a force above \p limit, or NaN, by naming its atom and the nearest other charge.
void refuseOverlaps(const System& system, const std::vector<Vector>& forces, double limit)
{
    const auto isTooLarge = [limit](const Vector& force) { return !(norm(force) <= limit); };
    const auto atom = std::find_if(forces.begin(), forces.end(), isTooLarge) - forces.begin();
    if (atom == system.size())
    {
        return;
    }
    std::pair<double, std::int64_t> nearest(HUGE_VAL, 0);
    for (int other = 0; other < system.size(); ++other)
    {
        if (other != atom && system.charges[other] != 0)
        {
            const Vector d = system.box.wrapped(system.positions[other] - system.positions[atom]);
            nearest = std::min(nearest, { norm(d), system.ids[other] });
        }
    }
    refuse("atoms ", system.ids[atom], " and ", nearest.second, " are ", nearest.first,
           " Å apart, too close to tell apart in this box and precision");
}

template<typename Real>
void addForces(const Stream& stream, View<const Vec3<Real>> forces, Index firstSlot,
               ScatterAdder totals)
{
    forEach(stream, forces.size(),
            [=] MDPRIM_HOST_DEVICE(Index i) { totals.add(firstSlot + i, forces[i]); });
}

template<typename Real>
double kineticEnergy(const Stream& stream, const Ranks& ranks, View<const Real> masses,
                     View<const Real> velocities)
{
    ExactSum<double> sum = reduceExact(
            stream, masses.size(),
            [=] MDPRIM_HOST_DEVICE(Index i)
            {
                return masses[i]
                       * norm2(Vector(velocities(i, 0), velocities(i, 1), velocities(i, 2)));
            });
    ranks.sum(viewOf(&sum, 1));
    return c_massVelocitySquared / 2 * sum.value();
}

//! Returns the kinetic energy at 1 K. The centre of mass does not count.
double kineticPerKelvin(const System& system)
{
    return 1.5 * (system.size() - 1) * c_boltzmann;
}

//! Returns the kinetic energy, once the velocities are rescaled to \p temperature if there is one.
template<typename Real>
std::optional<double> thermalize(const Stream& stream, const Ranks& ranks, const System& system,
                                 Share share, const std::optional<double>& temperature)
{
    const bool moves = std::any_of(system.velocities.begin(), system.velocities.end(),
                                   [](const Vector& v) { return v != Vector{}; });
    if (!moves || system.masses.empty())
    {
        if (temperature && (moves || *temperature > 0))
        {
            refuse("--temperature needs ",
                   moves ? "a Masses section" : "velocities that are not all zero");
        }
        return moves ? std::nullopt : std::optional(0.0);
    }

    DeviceArray<Real> masses(stream, share.count);
    DeviceArray<Real> velocities(stream, Layout::planes(share.count, 3));
    upload(stream,
           { { viewOf(system.masses).slice(share.first, share.count), masses.view() },
             { viewOf(system.velocities).slice(share.first, share.count), velocities.view() } });
    const double kinetic = kineticEnergy<Real>(stream, ranks, masses.view(), velocities.view());
    if (!temperature)
    {
        return kinetic;
    }
    const auto factor =
            static_cast<Real>(std::sqrt(*temperature * kineticPerKelvin(system) / kinetic));
    if (!std::isfinite(factor))
    {
        refuse("--temperature cannot scale up a kinetic energy of ", kinetic);
    }
    scal(stream, factor, velocities.view());
    return kineticEnergy<Real>(stream, ranks, masses.view(), velocities.view());
}

//! Returns nothing if \p settings leave the precision open and \p Real proves too narrow.
template<typename Real>
std::optional<Result> runStepIn(const Stream& stream, const System& system,
                                const Settings& settings, const Ranks& ranks)
{
    Result result{};
    result.precision = std::is_same_v<Real, float> ? Precision::Mixed : Precision::Double;
    auto finishStage = [&, start = std::chrono::steady_clock::now()](const char* stage) mutable
    {
        stream.synchronize();
        const auto now = std::chrono::steady_clock::now();
        result.secondsPerStage.emplace_back(
                stage, std::chrono::duration<double>(now - std::exchange(start, now)).count());
    };

    const Box& box = system.box;
    const Parameters parameters = result.parameters =
            chooseParameters(settings.request, box, system.size());
    const KVectors kVectors(box, parameters.kcut);
    result.kVectors = kVectors.count;
    // Near zero, the coordinates lose least when they are narrowed.
    std::vector<Vector> positions(system.size());
    std::transform(system.positions.begin(), system.positions.end(), positions.begin(),
                   [&](const Vector& x) { return box.wrapped(x); });
    const Cells cells(box, positions, parameters.cutoff);
    const Exclusions exclusions(system, cells.atomOfSlot);
    const Share share = shareOf(ranks, system.size());
    finishStage("sort");

    //! [upload]
    const IndexMap atomOfSlot(stream, cells.atomOfSlot, system.size());
    DeviceArray<Atom<Real>> atoms(stream, system.size());
    upload(stream, positions, atoms,
           TransferOptions().gather(atomOfSlot).fourthLane(viewOf(system.charges)));
    //! [upload]
    finishStage("upload");

    result.kinetic = thermalize<Real>(stream, ranks, system, share, settings.temperature);
    if (result.kinetic)
    {
        result.temperature = system.size() > 1 ? *result.kinetic / kineticPerKelvin(system) : 0;
    }
    finishStage("kinetic");

    const auto ownAtoms = atoms.view().slice(share.first, share.count);
    Reciprocal<Real> reciprocal(stream, ranks, box, parameters.alpha, kVectors, ownAtoms);
    DeviceArray<Vec3<Real>> reciprocalForces(stream, share.count);
    const LongRangeTerms longRange = reciprocal.compute(ownAtoms, reciprocalForces.view());
    const double neighbourForce =
            typicalForce(reciprocal.charges(), std::cbrt(box.volume() / system.size()));
    // The resolution is near a double's rounding of the force between neighbours, whatever the
    // scale of charge and length. It leaves room for a pair at 2^-24 of their distance.
    ScatterSum forces(stream, system.size(), 3, std::max(0x1p-48 * neighbourForce, 0x1p-100));
    addForces<Real>(stream, reciprocalForces.view(), share.first, forces.adder());
    finishStage("reciprocal");

    const PairTerms pairs = addPairForces<Real>(stream, box, parameters, cells, exclusions,
                                                atoms.view(), share, forces);
    ExactSum<double> pairSums[] = { pairs.real, pairs.intramolecular, pairs.stiffnessSquared };
    ranks.sum(viewOf(pairSums));
    ranks.sum(stream, forces);
    finishStage("real");

    result.forces.resize(system.size());
    download(stream, forces.totalsAsync(stream), result.forces,
             TransferOptions().scatter(atomOfSlot).times(c_coulomb));
    if (!settings.precision && result.precision == Precision::Mixed
        && !floatSuffices(result.forces, positions, reciprocal.charges(), parameters.alpha,
                          pairSums[2].value(), settings.request.accuracy))
    {
        return std::nullopt;
    }
    // Coordinates that are closer than this may have been rounded to the same numbers.
    const double blur = 4 * std::numeric_limits<Real>::epsilon() * std::cbrt(box.volume());
    refuseOverlaps(system, result.forces, c_coulomb * typicalForce(reciprocal.charges(), blur));
    finishStage("download");

    ExactSum<double> total;
    total += result.real = c_coulomb * pairSums[0].value();
    total += result.intramolecular = c_coulomb * pairSums[1].value();
    total += result.reciprocal = c_coulomb * longRange.reciprocal;
    total += result.self = c_coulomb * longRange.self;
    total += result.background = c_coulomb * longRange.background;
    result.total = total.value();
    std::transform(longRange.virial.begin(), longRange.virial.end(), result.virial.begin(),
                   [](double term) { return c_coulomb * term; });
    return result;
}

} // namespace

Result runStep(const Stream& stream, const System& system, const Settings& settings,
               const Ranks& ranks)
{
    constexpr double c_finestMixedAccuracy = 1e-6;
    const bool startsMixed = settings.precision
                                     ? settings.precision == Precision::Mixed
                                     : settings.request.accuracy >= c_finestMixedAccuracy;
    const auto start = std::chrono::steady_clock::now();
    std::optional<Result> mixed =
            startsMixed ? runStepIn<float>(stream, system, settings, ranks) : std::nullopt;
    if (mixed)
    {
        return std::move(*mixed);
    }
    const std::chrono::duration<double> discarded = std::chrono::steady_clock::now() - start;
    Result result = runStepIn<double>(stream, system, settings, ranks).value();
    if (startsMixed)
    {
        result.secondsPerStage.emplace_back("discarded", discarded.count());
    }
    return result;
}

} // namespace gmx::prim::ewald
