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
//! Blocks on a multiprocessor. More would spill registers, or not fit before Ampere.
#if __CUDA_ARCH__ >= 800
constexpr int c_residentBlocks = 6;
#else
constexpr int c_residentBlocks = 4;
#endif

using FlagTypes = TypeList<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>;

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
#pragma unroll 8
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
__global__ void __launch_bounds__(c_blockThreads, c_residentBlocks)
        selectTiles(SelectionPlan plan, Results count, TileSums<Word> tileSums)
{
    awaitEarlierWork();
    const Index first = blockIdx.x * c_tileFlags
                        + threadIdx.x / c_warpLanes * c_rounds * c_warpLanes + laneIndex();
    const unsigned bits =
            visitType<FlagTypes>(plan.flags.type, [&](auto zero)
                                 { return readFlags<decltype(zero)>(plan.flags, first); });
    const unsigned warpSum = plainWarpSum(__popc(bits));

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
void launchSelection(const GpuCall& call, SelectionPlan plan, const Results& count)
{
    plan.flags.type = integerType(sizeOf(plan.flags.type), false);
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
