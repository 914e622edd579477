/*! \internal \file
 * \brief Joins values across a warp, a block or a grid, in the order of join_tree.h.
 */
#ifndef MDPRIM_REDUCTION_JOIN_GRID_JOIN_H
#define MDPRIM_REDUCTION_JOIN_GRID_JOIN_H

#include <cuda/atomic>

#include "gromacs/gpu_utils/cuda/gpu_call.h"
#include "gromacs/reduction/join/join_tree.h"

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
        const Value right = prim::shuffle(value, lane + step);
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

/*! \brief A value on its way from one block to another, in words that are otherwise zero.
 *
 * Each word carries 32 bits and a mark, so the reader needs no fence and no counter, which would
 * cost two more trips to memory.
 */
template<typename Value>
class BlockSlot
{
public:
    __device__ BlockSlot(GridScratch* scratch, Index index) :
        words_(scratch->words + index * c_words)
    {}

    __device__ void post(const Value& value) const
    {
        unsigned pieces[c_words] = {};
        memcpy(pieces, &value, sizeof(Value));
#pragma unroll
        for (int i = 0; i < c_words; ++i)
        {
            word(i).store(c_mark | pieces[i], cuda::memory_order_relaxed);
        }
    }

    //! Waits for the value, and empties the slot.
    __device__ Value take() const
    {
        unsigned pieces[c_words];
        for (std::int64_t marks = 0; (marks & c_mark) == 0;)
        {
            marks = c_mark;
#pragma unroll
            for (int i = 0; i < c_words; ++i)
            {
                const std::int64_t marked = word(i).load(cuda::memory_order_relaxed);
                pieces[i] = static_cast<unsigned>(marked);
                marks &= marked;
            }
        }
#pragma unroll
        for (int i = 0; i < c_words; ++i)
        {
            word(i).store(0, cuda::memory_order_relaxed);
        }
        Value value;
        memcpy(static_cast<void*>(&value), pieces, sizeof(Value));
        return value;
    }

private:
    static constexpr int c_words = (sizeof(Value) + 3) / 4;
    static constexpr std::int64_t c_mark = std::int64_t{ 1 } << 32;
    static_assert(c_words * GridScratch::c_maxBlocks <= GridScratch::c_words);

    __device__ auto word(int index) const
    {
        return cuda::atomic_ref<std::int64_t, cuda::thread_scope_device>(words_[index]);
    }

    std::int64_t* words_;
};

/*! \brief Joins thread 0's \p value of the first \p count blocks along x, and has one thread call
 * `finish(result)`. Each row of the grid is a reduction of its own.
 */
template<typename Reducer, typename Value, typename Finish>
__device__ __forceinline__ void joinBlocks(const Reducer& reducer, Value value, unsigned count,
                                           GridScratch* scratch, Finish finish)
{
    if (gridDim.x > 1)
    {
        const auto slotOf = [&](Index block)
        { return BlockSlot<Value>(scratch, blockIdx.y * gridDim.x + block); };
        if (threadIdx.x == 0 && blockIdx.x < count)
        {
            slotOf(blockIdx.x).post(value);
        }
        // The block that starts last waits for the others, which wait for nothing.
        if (blockIdx.x != gridDim.x - 1)
        {
            return;
        }
        __syncthreads();
        constexpr unsigned c_leaves = GridScratch::c_maxBlocks / c_blockThreads;
        const unsigned leaves = count > c_blockThreads ? c_leaves : 1;
        const unsigned threads = count > c_blockThreads ? (count + c_leaves - 1) / c_leaves : count;
        const unsigned before = threadIdx.x / c_warpLanes * c_warpLanes;
        if (threadIdx.x < threads)
        {
            value = joinLeaves<c_leaves>(
                    reducer, [&](Index block) { return slotOf(block).take(); },
                    threadIdx.x * leaves, min(count, (threadIdx.x + 1) * leaves));
        }
        __syncwarp();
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
