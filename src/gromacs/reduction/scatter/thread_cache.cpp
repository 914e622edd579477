#include "gromacs/reduction/scatter/thread_cache.h"

namespace gmx::prim::detail
{

ThreadScatterCache::~ThreadScatterCache()
{
    for (std::uint64_t word = 0; word < c_slots / 64; ++word)
    {
        for (std::uint64_t left = isUsed_[word]; left != 0; left &= left - 1)
        {
            passOn(slots_[64 * word + static_cast<unsigned>(__builtin_ctzll(left))]);
        }
    }
}

void ThreadScatterCache::claim(std::uint64_t group)
{
    const std::uint64_t slot = group % c_slots;
    const std::uint64_t bit = std::uint64_t{ 1 } << slot % 64;
    if ((isUsed_[slot / 64] & bit) != 0)
    {
        passOn(slots_[slot]);
    }
    isUsed_[slot / 64] |= bit;
    slots_[slot] = { group, {} };
}

void ThreadScatterCache::passOn(const Slot& slot) const
{
    for (int lane = 0; lane < c_cellsPerGroup; ++lane)
    {
        // The last group may reach past the cells, but only with zeros.
        if (const std::int64_t units[1] = { slot.units[lane] }; units[0] != 0)
        {
            cells_.add(static_cast<Index>(slot.group) * c_cellsPerGroup + lane, units);
        }
    }
}

} // namespace gmx::prim::detail
