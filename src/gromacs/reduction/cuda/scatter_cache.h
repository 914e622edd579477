/*! \internal \file
 * \brief Gathers a block's terms for a ScatterSum in shared memory.
 */
#ifndef MDPRIM_REDUCTION_CUDA_SCATTER_CACHE_H
#define MDPRIM_REDUCTION_CUDA_SCATTER_CACHE_H

#include <cstdint>

#include "gromacs/reduction/cuda/team.h"
#include "gromacs/reduction/fixed_point_cells.h"

namespace gmx::prim::detail
{

/*! \brief A direct-mapped cache of groups of cells, in which the first group to come keeps a slot.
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

    //! Returns false, and adds nothing, if another group has the slot.
    template<int N>
    __device__ __forceinline__ bool add(const FixedPointCells& cells, std::uint64_t group,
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

    __device__ void close(const FixedPointCells& cells)
    {
        const Team block = blockTeam();
        __syncthreads();
        // Neighbouring threads take neighbouring cells, whose atomic additions then travel
        // together.
        for (unsigned cell = block.rank; cell < c_slots * c_cellsPerGroup; cell += block.size)
        {
            const unsigned slot = cell / c_cellsPerGroup;
            const unsigned lane = cell % c_cellsPerGroup;
            const std::int64_t units[1] = { highs_[lane][slot] * (std::int64_t{ 1 } << 32)
                                            + lows_[lane][slot] };
            if (units[0] != 0)
            {
                cells.add(Index{ groups_[slot] } * c_cellsPerGroup + lane, units);
            }
        }
        __syncthreads();
    }

private:
    static constexpr unsigned c_slots = 1536;
    static constexpr unsigned c_free = ~0U;

    unsigned groups_[c_slots];
    unsigned lows_[c_cellsPerGroup][c_slots];
    int highs_[c_cellsPerGroup][c_slots];
};

} // namespace gmx::prim::detail

#endif
