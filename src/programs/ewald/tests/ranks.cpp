#include "programs/ewald/mpi_ranks.h"
#include "programs/ewald/tests/systems.h"
#include "testutils/device_test.h"

namespace gmx::prim::ewald
{
namespace
{

using RanksTest = test::DeviceTest;

TEST_P(RanksTest, GiveTheBitsOfOneProcess)
{
    // Ranks take blocks of at least 32 atoms, so 20 atoms leave all but one rank with none, and 90
    // atoms leave one of four.
    for (const int atoms : { 20, 90, 700 })
    {
        for (const Precision precision : { Precision::Mixed, Precision::Double })
        {
            SCOPED_TRACE(atoms);
            const System system = randomSystem(atoms, 1);
            const Settings settings{ {}, precision, 300.0 };
            expectSameBits(runStep(stream(), system, settings, MpiRanks(MPI_COMM_WORLD)),
                           runStep(stream(), system, settings));
        }
    }
}

TEST_P(RanksTest, AllRepeatAStepInDouble)
{
    const Result result = runStep(stream(), rockSalt(6), {}, MpiRanks(MPI_COMM_WORLD));
    EXPECT_EQ(result.precision, Precision::Double);
    expectSameBits(result, runStep(stream(), rockSalt(6), {}));
}

MDPRIM_TEST_ON_EACH_DEVICE(RanksTest);

} // namespace
} // namespace gmx::prim::ewald

int main(int argc, char** argv)
{
    int threadSupport = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threadSupport);
    testing::InitGoogleTest(&argc, argv);
    const int status = RUN_ALL_TESTS();
    MPI_Finalize();
    return status;
}
