#include "gromacs/linearalgebra/detail/iamax.h"

#include "gromacs/gpu_utils/cuda/staged_results.h"
#include "gromacs/linearalgebra/cuda/lines.h"
#include "gromacs/reduction/join/grid_join.h"

namespace gmx::prim::detail
{
namespace
{

struct IamaxReducer
{
    template<typename Key>
    __device__ IamaxCandidate<Key> join(IamaxCandidate<Key> a, IamaxCandidate<Key> b) const
    {
        a.consider(b.key, b.index);
        return a;
    }
};

/*! \brief Whether few threads, with many loads each, can keep up with the memory.
 *
 * Then there are so few blocks that the last one joins them in one trip to memory.
 */
template<typename Number>
constexpr bool c_needsFewThreads = sizeof(Number) > sizeof(float);

//! For a line whose indices rise with its addresses, and whose offsets fit 32 bits.
template<typename Number>
__global__ void __launch_bounds__(c_blockThreads, c_needsFewThreads<Number> ? 2 : 4)
        iamaxInLineKernel(const Lines lines, Index* result, GridScratch* scratch)
{
    // A thread meets its numbers in order, and if none exceeds zero the first of all is the answer.
    Bits<RealPart<Number>> bestKey = 0;
    std::uint32_t bestOffset = 0;
    const auto consider = [&](Number x, Number /*same*/, Index offset)
    {
        if (const auto key = keyOf(x); key > bestKey)
        {
            bestKey = key;
            bestOffset = static_cast<std::uint32_t>(offset);
        }
    };
    prefetchStretch<1, Number>(lines);
    awaitEarlierWork();
    walkLines<c_needsFewThreads<Number> ? 8 : 4, false, const Number, const Number>(lines,
                                                                                    consider);
    const IamaxCandidate<Bits<RealPart<Number>>> best = { bestKey, bestOffset };
    joinGrid(IamaxReducer(), best, scratch, [&](auto all)
             { *result = lines.areContiguous() ? all.index : all.index / lines.x.increment; });
}

template<typename Number>
__global__ void __launch_bounds__(c_blockThreads, 4)
        iamaxInPlanKernel(const __grid_constant__ BlasPlan plan, Index* result,
                          GridScratch* scratch)
{
    IamaxCandidate<Bits<RealPart<Number>>> best;
    awaitEarlierWork();
    for (Index component = 0; component < plan.components; ++component)
    {
        const Number* const x = plan.start<const Number>(0, component);
        walkOffsets<sizeof(Number) <= sizeof(double) ? 4 : 2>(
                plan.walk, gridTeam(), [&](Offsets at) { return x[at.x]; },
                [&](Number value, Offsets at) { best.consider(keyOf(value), at.y + component); });
    }
    joinGrid(IamaxReducer(), best, scratch, [&](auto all) { *result = all.index; });
}

template<typename Number>
void launchIamax(const GpuCall& call, const BlasPlan& plan, Index* result)
{
    std::optional<Lines> lines = linesOf(plan);
    if (lines && lines->x.increment > 0 && lines->y.increment == 1
        && lines->x.count * lines->x.increment <= UINT32_MAX)
    {
        const auto kernel = iamaxInLineKernel<Number>;
        const Index wave = lines->blocksFor(call, kernel, sizeof(Number));
        const unsigned blocks = lines->share(
                c_needsFewThreads<Number> ? std::min<Index>(wave, c_blockThreads) : wave,
                sizeof(Number));
        call.launch(kernel, blocks, *lines, result, call.scratch());
    }
    else
    {
        const auto kernel = iamaxInPlanKernel<Number>;
        const Index packets = plan.walk.size() * sizeOf(plan.type) / c_packetBytes;
        call.launch(kernel, call.blocksFor(kernel, packets, 2), plan, result, call.scratch());
    }
}

} // namespace

void iamaxOnGpu(const Stream& stream, const BlasPlan& plan, const Results& result)
{
    const GpuCall call(stream);
    const StagedResults staged(stream, result);
    visitType<BlasTypes>(
            plan.type, [&](auto number)
            { launchIamax<decltype(number)>(call, plan, &staged.table().at<Index>(0)); });
    staged.deliver();
}

} // namespace gmx::prim::detail
