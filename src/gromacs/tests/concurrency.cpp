#include <thread>

#include <omp.h>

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
    engine.setAtoms(70001 + variant);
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

} // namespace
} // namespace gmx::prim::test
