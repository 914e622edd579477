/*! \internal \file
 * \brief Gathers a thread's terms for a ScatterSum, so that few need an atomic operation.
 */
#ifndef MDPRIM_REDUCTION_CPU_SCATTER_CACHE_H
#define MDPRIM_REDUCTION_CPU_SCATTER_CACHE_H

#include <cstdint>

#include "gromacs/reduction/fixed_point_cells.h"

namespace gmx::prim::detail
{

//! A direct-mapped cache of groups of cells. The destructor passes on what is left in it.
class ThreadScatterCache
{
public:
    explicit ThreadScatterCache(const FixedPointCells& cells) : cells_(cells) {}
    ThreadScatterCache(const ThreadScatterCache&) = delete;
    ThreadScatterCache& operator=(const ThreadScatterCache&) = delete;
    ~ThreadScatterCache();

    template<int N>
    bool add(const FixedPointCells& cells, std::uint64_t group, int firstLane,
             const std::int64_t (&units)[N])
    {
        const std::uint64_t slot = group % c_slots;
        if (!MDPRIM_LIKELY((isUsed_[slot / 64] >> slot % 64 & 1U) != 0
                           && slots_[slot].group == group))
        {
            claim(group);
        }
        for (int i = 0; i < N; ++i)
        {
            std::int64_t& total = slots_[slot].units[firstLane + i];
            if (!MDPRIM_LIKELY(!__builtin_add_overflow(total, units[i], &total)))
            {
                FixedPointCells::carry(cells.excesses + group * c_cellsPerGroup + firstLane + i,
                                       units[i] < 0 ? -1 : 1);
            }
        }
        return true;
    }

private:
    static constexpr std::uint64_t c_slots = 4096;

    struct Slot
    {
        std::uint64_t group;
        std::int64_t units[c_cellsPerGroup];
    };

    void claim(std::uint64_t group);
    void passOn(const Slot& slot) const;

    FixedPointCells cells_;
    std::uint64_t isUsed_[c_slots / 64] = {};
    alignas(sizeof(Slot)) Slot slots_[c_slots];
};

} // namespace gmx::prim::detail

#endif
