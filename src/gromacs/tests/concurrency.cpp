#include <thread>

#include <omp.h>

#include "gromacs/reduction/scatter_sum.h"
#include "gromacs/tests/engine_step.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

//! Runs steps that are large enough for threads, on a stream of its own.
bool stepsAreRight(Device device, int variant)
{
    ToyEngine engine{ Stream(device) };
    engine.setAtoms(sizeForTest(70001, 701) + variant);
    return engine.step() && engine.step();
}

using ConcurrencyTest = DeviceTest;

TEST_P(ConcurrencyTest, EightHostThreadsHaveAStreamEach)
{
    std::thread threads[8];
    for (int i = 0; i < 8; ++i)
    {
        threads[i] = std::thread([this, i] { EXPECT_TRUE(stepsAreRight(device(), i)); });
    }
    for (std::thread& thread : threads)
    {
        thread.join();
    }
}

TEST_P(ConcurrencyTest, CallsWorkInsideAnOpenMpRegion)
{
#pragma omp parallel num_threads(3) default(shared)
    EXPECT_TRUE(stepsAreRight(device(), omp_get_thread_num()));
}

TEST_P(ConcurrencyTest, AnyTeamGivesTheSameBits)
{
    const int threads = omp_get_max_threads();
    for (const int asked : { 1, 3, 7, 41 })
    {
        omp_set_num_threads(asked);
        EXPECT_TRUE(stepsAreRight(device(), asked));
        omp_set_dynamic(1); // OpenMP may now grant fewer.
        EXPECT_TRUE(stepsAreRight(device(), asked));
        omp_set_dynamic(0);
    }
    omp_set_num_threads(threads);
}

MDPRIM_TEST_ON_EACH_DEVICE(ConcurrencyTest);

TEST(SharedScatterSumTest, ThreadsAddWithATemporaryCpuStreamEach)
{
    const Stream cpu(Device::cpu());
    ScatterSum sums(cpu, 5, 1, 0x1p-20);
#pragma omp parallel for num_threads(4) default(shared)
    for (int turn = 0; turn < 20000; ++turn)
    {
        scatter(Stream(Device::cpu()), sums, 5,
                [](Index i, const ScatterAdder& adder) { adder.add(i, static_cast<double>(i)); });
    }
    EXPECT_EQ(toHost(cpu, sums.totals(cpu)), (std::vector<double>{ 0, 2e4, 4e4, 6e4, 8e4 }));
}

} // namespace
} // namespace gmx::prim::test
