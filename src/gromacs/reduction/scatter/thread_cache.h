/*! \internal \file
 * \brief Gathers a thread's terms for a ScatterSum, so that few need an atomic operation.
 */
#ifndef MDPRIM_REDUCTION_SCATTER_THREAD_CACHE_H
#define MDPRIM_REDUCTION_SCATTER_THREAD_CACHE_H

#include <cstdint>

#include "gromacs/reduction/scatter/fixed_point_cells.h"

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

    //! Returns false, and adds nothing, if a term is not below 2^50 units. Needs the default float
    //! mode.
    template<typename T, int N>
    __attribute__((always_inline)) bool add(std::uint64_t group, int firstLane, const T (&terms)[N])
    {
        // Adding a number whose last place is 1 rounds the term, and leaves the integer in its
        // bits.
        constexpr double c_anchor = 0x1.8p52;
        constexpr std::uint64_t c_limit = std::uint64_t{ 1 } << 50;
        std::uint64_t units[N];
        std::uint64_t shifted = 0;
        for (int i = 0; i < N; ++i)
        {
            const double scaled =
                    strict::multiply(strict::convert<double>(terms[i]), cells_.unitsPerOne);
            units[i] = bitsOf(strict::add(scaled, c_anchor)) - bitCast<std::uint64_t>(c_anchor);
            shifted |= units[i] + c_limit;
        }
        if (!MDPRIM_LIKELY(shifted < 2 * c_limit))
        {
            return false;
        }
        const std::uint64_t slot = group % c_slots;
        if (!MDPRIM_LIKELY((isUsed_[slot / 64] >> slot % 64 & 1U) != 0
                           && slots_[slot].group == group))
        {
            claim(group);
        }
        for (int i = 0; i < N; ++i)
        {
            std::int64_t& total = slots_[slot].units[firstLane + i];
            const auto amount = static_cast<std::int64_t>(units[i]);
            if (!MDPRIM_LIKELY(!__builtin_add_overflow(total, amount, &total)))
            {
                FixedPointCells::carry(cells_.excesses + group * c_cellsPerGroup + firstLane + i,
                                       amount < 0 ? -1 : 1);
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
