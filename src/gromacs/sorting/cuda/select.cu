#include <algorithm>
#include <cstdint>

#include "gromacs/gpu_utils/cuda/staged_results.h"
#include "gromacs/sorting/cuda/tile_sums.cuh"
#include "gromacs/sorting/detail/plans.h"

namespace gmx::prim::detail
{
namespace
{

//! In each round, the lanes of a warp take consecutive flags.
constexpr int c_rounds = 16;
constexpr Index c_tileFlags = c_rounds * c_blockThreads;

//! Returns a bit for each round.
template<typename Flag>
__device__ unsigned readFlags(const IntegerList& flags, Index first)
{
    unsigned bits = 0;
    if (flags.stride == 1 && first + (c_rounds - 1) * c_warpLanes < flags.size)
    {
        const Flag* const own = static_cast<const Flag*>(flags.data) + first;
#pragma unroll
        for (int round = 0; round < c_rounds; ++round)
        {
            bits |= own[round * c_warpLanes] != 0 ? 1U << round : 0;
        }
        return bits;
    }
#pragma unroll
    for (int round = 0; round < c_rounds; ++round)
    {
        const Index i = first + round * c_warpLanes;
        const Flag flag = i < flags.size ? flags.at<Flag>(i) : 0;
        bits |= flag != 0 ? 1U << round : 0;
    }
    return bits;
}

//! \p Word is as wide as the indices.
template<typename Word>
__global__ void __launch_bounds__(c_blockThreads)
        selectTiles(SelectionPlan plan, Results count, TileSums<Word> tileSums)
{
    awaitEarlierWork();
    const Index first = blockIdx.x * c_tileFlags
                        + threadIdx.x / c_warpLanes * c_rounds * c_warpLanes + laneIndex();
    const unsigned bits = visitType<IntegerTypes>(
            plan.flags.type, [&](auto zero)
            { return readFlags<std::make_unsigned_t<decltype(zero)>>(plan.flags, first); });
    const unsigned warpSum =
            __shfl_sync(c_allLanes, runningSumInWarp<unsigned>(__popc(bits)), c_warpLanes - 1);

    Word selected = tileSums.sumBeforeWarp(warpSum);
    const auto room = static_cast<Word>(min(plan.indices.size, plan.flags.size));
#pragma unroll
    for (int round = 0; round < c_rounds; ++round)
    {
        const bool isSet = (bits >> round & 1) != 0;
        const unsigned lanes = __ballot_sync(c_allLanes, isSet);
        const Word place = selected + __popc(lanes & earlierLanes());
        if (isSet && place < room)
        {
            plan.indices.at<Word>(place) = static_cast<Word>(first) + round * c_warpLanes;
        }
        selected += __popc(lanes);
    }
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == c_blockThreads - 1)
    {
        plan.writeCount(count, static_cast<Index>(selected));
    }
    tileSums.clear();
}

template<typename Word>
void launchSelection(const GpuCall& call, const SelectionPlan& plan, const Results& count)
{
    const Index tiles = std::max<Index>(plan.flags.size - 1, 0) / c_tileFlags + 1;
    call.launch(selectTiles<Word>, static_cast<unsigned>(tiles), plan, count,
                TileSums<Word>(call, tiles));
}

} // namespace

void selectOnGpu(const Stream& stream, const SelectionPlan& plan, const Results& count)
{
    const GpuCall call(stream);
    const StagedResults staged(stream, count);
    plan.indices.isWide() ? launchSelection<std::uint64_t>(call, plan, staged.table())
                          : launchSelection<std::uint32_t>(call, plan, staged.table());
    staged.deliver();
}

} // namespace gmx::prim::detail
