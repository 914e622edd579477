#include "gromacs/gpu_utils/arrays/walk.h"

#include <numeric>

#include "gromacs/gpu_utils/cpu/walk_loops.h"
#include "testutils/device_test.h"
#include "testutils/layouts.h"

#ifdef __CUDACC__
#    include "gromacs/gpu_utils/cuda/launch.h"
#    include "gromacs/gpu_utils/cuda/walk_loops.h"
#endif

namespace gmx::prim::test
{
namespace
{

#ifdef __CUDACC__
__global__ void addKernel(detail::Walk walk, const int* x, int* y)
{
    detail::walkElements(walk, detail::gridTeam(), x, y,
                         [](int a, int& b, Index /*offset*/) { b += a; });
}
#endif

class WalkTest : public DeviceTest
{
public:
    //! Adds x to y, which shows any element that is missed, met twice or wrongly paired.
    void expectEachPairOnce(const Placed& x, const Placed& y)
    {
        std::vector<int> from(x.storage);
        std::iota(from.begin(), from.end(), 1);
        std::vector<int> expected(y.storage);
        for (Index i = 0; i < x.layout.size(); ++i)
        {
            expected[y.offset(i)] = from[x.offset(i)];
        }
        const DeviceArray<int> xs = toDevice(from);
        DeviceArray<int> ys(stream(), y.storage);
        add(detail::planWalk(x.layout, y.layout), xs.data() + x.start, ys.data() + y.start);
        EXPECT_TRUE(toHost(ys) == expected) << x.layout << " and " << y.layout;
    }

private:
    void add(const detail::Walk& walk, const int* x, int* y)
    {
        constexpr int c_parts = 3;
#ifdef __CUDACC__
        if (device().isGpu())
        {
            detail::launch(stream(), addKernel, { c_parts, 64 }, walk, x, y);
            return;
        }
#endif
        const auto addBlock = [](const int* a, int* b, Index count)
        { std::transform(a, a + count, b, b, std::plus<>()); };
        for (int part = 0; part < c_parts; ++part)
        {
            detail::forEachRun(walk, part, c_parts, [&](const detail::Run& run)
                               { detail::forEachBlock(run, x, y, addBlock); });
        }
    }
};

TEST_P(WalkTest, PairsTheItemsOfAnyTwoLayouts)
{
    for (const auto& [items, components] :
         { std::pair(0, 3), { 1, 1 }, { 2, 3 }, { 2500, 3 }, { 45, 140 } })
    {
        for (const Placed& x : placedLayouts(items, components))
        {
            for (const Placed& y : placedLayouts(items, components))
            {
                expectEachPairOnce(x, y);
            }
        }
    }
}

TEST_P(WalkTest, PairsThePointsOfGridsInAnyOrder)
{
    const auto part = [](int order, Index ny, Index nz) -> Placed
    {
        return { Layout::grid(5, ny, 41, static_cast<AxisOrder>(order)).slice(2, 0, nz), 0,
                 5 * ny * 41 };
    };
    for (const auto& [ny, nz] : { std::pair(37, 1), { 37, 40 }, { 37, 41 }, { 3, 40 } })
    {
        for (int orders = 0; orders < 36; ++orders)
        {
            expectEachPairOnce(part(orders / 6, ny, nz), part(orders % 6, ny, nz));
        }
    }
}

MDPRIM_TEST_ON_EACH_DEVICE(WalkTest);

TEST(WalkPlanTest, FindsOneContiguousRunInDenseLayouts)
{
    for (const Layout& layout :
         { Layout::rows(96, 3), Layout::planes(96, 3).reversed(0), Layout::packs(96, 3, 8),
           Layout::grid(4, 8, 9, AxisOrder::ZXY), Layout::grid(32, 1, 9) })
    {
        const detail::Walk walk = detail::planWalk(layout);
        EXPECT_EQ(walk.runs.run.length, 288) << layout;
        EXPECT_EQ(walk.runs.run.increment[0], 1) << layout;
    }
}

} // namespace
} // namespace gmx::prim::test
