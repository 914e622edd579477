/*! \internal \file
 * \brief Runs scatter() and forEachTotal() on a GPU.
 *
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_SCATTER_GPU_SCATTER_H
#define MDPRIM_REDUCTION_SCATTER_GPU_SCATTER_H

#include "gromacs/gpu_utils/cuda/pick_kernel.h"
#include "gromacs/gpu_utils/cuda/staged_results.h"
#include "gromacs/gpu_utils/cuda/walk_loops.h"
#include "gromacs/reduction/detail/segment_teams.h"
#include "gromacs/reduction/exact/cuda/exact_kernel.h"
#include "gromacs/reduction/exact/sum_results.h"
#include "gromacs/reduction/scatter_adder.h"

namespace gmx::prim::detail
{

template<typename Functor>
__global__ void __launch_bounds__(c_blockThreads)
        scatterIndicesKernel(Index count, unsigned perBlock,
                             const __grid_constant__ ScatterCells cells,
                             const __grid_constant__ Functor functor)
{
    __shared__ ScatterCache cache;
    const ScatterAdder adder(cells);
    for (Index first = Index{ blockIdx.x } * perBlock; first < count;
         first += Index{ gridDim.x } * perBlock)
    {
        const ScatterAdder cached = cache.open(adder);
        awaitEarlierWork();
        if (threadIdx.x < perBlock && first + threadIdx.x < count)
        {
            functor(first + threadIdx.x, cached);
        }
        cache.close(adder);
    }
}

template<typename Functor>
void scatterIndicesOnGpu(const Stream& stream, const ScatterCells& cells, Index count,
                         const Functor& functor)
{
    if (count > 0)
    {
        const GpuCall call(stream);
        // A few thousand heavy calls are spread over all multiprocessors, a warp or more for each.
        const Index warps = count / (call.stream().multiprocessors() * c_warpLanes) + 1;
        const auto perBlock =
                static_cast<unsigned>(std::min<Index>(warps * c_warpLanes, c_blockThreads));
        const Index blocks = std::min<Index>((count + perBlock - 1) / perBlock, INT32_MAX);
        call.launch(scatterIndicesKernel<Functor>, static_cast<unsigned>(blocks), count, perBlock,
                    cells, functor);
    }
}

//! Calls the functor for this thread's part of \p share, \p Unroll at a time.
template<typename Terms, int Unroll, typename Functor, typename Sums>
__device__ __forceinline__ void scatterShare(const SegmentShare& share, const Functor& functor,
                                             const ScatterAdder& adder, LaneTerms& lane,
                                             WarpExchange& exchange, [[maybe_unused]] Sums& sums)
{
    lane.beginSegment(share.segment);
    forEachBatch<Unroll>(
            share,
            [&](auto count, Index first, bool isActive) __attribute__((always_inline))
            {
                constexpr int c_calls = decltype(count)::value;
                CallTerms calls[c_calls];
                if (isActive)
                {
                    [[maybe_unused]] std::conditional_t<std::is_void_v<Terms>, char, Terms>
                            returned[c_calls];
#pragma unroll
                    for (int call = 0; call < c_calls; ++call)
                    {
                        const Index index = first + call * share.team.size;
                        lane.beginCall();
                        if constexpr (std::is_void_v<Terms>)
                        {
                            functor(share.segment, index, adder);
                        }
                        else
                        {
                            returned[call] =
                                    readComponents<Terms>(functor(share.segment, index, adder));
                        }
                        calls[call] = lane.waiting();
                    }
                    lane.addOwn(calls);
                    if constexpr (!std::is_void_v<Terms>)
                    {
                        sums.step(
                                [&]() __attribute__((always_inline))
                                {
#pragma unroll
                                    for (const Terms& terms : returned)
                                    {
                                        sums.addEach(terms);
                                    }
                                });
                    }
                }
                lane.addOthers(calls, exchange);
            });
    lane.endSegment(share.team);
}

//! Returns the blocks at work, or 0 to the others.
template<typename Terms, int Unroll, typename Functor, typename Sums>
__device__ __forceinline__ unsigned scatterShares(const ScatterCells& cells,
                                                  const SegmentTable& table, const Functor& functor,
                                                  Sums&& sums)
{
    __shared__ WarpExchange exchanges[c_blockThreads / c_warpLanes];
    WarpExchange& exchange = exchanges[threadIdx.x / c_warpLanes];
    awaitEarlierWork();
    const SegmentTable segments = table.measured();
    const SegmentTeams teams(segments, gridDim.x, gridDim.x);
    if (blockIdx.x >= teams.blocks)
    {
        return 0;
    }
    LaneTerms lane(cells, teams.blocks);
    const ScatterAdder adder(cells, ScatterRoute::Gathered, &lane);
    forEachSegmentInBlocks(
            segments, teams,
            [&](const SegmentShare& share, unsigned /*firstBlock*/, unsigned /*blocks*/)
            { scatterShare<Terms, 1>(share, functor, adder, lane, exchange, sums); });
    forEachSegmentInLanes(
            table, teams, [&](const SegmentShare& share)
            { scatterShare<Terms, Unroll>(share, functor, adder, lane, exchange, sums); });
    return teams.blocks;
}

