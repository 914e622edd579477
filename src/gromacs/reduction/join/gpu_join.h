/*! \internal \file
 * \brief Runs a reducer over a functor's values on a GPU.
 */
#ifndef MDPRIM_REDUCTION_JOIN_GPU_JOIN_H
#define MDPRIM_REDUCTION_JOIN_GPU_JOIN_H

#include "gromacs/gpu_utils/cuda/staged_results.h"
#include "gromacs/gpu_utils/cuda/walk_loops.h"
#include "gromacs/reduction/detail/segment_table.h"
#include "gromacs/reduction/join/grid_join.h"

namespace gmx::prim::detail
{

//! How many neighbouring indices a thread takes at a time.
template<typename Value>
inline constexpr int c_leavesPerLane = sizeof(Value) <= 16 ? 8 : 2;

//! Returns, in lane 0, the join of this warp's share of [first, first + length), in any order.
template<typename Reducer, typename Values>
__device__ __forceinline__ auto joinInAnyOrder(const Reducer& reducer, const Values& values,
                                               Index first, Index length, Team team)
{
    using Value = decltype(reducer.identity());
    Value value = reducer.identity();
    walkRange<c_leavesPerLane<Value>>(
            length, team, [&](Index n) { return Offsets{ first + n, 0 }; },
            [&](Offsets at) { return values(at.x); },
            [&](const Value& next, Offsets /*at*/) { value = reducer.join(value, next); });
    return joinLanes(reducer, value);
}

//! Returns, in lane 0, the tree over [first, end), or the identity if that is empty.
template<typename Reducer, typename Values>
__device__ __forceinline__ auto joinInWarp(const Reducer& reducer, const Values& values,
                                           Index first, Index end)
{
    using Value = decltype(reducer.identity());
    constexpr int c_leaves = c_leavesPerLane<Value>;
    constexpr int c_tile = c_leaves * c_warpLanes;
    const unsigned lane = threadIdx.x % c_warpLanes;
    // Lane n keeps the finished node of 2^n tiles that waits for its right neighbour.
    Value waiting = reducer.identity();
    Value value = waiting;
    for (unsigned tile = 0; first < end; ++tile, first += c_tile)
    {
        const int length = end - first < c_tile ? static_cast<int>(end - first) : c_tile;
        const auto inTile = [&](Index i) { return values(first + i); };
        if (length == c_tile)
        {
            value = joinLeaves<c_leaves>(
                    reducer, [&](Index i) { return inTile(lane * c_leaves + i); }, 0, c_leaves);
        }
        else if (static_cast<int>(lane * c_leaves) < length)
        {
            value = joinLeaves<c_leaves>(reducer, inTile, lane * c_leaves, length);
        }
        value = joinLanes(reducer, value, (length + c_leaves - 1) / c_leaves);
        const unsigned complete = tile & ~(tile + 1);
        for (unsigned levels = first + c_tile >= end ? tile : complete; levels != 0;
             levels &= levels - 1)
        {
            value = reducer.join(prim::shuffle(waiting, __ffs(levels) - 1), value);
        }
        const Value finished = prim::shuffle(value, 0);
        waiting = lane == static_cast<unsigned>(__popc(complete)) ? finished : waiting;
    }
    return value;
}

//! Gives each segment a warp if \p areShort, and otherwise a row of blocks.
template<typename Reducer, typename Functor, typename Write>
__global__ void __launch_bounds__(c_blockThreads)
        joinKernel(const __grid_constant__ SegmentTable segments,
                   const __grid_constant__ Reducer reducer, const __grid_constant__ Functor functor,
                   const __grid_constant__ Write writeResult,
                   const __grid_constant__ Results results, bool areShort, GridScratch* scratch)
{
    using Value = decltype(reducer.identity());
    constexpr unsigned c_warps = c_blockThreads / c_warpLanes;
    const unsigned warp = threadIdx.x / c_warpLanes;
    const unsigned batch = areShort ? c_warps : 1;
    awaitEarlierWork();
    for (Index segment = blockIdx.y * batch + warp % batch; segment < segments.count;
         segment += gridDim.y * batch)
    {
        const Index first = segments.first(segment);
        const Index length = segments.length(segment);
        const auto values = [&](Index index) { return functor(segment, index); };
        Value value;
        unsigned warps = gridDim.x * c_warps;
        if constexpr (c_isOrderFree<Reducer>)
        {
            value = joinInAnyOrder(reducer, values, first, length,
                                   areShort ? Team{ threadIdx.x % c_warpLanes, c_warpLanes }
                                            : gridTeam());
        }
        else
        {
            const Index span =
                    areShort ? length
                             : spanCovering(length, warps, c_leavesPerLane<Value> * c_warpLanes);
            const Index begin = areShort ? 0 : (blockIdx.x * c_warps + warp) * span;
            value = joinInWarp(reducer, values, first + begin, first + min(begin + span, length));
            warps = areShort ? 1
                             : static_cast<unsigned>((length + span - 1) >> (__ffsll(span) - 1));
        }
        const auto write = [&](const Value& result) { writeResult(results, segment, result); };
        if (!areShort)
        {

            const unsigned own = min(warps - min(warps, blockIdx.x * c_warps), c_warps);
            joinBlocks(reducer, joinWarps(reducer, value, own), (warps + c_warps - 1) / c_warps,
                       scratch, write);
            __syncthreads();
        }
        else if (threadIdx.x % c_warpLanes == 0)
        {
            write(value);
        }
    }
}

template<typename Reducer, typename Functor, typename Write>
void joinFunctorOnGpu(const Stream& stream, const SegmentTable& segments, const Reducer& reducer,
                      const Functor& functor, const Write& write, const Results& results)
{
    constexpr Index c_warps = c_blockThreads / c_warpLanes;
    constexpr Index c_tile = c_leavesPerLane<decltype(reducer.identity())> * c_warpLanes;
    const GpuCall call(stream);
    const StagedResults staged(stream, results);
    if (segments.count > 0)
    {
        // Any shape is right for any lengths, so it may come from a guess.
        const Index longest = segments.isMeasured ? segments.longest
                                                  : (segments.count >= 1024 ? 1 : c_warps * c_tile);
        const bool areShort =
                longest <= c_tile || (segments.count >= 4096 && longest <= 64 * c_tile);
        const Index span =
                c_warps
                * spanCovering(
                        longest,
                        c_warps * std::max<Index>(1, GridScratch::c_maxBlocks / segments.count),
                        c_tile);
        const Index rows = areShort ? (segments.count + c_warps - 1) / c_warps : segments.count;
        const auto kernel = joinKernel<Reducer, Functor, Write>;
        const unsigned parts =
                c_isOrderFree<Reducer>
                        ? call.blocksFor(kernel, longest * c_warpLanes / c_tile, 2, segments.count)
                        : static_cast<unsigned>((longest + span - 1) / span);
        const dim3 blocks(areShort ? 1 : parts,
                          static_cast<unsigned>(std::min(rows, c_maxGridRows)));
        call.launch(kernel, blocks, segments, reducer, functor, write, staged.table(), areShort,
                    call.scratch());
    }
    staged.deliver();
}

} // namespace gmx::prim::detail

#endif
