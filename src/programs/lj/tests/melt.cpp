#include <cstdio>
#include <filesystem>
#include <fstream>
#include <gmock/gmock.h>
#include <iomanip>
#include <omp.h>
#include <unistd.h>

#include "programs/lj/engine.h"
#include "testutils/device_test.h"

namespace gmx::prim::lj
{
namespace
{

const Ranks& ranks()
{
    static const Ranks s_ranks;
    return s_ranks;
}

struct Outcome
{
    std::vector<Thermo> lines;
    std::uint64_t hash;
};

Outcome melted(const Stream& stream, int cells, int steps, ListKind kind, int interval = 50)
{
    Engine engine(stream, ranks(), Melt(cells), kind);
    Outcome outcome = {};
    engine.run(steps, interval, [&](const Thermo& line) { outcome.lines.push_back(line); });
    outcome.hash = engine.stateHash();
    return outcome;
}

using MeltTest = test::DeviceTest;

// LAMMPS's values for this lattice of 20^3 cells.
TEST_P(MeltTest, StartsWithTheKnownEnergiesAndPressure)
{
    const Thermo start = melted(stream(), 20, 0, Engine::listFor(device())).lines.at(0);
    EXPECT_NEAR(start.temperature, 1.44, 1e-7);
    EXPECT_NEAR(start.potential, -6.7733680532, 2e-6);
    EXPECT_NEAR(start.total, -4.6134355532, 2e-6);
    EXPECT_NEAR(start.pressure, -5.0197072591, 2e-6);
}

TEST_P(MeltTest, HasTheBitsOfOneCpuThreadWithEitherListAndAnyReporting)
{
    for (const int cells : { 4, 7 })
    {
        const int threads = omp_get_max_threads();
        omp_set_num_threads(1);
        const Outcome expected = melted(Stream(Device::cpu()), cells, 45, ListKind::Half);
        omp_set_num_threads(3);
        for (const ListKind kind : { ListKind::Half, ListKind::Full })
        {
            const Outcome outcome = melted(stream(), cells, 45, kind, 7);
            EXPECT_EQ(outcome.hash, expected.hash) << cells;
            EXPECT_EQ(outcome.lines.back().step, 45);
            EXPECT_EQ(outcome.lines.back().total, expected.lines.back().total);
            EXPECT_EQ(outcome.lines.back().pressure, expected.lines.back().pressure);
        }
        EXPECT_NE(melted(stream(), cells, 44, ListKind::Full).hash, expected.hash);
        omp_set_num_threads(threads);
    }
}

MDPRIM_TEST_ON_EACH_DEVICE(MeltTest);

TEST(LammpsTest, GivesTheSameThermodynamicsFromTheSameState)
{
    if (!std::filesystem::exists(MDPRIM_LAMMPS_PROGRAM))
    {
        GTEST_SKIP() << "LAMMPS is not installed";
    }
    const Melt melt(8);
    const std::string stem = testing::TempDir() + "mdprim-melt-" + std::to_string(getpid());
    {
        std::ofstream data(stem + ".data");
        data << std::setprecision(17) << "melt\n\n" << melt.atoms() << " atoms\n1 atom types\n";
        for (const char* axis : { "xlo xhi", "ylo yhi", "zlo zhi" })
        {
            data << "0 " << melt.edge() << ' ' << axis << '\n';
        }
        for (const bool areVelocities : { false, true })
        {
            data << (areVelocities ? "\nVelocities\n\n" : "\nAtoms\n\n");
            for (int number = 0; number < melt.atoms(); ++number)
            {
                const Vec3<double> values = areVelocities ? melt.atom(number).v.to<double>()
                                                          : melt.atom(number).x.to<double>();
                data << number + 1 << (areVelocities ? " " : " 1 ") << values[0] << ' ' << values[1]
                     << ' ' << values[2] << '\n';
            }
        }
        std::ofstream(stem + ".in")
                << "units lj\nread_data " << stem
                << ".data\nmass 1 1\npair_style lj/cut 2.5\npair_coeff 1 1 1 1\n"
                   "neighbor 0.3 bin\nneigh_modify delay 0 every 20 check no\nfix 1 all nve\n"
                   "fix 2 all print 50 \"$(temp) $(pe) $(etotal) $(press)\" screen no title \"\" "
                   "file "
                << stem << ".out\nthermo 50\nrun 100\n";
    }
    // NOLINTNEXTLINE(bugprone-command-processor)
    ASSERT_EQ(std::system(
                      (MDPRIM_LAMMPS_PROGRAM " -screen none -log none -nocite -in " + stem + ".in")
                              .c_str()),
              0);

    std::ifstream theirs(stem + ".out");
    for (const Thermo& ours : melted(Stream(Device::cpu()), 8, 100, ListKind::Half).lines)
    {
        Thermo line = {};
        ASSERT_TRUE(theirs >> line.temperature >> line.potential >> line.total >> line.pressure);
        // A pair at the cutoff, where the energy jumps, may fall on either side of it.
        EXPECT_NEAR(ours.temperature, line.temperature, 1e-5) << ours.step;
        EXPECT_NEAR(ours.potential, line.potential, 3e-5) << ours.step;
        EXPECT_NEAR(ours.total, line.total, 3e-5) << ours.step;
        EXPECT_NEAR(ours.pressure, line.pressure, 1e-4) << ours.step;
    }
    for (const char* ending : { ".data", ".in", ".out" })
    {
        std::filesystem::remove(stem + ending);
    }
}

} // namespace
} // namespace gmx::prim::lj
