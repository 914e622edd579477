/*! \internal \file
 * \brief Joins values across a warp, a block or a grid, in the order of join_tree.h.
 */
#ifndef MDPRIM_REDUCTION_CUDA_GRID_JOIN_H
#define MDPRIM_REDUCTION_CUDA_GRID_JOIN_H

#include "gromacs/reduction/cuda/gpu_call.h"
#include "gromacs/reduction/join_tree.h"

namespace gmx::prim::detail
{

//! Returns, in lane 0, the join of the first \p count lanes, which are at most \p Lanes.
template<unsigned Lanes = c_warpLanes, typename Reducer, typename Value>
__device__ __forceinline__ Value joinLanes(const Reducer& reducer, Value value,
                                           unsigned count = Lanes)
{
    const unsigned lane = threadIdx.x % c_warpLanes;
#pragma unroll
    for (unsigned step = 1; step < Lanes; step *= 2)
    {
        const Value right = valueOfLane(value, lane + step);
        if (lane + step < count)
        {
            value = reducer.join(value, right);
        }
    }
    return value;
}

//! Returns, in thread 0, the join of lane 0 of the first \p count warps. Put a barrier between
//! calls.
template<typename Reducer, typename Value>
__device__ __forceinline__ Value joinWarps(const Reducer& reducer, Value value, unsigned count)
{
    constexpr unsigned c_warps = c_blockThreads / c_warpLanes;
    __shared__ alignas(Value) char storage[c_warps * sizeof(Value)];
    Value* const values = reinterpret_cast<Value*>(storage);
    if (threadIdx.x % c_warpLanes == 0)
    {
        values[threadIdx.x / c_warpLanes] = value;
    }
    __syncthreads();
    return threadIdx.x < c_warpLanes
                   ? joinLanes<c_warps>(reducer, values[threadIdx.x % c_warps], count)
                   : value;
}

/*! \brief Joins thread 0's \p value of the first \p count blocks along x, and has one thread call
 * `finish(result)`. Each row of the grid is a reduction of its own.
 */
template<typename Reducer, typename Value, typename Finish>
__device__ __forceinline__ void joinBlocks(const Reducer& reducer, Value value, unsigned count,
                                           GridScratch* scratch, Finish finish)
{
    if (gridDim.x > 1)
    {
        Value* const values = reinterpret_cast<Value*>(scratch->values) + blockIdx.y * gridDim.x;
        if (threadIdx.x == 0)
        {
            values[blockIdx.x] = value;
        }
        if (!arrivesLast(scratch->tickets + blockIdx.y, gridDim.x))
        {
            return;
        }
        constexpr unsigned c_leaves = GridScratch::c_maxBlocks / c_blockThreads;
        const unsigned threads = (count + c_leaves - 1) / c_leaves;
        const unsigned before = threadIdx.x / c_warpLanes * c_warpLanes;
        if (threadIdx.x < threads)
        {
            value = joinLeaves<c_leaves>(
                    reducer, [values](Index i) { return values[i]; }, threadIdx.x * c_leaves,
                    count);
        }
        if (before < threads)
        {
            value = joinLanes(reducer, value, min(threads - before, c_warpLanes));
        }
        if (threads > c_warpLanes)
        {
            value = joinWarps(reducer, value, (threads + c_warpLanes - 1) / c_warpLanes);
        }
    }
    if (threadIdx.x == 0)
    {
        finish(value);
    }
}

//! Joins every thread's \p value along the grid's x axis, and has one thread call `finish(result)`.
template<typename Reducer, typename Value, typename Finish>
__device__ __forceinline__ void joinGrid(const Reducer& reducer, Value value, GridScratch* scratch,
                                         Finish finish)
{
    joinBlocks(reducer, joinWarps(reducer, joinLanes(reducer, value), c_blockThreads / c_warpLanes),
               gridDim.x, scratch, finish);
}

} // namespace gmx::prim::detail

#endif
