/*! \internal \file
 * \brief The one launch behind each exact sum on a GPU.
 *
 * A producer has a `Range`, a `c_quantities` and `operator()(sums, segment, team)`, which adds this
 * thread's share of the terms to a RunningSums. A finishing step, such as SumWriter, is called once
 * for each sum as `finish(segment, quantity, SumRef, Total)`.
 */
#ifndef MDPRIM_REDUCTION_EXACT_CUDA_EXACT_KERNEL_H
#define MDPRIM_REDUCTION_EXACT_CUDA_EXACT_KERNEL_H

#include "gromacs/gpu_utils/cuda/gpu_call.h"
#include "gromacs/gpu_utils/cuda/last_block.h"
#include "gromacs/reduction/exact/cuda/block_digits.h"

namespace gmx::prim::detail
{

template<typename Producer>
using DigitsFor = BlockDigits<typename Producer::Range, Producer::c_quantities>;

//! A producer may overload this to ask for its first terms, which it must not read yet.
template<typename Producer>
__device__ void prefetchTerms(const Producer& /*producer*/)
{}

/*! \brief Merges the \p sums of \p blocks, which meet at \p slot of the scratch, and finishes \p
 * segment in the last of them.
 */
template<typename Digits, typename Finish>
__device__ __forceinline__ void mergeBlocks(Digits& digits, typename Digits::ThreadSums& sums,
                                            const Finish& finish, Index segment,
                                            GridScratch* scratch, Index slot, unsigned blocks)
{
    constexpr int c_words = Digits::c_words;
    const Team block = { threadIdx.x, c_blockThreads };
    auto* const words = reinterpret_cast<unsigned long long*>(scratch->words) + slot * c_words;
    digits.collect(block, sums,
                   [&](unsigned word, std::int64_t value)
                   {
                       digits.setWord(word, value);
                       if (blocks > 1 && value != 0)
                       {
                           ::atomicAdd(words + word, static_cast<unsigned long long>(value));
                       }
                   });
    if (blocks > 1)
    {
        if (!arrivesLast(scratch->tickets + slot, blocks))
        {
            return;
        }
#pragma unroll
        for (unsigned first = 0; first < c_words; first += c_blockThreads)
        {
            if (const unsigned word = first + threadIdx.x; word < c_words)
            {
                digits.setWord(word, static_cast<std::int64_t>(::atomicExch(words + word, 0)));
            }
        }
    }
    __syncthreads();
#pragma unroll 1
    for (int quantity = threadIdx.x / c_warpLanes; quantity < Digits::c_sums;
         quantity += c_blockThreads / c_warpLanes)
    {
        const Total total = digits.totalInWarp(quantity);
        __syncwarp();
        if (threadIdx.x % c_warpLanes == 0)
        {
            finish(segment, quantity, digits.sum(quantity), total);
        }
    }
}

template<typename Producer, typename Finish>
__global__ void __launch_bounds__(c_blockThreads)
        exactSumKernel(const __grid_constant__ Producer producer,
                       const __grid_constant__ Finish finish, Index firstSegment,
                       GridScratch* scratch)
{
    __shared__ DigitsFor<Producer> digits;
    const Index segment = firstSegment + blockIdx.y;
    prefetchTerms(producer);
    auto sums = digits.begin({ threadIdx.x, c_blockThreads });
    awaitEarlierWork();
    producer(sums, segment, gridTeam());
    mergeBlocks(digits, sums, finish, segment, scratch, segment, gridDim.x);
}

//! Returns how many blocks of \p kernel should share each segment, as far as the scratch allows.
template<typename Producer, typename Kernel>
unsigned blocksPerSegment(const GpuCall& call, Kernel* kernel, Index steps, Index stepsPerThread,
                          Index segments)
{
    return segments * DigitsFor<Producer>::c_words > GridScratch::c_words
                   ? 1
                   : call.blocksFor(kernel, steps, stepsPerThread, segments);
}

//! Returns the scratch in which the blocks of each row of a grid add their sums.
template<typename Producer>
GridScratch* scratchFor(const GpuCall& call, dim3 blocks)
{
    return call.scratch(blocks.x > 1 ? Index{ blocks.y } * DigitsFor<Producer>::c_words : 0);
}

//! Queues the sums of \p segments of about \p steps loop steps each; see GpuCall::blocksFor().
template<typename Producer, typename Finish>
void launchExactSums(const GpuCall& call, const Producer& producer, const Finish& finish,
                     Index steps, Index stepsPerThread = 1, Index segments = 1)
{
    const auto kernel = exactSumKernel<Producer, Finish>;
    for (Index first = 0; first < segments; first += c_maxGridRows)
    {
        const dim3 blocks(blocksPerSegment<Producer>(call, kernel, steps, stepsPerThread, segments),
                          static_cast<unsigned>(std::min(segments - first, c_maxGridRows)));
        call.launch(kernel, blocks, producer, finish, first, scratchFor<Producer>(call, blocks));
    }
}

} // namespace gmx::prim::detail

#endif
