/*! \internal \file
 * \brief Gathers a block's terms for a ScatterSum in shared memory.
 */
#ifndef MDPRIM_REDUCTION_SCATTER_BLOCK_CACHE_H
#define MDPRIM_REDUCTION_SCATTER_BLOCK_CACHE_H

#include <cstdint>

#include "gromacs/gpu_utils/cuda/team.h"
#include "gromacs/reduction/scatter/scatter_cells.h"

namespace gmx::prim::detail
{

//! A cache keeps this many neighbouring cells under one key: an atom's force.
constexpr int c_cellsPerGroup = 3;

/*! \brief Adds to the cells from \p first, unless that is negative. The whole warp calls it.
 *
 * Global atomics cost by the 32-byte sector. A whole warp therefore deals its groups out so that
 * neighbouring lanes add to neighbouring cells in one instruction.
 */
template<int N>
__device__ __forceinline__ void addFromWarp(const FixedPointCells& cells, Index first,
                                            const std::int64_t (&units)[N])
{
    if (!__any_sync(c_allLanes, first >= 0))
    {
        return;
    }
    if constexpr (N == 3)
    {
        // In round r this lane adds number 32 r + lane of the warp's 96.
        const unsigned lane = blockTeam().rank % c_warpLanes;
        std::int64_t taken[N];
#pragma unroll
        for (unsigned i = 0; i < N; ++i)
        {
            taken[i] = __shfl_sync(c_allLanes, units[i],
                                   ((lane + N - i) % N * c_warpLanes + lane) / N);
        }
        Index targets[N];
        std::int64_t amounts[N];
#pragma unroll
        for (unsigned round = 0; round < N; ++round)
        {
            const unsigned number = round * c_warpLanes + lane;
            const Index group = __shfl_sync(c_allLanes, first, number / N);
            targets[round] = group < 0 ? -1 : group + number % N;
            amounts[round] = number % N == 0 ? taken[0] : (number % N == 1 ? taken[1] : taken[2]);
        }
        cells.addAt(targets, amounts);
    }
    else if (first >= 0)
    {
        cells.add(first, units);
    }
    __syncwarp(); // Lanes are not otherwise waited for after an atomic operation.
}

/*! \brief A direct-mapped cache of groups of cells, in which the first to come keeps a slot.
 *
 * A cell is two 32-bit words, because shared memory has no native 64-bit addition.
 */
class BlockScatterCache
{
public:
    __device__ void open()
    {
        const Team block = blockTeam();
        for (unsigned slot = block.rank; slot < c_slots; slot += block.size)
        {
            groups_[slot] = c_free;
            for (int lane = 0; lane < c_cellsPerGroup; ++lane)
            {
                lows_[lane][slot] = 0;
                highs_[lane][slot] = 0;
            }
        }
        __syncthreads();
    }

    //! Adds to the cells from \p first, which are of \p item. Returns whether it has, or leaves in
    //! \p units what it has not.
    template<int N>
    __device__ __forceinline__ bool add(const ScatterCells& cells, Index item, Index first,
                                        std::int64_t (&units)[N])
    {
        if constexpr (N == c_cellsPerGroup)
        {
            if (MDPRIM_LIKELY(cells.components == N))
            {
                return addToGroup(cells.wide, static_cast<std::uint64_t>(item), 0, units);
            }
        }
        bool isAll = true;
        for (int i = 0; i < N; ++i)
        {
            const auto cell = static_cast<std::uint64_t>(first + i);
            const std::int64_t one[1] = { units[i] };
            const bool isCached = addToGroup(cells.wide, cell / c_cellsPerGroup,
                                             static_cast<int>(cell % c_cellsPerGroup), one);
            units[i] = isCached ? 0 : units[i];
            isAll = isAll && isCached;
        }
        return isAll;
    }

    __device__ void close(const FixedPointCells& cells)
    {
        const Team block = blockTeam();
        __syncthreads();
        // Neighbouring threads take neighbouring cells, whose atomic additions then travel
        // together.
        constexpr unsigned c_cells = c_slots * c_cellsPerGroup;
        constexpr int c_atOnce = 6;
        for (unsigned first = 0; first < c_cells; first += c_atOnce * block.size)
        {
            Index targets[c_atOnce];
            std::int64_t units[c_atOnce];
#pragma unroll
            for (int i = 0; i < c_atOnce; ++i)
            {
                const unsigned cell = first + i * block.size + block.rank;
                const unsigned slot = min(cell / c_cellsPerGroup, c_slots - 1);
                const unsigned lane = cell % c_cellsPerGroup;
                units[i] = highs_[lane][slot] * (std::int64_t{ 1 } << 32) + lows_[lane][slot];
                targets[i] = cell < c_cells && units[i] != 0
                                     ? Index{ groups_[slot] } * c_cellsPerGroup + lane
                                     : -1;
            }
            cells.addAt(targets, units);
            __syncwarp();
        }
        __syncthreads();
    }

private:
    //! Returns false, and adds nothing, if another group has the slot.
    template<int N>
    __device__ __forceinline__ bool addToGroup(const FixedPointCells& cells, std::uint64_t group,
                                               int firstLane, const std::int64_t (&units)[N])
    {
        __builtin_assume(__isShared(this));
        if (group >= c_free)
        {
            return false;
        }
        const auto key = static_cast<unsigned>(group);
        const unsigned slot = key % c_slots;
        const unsigned owner = ::atomicCAS(&groups_[slot], c_free, key);
        if (owner != key && owner != c_free)
        {
            return false;
        }
        int highs[N];
#pragma unroll
        for (int i = 0; i < N; ++i)
        {
            const std::int64_t withLow =
                    units[i]
                    + ::atomicAdd(&lows_[firstLane + i][slot], static_cast<unsigned>(units[i]));
            highs[i] = static_cast<int>(withLow >> 32);
        }
#pragma unroll
        for (int i = 0; i < N; ++i)
        {
            if (!MDPRIM_LIKELY(
                        !sumWraps(::atomicAdd(&highs_[firstLane + i][slot], highs[i]), highs[i])))
            {
                FixedPointCells::carry(cells.excesses + group * c_cellsPerGroup + firstLane + i,
                                       highs[i] < 0 ? -1 : 1);
            }
        }
        return true;
    }

    static constexpr unsigned c_slots = 1536;
    static constexpr unsigned c_free = ~0U;

    unsigned groups_[c_slots];
    unsigned lows_[c_cellsPerGroup][c_slots];
    int highs_[c_cellsPerGroup][c_slots];
};

} // namespace gmx::prim::detail

#endif
