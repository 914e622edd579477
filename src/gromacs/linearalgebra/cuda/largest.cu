#include "gromacs/linearalgebra/largest.h"

#include "gromacs/gpu_utils/tune.h"
#include "gromacs/reduction/cuda/grid_join.h"
#include "gromacs/reduction/cuda/walk_loops.h"

namespace gmx::prim::detail
{
namespace
{

struct KeepLargest
{
    template<typename Key>
    __device__ Largest<Key> join(Largest<Key> a, Largest<Key> b) const
    {
        a.consider(b.key, b.index);
        return a;
    }
};

template<typename Number>
__global__ void __launch_bounds__(c_blockThreads)
        largestKernel(const __grid_constant__ Plan plan, Index* result, GridScratch* scratch)
{
    Largest<Bits<RealPart<Number>>> best;
    const WalkRuns& runs = plan.walk.runs;
    awaitEarlierWork();
    if (plan.components == 1 && runs.count == 1 && runs.operands[0].increment == 1
        && runs.operands[1].increment == 1)
    {
        // Offsets are indices here, so whole packets will do.
        Walk run = {};
        run.runs = { 1, runs.length, { { 0, 0, 1 }, { 0, 0, 1 } } };
        walkElements(run, gridTeam(), plan.start<const Number>(0, 0),
                     [&](Number x, Index offset) { best.consider(keyOf(x), offset); });
    }
    else
    {
        for (Index component = 0; component < plan.components; ++component)
        {
            const Number* const x = plan.start<const Number>(0, component);
            walkOffsets<sizeof(Number) == sizeof(float) ? 8 : 4>(
                    plan.walk, gridTeam(), [&](Offsets at) { return x[at.x]; },
                    [&](Number value, Offsets at)
                    { best.consider(keyOf(value), at.y + component); });
        }
    }
    joinGrid(KeepLargest(), best, scratch, [&](auto all) { *result = all.index; });
}

} // namespace

void largestOnGpu(const Stream& stream, const Plan& plan, const Results& result)
{
    const GpuCall call(stream, result);
    const auto kernel =
            withNumberType(plan.type, [](auto number) { return largestKernel<decltype(number)>; });
    const Index steps = plan.walk.size() * bytesOf(plan.type) / tune("SUM_BYTES", 32);
    call.launch(kernel, dim3(call.blocksFor(kernel, steps, tune("SUM_STEPS", 2))), plan,
                &call.results().at<Index>(0), call.scratch());
    call.finish();
}

} // namespace gmx::prim::detail
