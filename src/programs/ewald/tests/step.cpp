#include "programs/ewald/step.h"

#include <complex>

#include <gmock/gmock.h>
#include <omp.h>

#include "programs/ewald/constants.h"
#include "programs/ewald/input_error.h"
#include "programs/ewald/screening.h"
#include "programs/ewald/tests/systems.h"
#include "testutils/device_test.h"

namespace gmx::prim::ewald
{
namespace
{

using testing::HasSubstr;
using testing::ThrowsMessage;

const Settings c_precise{ { 1e-12, {}, {}, {} }, Precision::Double, {} };

//! Sums each pair and each k-vector of a randomSystem() as the textbook does.
Result textbookSum(const System& system, const Parameters& parameters)
{
    const auto [alpha, cutoff, kcut] = parameters;
    const Box& box = system.box;
    Result result{};
    result.forces.assign(system.size(), Vector{});
    for (int i = 0; i < system.size(); ++i)
    {
        for (int j = 0; j < i; ++j)
        {
            const Vector d = box.wrapped(system.positions[i] - system.positions[j]);
            const double r = norm(d);
            const bool isExcluded = i / 6 == j / 6 && i - j <= 3;
            if (isExcluded || r < cutoff)
            {
                const double qq = c_coulomb * system.charges[i] * system.charges[j];
                const double energy = qq * (std::erfc(alpha * r) - (isExcluded ? 1 : 0)) / r;
                (isExcluded ? result.intramolecular : result.real) += energy;
                const Vector force =
                        (energy
                         + qq * 2 * alpha / std::sqrt(c_pi) * std::exp(-alpha * alpha * r * r))
                        / (r * r) * d;
                result.forces[i] += force;
                result.forces[j] -= force;
            }
        }
    }
    constexpr int c_most = 30;
    constexpr int c_span = 2 * c_most + 1;
    for (int n = 0; n < c_span * c_span * c_span / 2; ++n)
    {
        const Vec3<int> periods(n / c_span / c_span - c_most, n / c_span % c_span - c_most,
                                n % c_span - c_most);
        const Vector k = 2 * c_pi * box.reciprocal(periods.toDVec());
        if (norm2(k) > kcut * kcut)
        {
            continue;
        }
        ++result.kVectors;
        std::vector<std::complex<double>> waves;
        std::complex<double> factor = 0;
        for (int i = 0; i < system.size(); ++i)
        {
            factor += waves.emplace_back(system.charges[i]
                                         * std::polar(1.0, dot(k, system.positions[i])));
        }
        const double weight = 4 * c_pi * c_coulomb / box.volume()
                              * std::exp(-norm2(k) / (4 * alpha * alpha)) / norm2(k);
        result.reciprocal += weight * std::norm(factor);
        for (int i = 0; i < system.size(); ++i)
        {
            result.forces[i] += 2 * weight * (waves[i] * std::conj(factor)).imag() * k;
        }
    }
    return result;
}

TEST(ScreeningTest, FloatFormIsWithinItsBound)
{
    for (int step = 0; step <= 6500; ++step)
    {
        const float x = 0.001F * static_cast<float>(step);
        ASSERT_NEAR(screening(x).erfc, std::erfc(double{ x }), 4e-7) << x;
        ASSERT_NEAR(screening(x).gaussian, std::exp(-double{ x } * x), 4e-7) << x;
    }
}

class StepTest : public test::DeviceTest
{
public:
    void expectRefusal(const System& system, const Settings& settings, const char* cause) const
    {
        EXPECT_THAT([&] { runStep(stream(), system, settings); },
                    ThrowsMessage<InputError>(HasSubstr(cause)));
    }
};

TEST_P(StepTest, AgreesWithTheTextbookInRandomBoxes)
{
    unsigned seed = 0;
    for (const int atoms :
         prim::test::sampleForTest(std::vector{ 5, 8, 9, 17, 33, 64, 100, 257, 600 }, 9, 4))
    {
        for (const double cutoffOverWidth : { 0.5, 0.31 })
        {
            SCOPED_TRACE(++seed);
            const System system = randomSystem(atoms, seed);
            const double cutoff = cutoffOverWidth * system.box.narrowestWidth();
            // Both sums end early, so that one term too many or too few shows.
            const Request request{ 1e-6, 1.5 / cutoff, cutoff, 5 / cutoff };
            const Result expected = textbookSum(system, { *request.alpha, cutoff, *request.kcut });
            for (const auto& [precision, tolerance] :
                 { std::pair(Precision::Double, 1e-11), std::pair(Precision::Mixed, 2e-5) })
            {
                const Result result = runStep(stream(), system, { request, precision, {} });
                const double scale = std::abs(result.self);
                EXPECT_EQ(result.kVectors, expected.kVectors);
                EXPECT_NEAR(result.real, expected.real, tolerance * scale);
                EXPECT_NEAR(result.intramolecular, expected.intramolecular, tolerance * scale);
                EXPECT_NEAR(result.reciprocal, expected.reciprocal, tolerance * scale);
                EXPECT_LT(relativeError(result.forces, expected.forces), tolerance);
            }
        }
    }
}

TEST_P(StepTest, TotalDoesNotDependOnTheSplit)
{
    const System system = randomSystem(50, 2);
    const Result first = runStep(stream(), system, c_precise);
    const Result second =
            runStep(stream(), system,
                    { { 1e-12, 1.5 * first.parameters.alpha, {}, {} }, Precision::Double, {} });
    EXPECT_LT(first.background, -1e-3);
    EXPECT_NEAR(second.total / first.total, 1, 1e-10);
    EXPECT_LT(relativeError(second.forces, first.forces), 1e-10);
}

TEST_P(StepTest, ForcesAreTheEnergysGradient)
{
    constexpr double c_step = 1e-5;
    const System system = randomSystem(40, 3);
    const Result result = runStep(stream(), system, c_precise);
    for (int atom = 0; atom < system.size(); atom += prim::test::sizeForTest(4, 40))
    {
        const auto energyAt = [&](double shift)
        {
            System moved = system;
            moved.positions[atom][atom % 3] += shift;
            return runStep(stream(), moved, c_precise).total;
        };
        EXPECT_NEAR(result.forces[atom][atom % 3],
                    (energyAt(-c_step) - energyAt(c_step)) / (2 * c_step),
                    1e-7 * (1 + norm(result.forces[atom])));
    }
}

TEST_P(StepTest, VirialIsTheResponseToStrain)
{
    constexpr double c_strain = 1e-5;
    constexpr int c_axes[6][2] = { { 0, 0 }, { 1, 1 }, { 2, 2 }, { 0, 1 }, { 0, 2 }, { 1, 2 } };
    const System system = randomSystem(40, 4);
    const Result result = runStep(stream(), system, c_precise);
    const Settings sameAlpha{ { 1e-12, result.parameters.alpha, {}, {} }, Precision::Double, {} };
    for (int i = 0; i < 6; i += prim::test::sizeForTest(1, 6))
    {
        const auto energyAt = [&](double strain)
        {
            const auto deform = [&](Vector v)
            {
                v[c_axes[i][0]] += strain * v[c_axes[i][1]];
                return v;
            };
            System moved = system;
            moved.box = Box(deform(system.box.edge(0)), deform(system.box.edge(1)),
                            deform(system.box.edge(2)));
            std::transform(moved.positions.begin(), moved.positions.end(), moved.positions.begin(),
                           deform);
            return runStep(stream(), moved, sameAlpha).reciprocal;
        };
        EXPECT_NEAR(result.virial[i], (energyAt(-c_strain) - energyAt(c_strain)) / (2 * c_strain),
                    1e-7 * result.reciprocal);
    }
}

TEST_P(StepTest, HasTheSameBitsOnAnyThreadCountAndEachRun)
{
    const System system = randomSystem(prim::test::sizeForTest(800, 80), 5);
    const int usualThreads = omp_get_max_threads();
    for (const Precision precision : { Precision::Mixed, Precision::Double })
    {
        const Settings settings{ {}, precision, 300.0 };
        const Result first = runStep(stream(), system, settings);
        for (const int threads :
             prim::test::sampleForTest(std::vector{ 1, 3, 7, usualThreads }, 4, 3))
        {
            omp_set_num_threads(threads);
            expectSameBits(runStep(stream(), system, settings), first);
        }
    }
}

TEST_P(StepTest, KeepsItsAccuracyAtAnyScaleOfChargeAndLength)
{
    const System system = randomSystem(30, 6);
    const Result unscaled = runStep(stream(), system, c_precise);
    for (const auto& [charge, length] :
         { std::pair(1e-8, 1.0), std::pair(1e6, 1.0), std::pair(1.0, 1e5), std::pair(1.0, 1e-3) })
    {
        System scaled = system;
        scaled.box = Box(length * system.box.edge(0), length * system.box.edge(1),
                         length * system.box.edge(2));
        std::vector<Vector> expected = unscaled.forces;
        for (int atom = 0; atom < system.size(); ++atom)
        {
            scaled.charges[atom] *= charge;
            scaled.positions[atom] *= length;
            expected[atom] *= charge * charge / (length * length);
        }
        EXPECT_LT(relativeError(runStep(stream(), scaled, c_precise).forces, expected), 1e-10)
                << charge << ' ' << length;
        EXPECT_LT(relativeError(runStep(stream(), scaled, { {}, Precision::Mixed, {} }).forces,
                                expected),
                  1e-4)
                << charge << ' ' << length;
    }
}

TEST_P(StepTest, ChoosesAPrecisionThatMeetsTheAccuracy)
{
    std::vector<System> systems;
    for (unsigned seed = 1; seed <= prim::test::sizeForTest(4, 2); ++seed)
    {
        // Ever closer to a lattice, where the forces cancel.
        System crystal = rockSalt(6);
        const System shifts = randomSystem(crystal.size(), seed);
        for (int atom = 0; atom < crystal.size(); ++atom)
        {
            crystal.positions[atom] += std::pow(0.1, seed - 2.0) * shifts.velocities[atom];
        }
        systems.push_back(crystal);

        // Ever farther from the centre of an ever larger box.
        System cluster = rockSalt(2);
        const double edge = std::pow(30.0, seed + 1.0);
        cluster.box = Box({ edge, 0, 0 }, { 0, edge, 0 }, { 0, 0, edge });
        for (Vector& position : cluster.positions)
        {
            position += 0.4 * Vector(edge, edge, edge);
        }
        systems.push_back(cluster);
    }
    for (const System& system : systems)
    {
        for (const double accuracy : prim::test::sampleForTest(std::vector{ 1e-3, 1e-6, 1e-10 }, 3))
        {
            const Request request{ accuracy, {}, {}, {} };
            EXPECT_LT(relativeError(
                              runStep(stream(), system, { request, {}, {} }).forces,
                              runStep(stream(), system, { request, Precision::Double, {} }).forces),
                      10 * accuracy)
                    << "system " << &system - systems.data();
        }
    }
    EXPECT_EQ(runStep(stream(), randomSystem(200, 8), {}).precision, Precision::Mixed);
    EXPECT_EQ(runStep(stream(), systems[2], { { 1e-3, {}, {}, {} }, {}, {} }).precision,
              Precision::Mixed);
}

TEST_P(StepTest, BondedAtomsAndUnchargedOnesMayCoincide)
{
    const System crystal = rockSalt(2);
    System split = crystal;
    split.charges[0] += 2;
    for (const double charge : { -2.0, 0.0 })
    {
        split.ids.push_back(split.size() + 1);
        split.positions.push_back(crystal.positions[0]);
        split.charges.push_back(charge);
    }
    split.bonds.push_back({ 0, 8 });
    const Result result = runStep(stream(), split, c_precise);
    EXPECT_NEAR(result.total, runStep(stream(), crystal, c_precise).total, 1e-8);
    EXPECT_LT(norm(result.forces[8]), 1e-8);
}

TEST_P(StepTest, NamesChargesThatOverlap)
{
    System system = rockSalt(2);
    system.positions[5] = system.positions[2] + system.box.edge(1);
    expectRefusal(system, c_precise, "atoms 3 and 6");
    expectRefusal(system, {}, "atoms 3 and 6");
    expectRefusal(system, { {}, Precision::Mixed, {} }, "atoms 3 and 6");
}

TEST_P(StepTest, RescalesToATemperature)
{
    System system = randomSystem(100, 7);
    EXPECT_NEAR(runStep(stream(), system, { {}, Precision::Double, 310.0 }).temperature.value(),
                310, 1e-11);
    EXPECT_NEAR(runStep(stream(), system, { {}, Precision::Mixed, 310.0 }).temperature.value(), 310,
                1e-4);
    EXPECT_EQ(runStep(stream(), system, { {}, Precision::Mixed, 0.0 }).kinetic, 0);

    system.masses.clear();
    EXPECT_EQ(runStep(stream(), system, {}).kinetic, std::nullopt);
    expectRefusal(system, { {}, Precision::Mixed, 310.0 }, "needs a Masses section");
    expectRefusal(rockSalt(2), { {}, Precision::Mixed, 310.0 }, "needs velocities");
}

TEST_P(StepTest, WorksWithNoKVectorsAndWithNoCharges)
{
    System system = rockSalt(2);
    const Result result =
            runStep(stream(), system, { { 1e-6, 1.0, {}, 1e-3 }, Precision::Mixed, {} });
    EXPECT_EQ(result.kVectors, 0);
    EXPECT_EQ(result.reciprocal, 0);
    system.charges.assign(system.size(), 0);
    EXPECT_EQ(runStep(stream(), system, {}).total, 0);
}

TEST_P(StepTest, RefusesWhatIsPastALimit)
{
    System system = rockSalt(6);
    expectRefusal(system, { { 1e-6, {}, 8.47, {} }, Precision::Mixed, {} }, "limit of 8.46 Å");
    expectRefusal(system, { { 1e-6, {}, {}, 1e3 }, Precision::Mixed, {} }, "the limit is 10000000");
    expectRefusal(system, { { 1e-6, 1e9, {}, {} }, Precision::Mixed, {} }, "the limit is 10000000");
    for (int atom = 1; atom < system.size(); ++atom)
    {
        system.bonds.push_back({ 0, atom });
    }
    expectRefusal(system, {}, "215 others within three bonds; the limit is 200");
}

MDPRIM_TEST_ON_EACH_DEVICE(StepTest);

} // namespace
} // namespace gmx::prim::ewald
