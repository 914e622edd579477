/*! \internal \file
 * \brief Gives each warp of a grid the sum of all warps before it, within one launch.
 *
 * This is Merrill and Garland's decoupled look-back. The last block leaves the tiles' states zero,
 * so no launch has to clear them first. A block waits only for blocks with lower indices, which the
 * GPU starts no later.
 */
#ifndef MDPRIM_SORTING_CUDA_TILE_SUMS_CUH
#define MDPRIM_SORTING_CUDA_TILE_SUMS_CUH

#include <cstdint>

#include <cuda/atomic>

#include "gromacs/gpu_utils/cuda/gpu_call.h"
#include "gromacs/sorting/cuda/warp.cuh"

namespace gmx::prim::detail
{

//! A tile is what one block of c_blockThreads scans. Sums are unsigned, and wrap.
template<typename Word>
class TileSums
{
public:
    TileSums(const GpuCall& call, Index tiles)
    {
        const auto bytes = static_cast<std::size_t>(tiles) * c_halves * sizeof(std::uint64_t);
        if (bytes > sizeof(GridScratch::words))
        {
            states_ = static_cast<std::uint64_t*>(call.temporary(bytes));
            check(cudaMemsetAsync(states_, 0, bytes, call.stream().native()), "starting a scan");
        }
        else if (tiles > 1)
        {
            states_ = reinterpret_cast<std::uint64_t*>(call.scratch(tiles * c_halves)->words);
            mustClear_ = true;
        }
    }

    //! All threads call this once, with the sum of their warp.
    __device__ Word sumBeforeWarp(Word warpSum) const
    {
        __shared__ Word s_warpSums[c_warps];
        const unsigned warp = threadIdx.x / c_warpLanes;
        if (laneIndex() == 0)
        {
            s_warpSums[warp] = warpSum;
        }
        __syncthreads();
        Word withinTile = 0;
        Word tileSum = 0;
#pragma unroll
        for (unsigned other = 0; other < c_warps; ++other)
        {
            withinTile = other == warp ? tileSum : withinTile;
            tileSum += s_warpSums[other];
        }
        if (blockIdx.x == 0)
        {
            publish(Known::SumSoFar, tileSum);
            return withinTile;
        }
        publish(Known::OwnSum, tileSum);
        const Word beforeTile = lookBack();
        publish(Known::SumSoFar, beforeTile + tileSum);
        return beforeTile + withinTile;
    }

    //! All threads call this at the kernel's end.
    __device__ void clear() const
    {
        if (!mustClear_ || blockIdx.x != gridDim.x - 1)
        {
            return;
        }
        // A block that knows its sum so far reads no more states.
        const unsigned words = blockIdx.x * c_halves;
        bool areAllDone = false;
        while (!areAllDone)
        {
            areAllDone = true;
#pragma unroll 8
            for (unsigned i = threadIdx.x; i < words; i += c_blockThreads)
            {
                areAllDone &= knownIn(word(i).load(cuda::memory_order_relaxed)) == Known::SumSoFar;
            }
        }
        __syncthreads();
        for (unsigned i = threadIdx.x; i < words; i += c_blockThreads)
        {
            word(i).store(0, cuda::memory_order_relaxed);
        }
    }

private:
    static constexpr unsigned c_warps = c_blockThreads / c_warpLanes;
    //! Each 32 bits of a sum share a word with what they are, so that no fence is needed.
    static constexpr unsigned c_halves = sizeof(Word) / 4;

    enum class Known : unsigned
    {
        Nothing,
        OwnSum,
        SumSoFar
    };

    struct State
    {
        Known known;
        Word sum;
    };

    __device__ static Known knownIn(std::uint64_t bits) { return static_cast<Known>(bits >> 32); }

    __device__ cuda::atomic_ref<std::uint64_t, cuda::thread_scope_device> word(Index i) const
    {
        return cuda::atomic_ref<std::uint64_t, cuda::thread_scope_device>(states_[i]);
    }

    __device__ void publish(Known known, Word sum) const
    {
        if (threadIdx.x < c_halves && blockIdx.x != gridDim.x - 1)
        {
            const auto half = static_cast<std::uint32_t>(std::uint64_t{ sum } >> 32 * threadIdx.x);
            word(Index{ blockIdx.x } * c_halves + threadIdx.x)
                    .store(static_cast<std::uint64_t>(known) << 32 | half,
                           cuda::memory_order_relaxed);
        }
    }

    __device__ State await(Index tile) const
    {
        while (true)
        {
            const std::uint64_t low = word(tile * c_halves).load(cuda::memory_order_relaxed);
            const std::uint64_t high =
                    c_halves == 1 ? low
                                  : word(tile * c_halves + 1).load(cuda::memory_order_relaxed);
            if (knownIn(low) != Known::Nothing && knownIn(low) == knownIn(high))
            {
                return { knownIn(low), static_cast<Word>(high << 32 | (low & 0xffffffff)) };
            }
        }
    }

    //! Returns the sum of the earlier tiles. Each thread reads one, the nearest first.
    __device__ Word lookBack() const
    {
        __shared__ State s_windows[c_warps];
        Word sum = 0;
        for (Index tile = Index{ blockIdx.x } - 1 - threadIdx.x;; tile -= c_blockThreads)
        {
            const State state = tile >= 0 ? await(tile) : State{ Known::SumSoFar, 0 };
            const unsigned ends = __ballot_sync(c_allLanes, state.known == Known::SumSoFar);
            const Word window = plainWarpSum((ends & earlierLanes()) == 0 ? state.sum : 0);
            if (laneIndex() == 0)
            {
                s_windows[threadIdx.x / c_warpLanes] = { ends != 0 ? Known::SumSoFar
                                                                   : Known::OwnSum,
                                                         window };
            }
            __syncthreads();
            for (const State& earlier : s_windows)
            {
                sum += earlier.sum;
                if (earlier.known == Known::SumSoFar)
                {
                    return sum;
                }
            }
            __syncthreads();
        }
    }

    std::uint64_t* states_ = nullptr;
    bool mustClear_ = false;
};

} // namespace gmx::prim::detail

#endif
