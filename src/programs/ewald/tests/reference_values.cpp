/*! \internal \file
 * \brief Checks the step against NIST's SPC/E configurations, LAMMPS and the Madelung constant.
 */
#include <fstream>
#include <map>

#include "programs/ewald/constants.h"
#include "programs/ewald/data_file.h"
#include "programs/ewald/tests/systems.h"
#include "testutils/device_test.h"
#include "testutils/reference_data.h"

namespace gmx::prim::ewald
{
namespace
{

#define SKIP_WITHOUT(path)                                                                         \
    if (!std::filesystem::exists(path))                                                            \
    {                                                                                              \
        GTEST_SKIP() << "Missing " << (path);                                                      \
    }

constexpr std::pair<Precision, double> c_tolerances[] = { { Precision::Double, 1e-9 },
                                                          { Precision::Mixed, 1e-5 } };
const Request c_peptideRequest{ 1e-6, 0.3, 10.0, std::sqrt(3.37249341046511) };

std::filesystem::path peptideFile(const char* name)
{
    const auto built = std::filesystem::path(MDPRIM_PEPTIDE_DIR) / name;
    return std::filesystem::exists(built) ? built : test::referenceData(name);
}

using ReferenceTest = test::DeviceTest;

TEST_P(ReferenceTest, NistWater)
{
    constexpr double c_toKelvin = 167100.956632292 / c_coulomb;
    const struct
    {
        double edge, real, reciprocal, self, intramolecular;
    } configurations[] = {
        { 20, -5.58888919728e5, 6.27009378394e3, -2.84469157353e6, 2.80999219984e6 },
        { 20, -1.19294869402e6, 6.03495032691e3, -5.68938314706e6, 5.61998439967e6 },
        { 20, -1.96296875615e6, 5.24460524488e3, -8.53407472059e6, 8.42997659951e6 },
        { 30, -3.57226054388e6, 7.58785240987e3, -1.42234578677e7, 1.41483113903e7 }
    };
    int number = 0;
    for (const auto& expected : configurations)
    {
        const auto path = test::referenceData("nist_spce/spce_sample_config_periodic"
                                              + std::to_string(++number) + ".data");
        SKIP_WITHOUT(path)
        SCOPED_TRACE(path);
        const System system = readDataFile(path).system;
        const Request request{ 1e-6, 5.6 / expected.edge, 10.0,
                               2 * c_pi * std::sqrt(26.0) / expected.edge };
        for (const auto& [precision, tolerance] : c_tolerances)
        {
            const Result result = runStep(stream(), system, { request, precision, {} });
            EXPECT_EQ(result.kVectors, 293);
            // Some pairs lie within a float's rounding of the cutoff.
            EXPECT_NEAR(c_toKelvin * result.real / expected.real, 1,
                        precision == Precision::Mixed ? 1e-4 : tolerance);
            EXPECT_NEAR(c_toKelvin * result.reciprocal / expected.reciprocal, 1, tolerance);
            EXPECT_NEAR(c_toKelvin * result.self / expected.self, 1, tolerance);
            EXPECT_NEAR(c_toKelvin * result.intramolecular / expected.intramolecular, 1, tolerance);
        }
    }
}

TEST_P(ReferenceTest, NistTriclinicWater)
{
    const auto path = test::referenceData("nist_spce/spce_triclinic_sample_periodic1.data");
    SKIP_WITHOUT(path)
    for (const auto& [precision, tolerance] : c_tolerances)
    {
        const Result result =
                runStep(stream(), readDataFile(path).system,
                        { { 1e-6, 0.285, 10.0, std::sqrt(2.30372212882098) }, precision, {} });
        EXPECT_EQ(result.kVectors, 755);
        EXPECT_NEAR(result.reciprocal / 88.78232403950065, 1, tolerance);
    }
}

TEST_P(ReferenceTest, LammpsPeptideTerms)
{
    const auto path = peptideFile("data.peptide");
    SKIP_WITHOUT(path)
    const double virial[] = { -27.51025969495, -27.49335356029, -32.91022955672,
                              2.897904705237,  1.230852343368,  -2.777733171787 };
    for (const auto& [precision, tolerance] : c_tolerances)
    {
        const Result result =
                runStep(stream(), readDataFile(path).system, { c_peptideRequest, precision, {} });
        EXPECT_EQ(result.kVectors, 1054);
        EXPECT_NEAR(result.kinetic.value() / 1134.918580442270, 1, tolerance);
        EXPECT_NEAR(result.temperature.value() / 190.0857037693159, 1, tolerance);
        EXPECT_NEAR(result.reciprocal / 32.77336793604631, 1, tolerance);
        EXPECT_NEAR((result.reciprocal + result.self + result.background) / -37846.05855913781, 1,
                    tolerance);
        for (int i = 0; i < 6; ++i)
        {
            EXPECT_NEAR(result.virial[i] / virial[i], 1, tolerance) << i;
        }
    }
}

TEST_P(ReferenceTest, LammpsPeptideForces)
{
    const auto path = peptideFile("forces.peptide");
    SKIP_WITHOUT(path)
    std::ifstream file(path);
    std::map<std::int64_t, Vector> forceOfId;
    for (std::int64_t id = 0; file >> id;)
    {
        file >> forceOfId[id][0] >> forceOfId[id][1] >> forceOfId[id][2];
    }
    const System system = readDataFile(peptideFile("data.peptide")).system;
    std::vector<Vector> expected;
    for (const std::int64_t id : system.ids)
    {
        expected.push_back(forceOfId.at(id));
    }
    // LAMMPS approximates erfc to 1.5e-7.
    EXPECT_LT(relativeError(
                      runStep(stream(), system, { c_peptideRequest, Precision::Double, {} }).forces,
                      expected),
              1e-6);
    EXPECT_LT(relativeError(
                      runStep(stream(), system, { c_peptideRequest, Precision::Mixed, {} }).forces,
                      expected),
              1e-5);
}

TEST_P(ReferenceTest, BoronNitrideForcesMeetTheDefaultAccuracy)
{
    const auto path =
            std::filesystem::path(MDPRIM_LAMMPS_EXAMPLES) / "tersoff/hBN-monolayer-5nm.data";
    SKIP_WITHOUT(path)
    const System system = readDataFile(path).system;
    const Result converged =
            runStep(stream(), system, { { 1e-13, {}, {}, {} }, Precision::Double, {} });
    EXPECT_LT(relativeError(runStep(stream(), system, {}).forces, converged.forces), 1e-5);
}

TEST_P(ReferenceTest, ALiquidStaysInMixedPrecision)
{
    const auto path = peptideFile("data.peptide");
    SKIP_WITHOUT(path)
    EXPECT_EQ(runStep(stream(), readDataFile(path).system, {}).precision, Precision::Mixed);
}

TEST_P(ReferenceTest, MadelungConstantFollowsTheAccuracy)
{
    for (const int ionsPerEdge : prim::test::sampleForTest(std::vector{ 2, 4, 8, 10 }, 4))
    {
        const System crystal = rockSalt(ionsPerEdge);
        for (const double accuracy : { 1e-4, 1e-6, 1e-9, 1e-12 })
        {
            const Result result =
                    runStep(stream(), crystal, { { accuracy, {}, {}, {} }, Precision::Double, {} });
            const double madelung = -2 * result.total / crystal.size() * 2.82 / 332.06371;
            EXPECT_NEAR(madelung, 1.747564594633, 10 * accuracy) << ionsPerEdge << " ions per edge";
        }
    }
}

TEST_P(ReferenceTest, OneChargeGivesTheWignerEnergyOfTheCubicLattice)
{
    const System system{
        Box({ 10, 0, 0 }, { 0, 10, 0 }, { 0, 0, 10 }), { 1 }, { { 1, 2, 3 } }, { 1 }, {}, {}, {}
    };
    const Result result =
            runStep(stream(), system, { { 1e-12, {}, {}, {} }, Precision::Double, {} });
    EXPECT_NEAR(result.total / c_coulomb * 2 * 10, -2.837297479, 1e-9);
    EXPECT_LT(norm(result.forces[0]), 1e-9);
    EXPECT_EQ(result.temperature, 0);
}

MDPRIM_TEST_ON_EACH_DEVICE(ReferenceTest);

} // namespace
} // namespace gmx::prim::ewald