template<typename Terms, bool HasDenseViews, typename Functor>
__global__ void __launch_bounds__(c_blockThreads, std::is_void_v<Terms> ? 4 : 2)
        scatterSegmentsKernel(const __grid_constant__ ScatterCells cells,
                              const __grid_constant__ SegmentTable segments,
                              const __grid_constant__ Functor functor,
                              [[maybe_unused]] const __grid_constant__ Results results,
                              [[maybe_unused]] GridScratch* scratch)
{
    const auto call = [&](Index segment, Index index, const ScatterAdder& adder)
                              __attribute__((always_inline))
    { return callPicked<HasDenseViews>(functor, segment, index, adder); };
    if constexpr (std::is_void_v<Terms>)
    {
        scatterShares<Terms, HasDenseViews ? 2 : 1>(cells, segments, call, NoSums());
    }
    else
    {
        __shared__ BlockDigits<RangeOf<ComponentOf<Terms>>, c_componentsOf<Terms>> digits;
        auto sums = digits.begin({ threadIdx.x, c_blockThreads });
        const unsigned blocks = scatterShares<Terms, HasDenseViews ? c_callsAtOnce<Terms> : 1>(
                cells, segments, call, sums);
        if (blocks > 0)
        {
            mergeBlocks(digits, sums, SumWriter{ results }, 0, scratch, 0, blocks);
        }
    }
}

template<typename Terms, typename Functor>
void scatterSegmentsOnGpu(const Stream& stream, const ScatterCells& cells,
                          const SegmentTable& segments, const Functor& functor,
                          const Results& results)
{
    requireQuickWordsFit(cells, LaneTerms::c_mostWords);
    const GpuCall call(stream);
    const auto kernel =
            pickKernel(functor, [](auto isDense)
                       { return scatterSegmentsKernel<Terms, decltype(isDense)::value, Functor>; });
    const unsigned blocks = blocksForSegments(call, kernel, segments, GridScratch::c_maxBlocks);
    if constexpr (std::is_void_v<Terms>)
    {
        call.launch(kernel, blocks, cells, segments, functor, results, nullptr);
    }
    else
    {
        const StagedResults staged(stream, results);
        call.launch(
                kernel, blocks, cells, segments, functor, staged.table(),
                call.scratch(
                        BlockDigits<RangeOf<ComponentOf<Terms>>, c_componentsOf<Terms>>::c_words));
        staged.deliver();
    }
}

//! Unlike forEach() it may start while the kernel before it ends.
template<bool HasDenseViews, typename Functor>
__global__ void __launch_bounds__(c_blockThreads)
        readCellsKernel(Index count, const __grid_constant__ Functor functor)
{
    awaitEarlierWork();
    for (Index index = Index{ blockIdx.x } * c_blockThreads + threadIdx.x; index < count;
         index += Index{ gridDim.x } * c_blockThreads)
    {
        callPicked<HasDenseViews>(functor, index);
    }
}

template<typename Functor>
void readCellsOnGpu(const Stream& stream, Index count, const Functor& functor)
{
    GpuCall(stream).launch(
            pickKernel(functor, [](auto isDense)
                       { return readCellsKernel<decltype(isDense)::value, Functor>; }),
            static_cast<unsigned>(std::min<Index>((count - 1) / c_blockThreads + 1, INT32_MAX)),
            count, functor);
}

} // namespace gmx::prim::detail

#endif
