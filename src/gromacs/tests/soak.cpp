#include <algorithm>
#include <random>

#include <malloc.h>

#include "gromacs/tests/engine_step.h"
#include "testutils/device_test.h"

#ifdef MDPRIM_HAVE_CUDA
#    include <cuda_runtime_api.h>
#endif

namespace gmx::prim::test
{
namespace
{

//! Returns the bytes in use on the heap and on \p device, less a constant.
Index memoryInUse([[maybe_unused]] Device device)
{
    const auto heap = mallinfo2();
    std::size_t free = 0;
#ifdef MDPRIM_HAVE_CUDA
    std::size_t total = 0;
    if (device.isGpu())
    {
        EXPECT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
    }
#endif
    return static_cast<Index>(heap.uordblks + heap.hblkhd) - static_cast<Index>(free);
}

using LargeSoakTest = DeviceTest;

TEST_P(LargeSoakTest, ADriftingAtomCountHoldsMemoryFlatAndResultsRight)
{
    constexpr Index c_mostAtoms = 400;
    ToyEngine engine(stream());
    std::mt19937 random(1);
    Index atoms = c_mostAtoms;
    Index settled = 0;
    for (int step = 0; step < 100000; ++step)
    {
        engine.setAtoms(atoms);
        ASSERT_TRUE(engine.step()) << "at step " << step << " with " << atoms << " atoms";
        atoms = std::clamp<Index>(atoms + std::uniform_int_distribution<Index>(-9, 9)(random), 1,
                                  c_mostAtoms);
        settled = step == 10000 ? memoryInUse(device()) : settled;
    }
    EXPECT_LT(memoryInUse(device()) - settled, 64 << 10);
}

MDPRIM_TEST_ON_EACH_DEVICE(LargeSoakTest);

} // namespace
} // namespace gmx::prim::test
