/*! \internal \file
 * \brief The checked calls, as both back ends take them.
 */
#ifndef MDPRIM_SORTING_DETAIL_PLANS_H
#define MDPRIM_SORTING_DETAIL_PLANS_H

#include <cstdint>

#include "gromacs/gpu_utils/arrays/results.h"
#include "gromacs/gpu_utils/detail/faults.h"
#include "gromacs/sorting/detail/integer_list.h"

namespace gmx::prim::detail
{

template<typename Word>
inline constexpr Word c_topBitOf = Word{ 1 } << (8 * sizeof(Word) - 1);

/*! \brief Finds the sums of a scan that do not fit, although the scan adds unsigned words that
 * wrap.
 *
 * Up to the first such sum no offset has wrapped, so it is enough to check each addition alone.
 * That leaves the range if it carries, unless the count is negative, when it must carry.
 */
template<typename Word>
struct OverflowCheck
{
    //! The top bit for a signed type, and otherwise 0.
    Word countSign, offsetSign;

    //! Returns a word whose top bit says whether `offset + count` is out of range.
    MDPRIM_HOST_DEVICE Word operator()(Word offset, Word count) const
    {
        const Word before = offset ^ offsetSign;
        const Word carries = (before & count) | ((before | count) & ~(before + count));
        return carries ^ (count & countSign);
    }
};

struct ScanPlan
{
    IntegerList counts, offsets;
    Faults* faults;

    template<typename Word>
    MDPRIM_HOST_DEVICE OverflowCheck<Word> overflowCheck() const
    {
        return { counts.isSigned() ? c_topBitOf<Word> : 0,
                 offsets.isSigned() ? c_topBitOf<Word> : 0 };
    }
};

struct SortPlan
{
    //! There is at least one key, and fewer than 2^31. Starts that are not wanted have the size 0.
    IntegerList keys, order, starts;
    //! Added to a key, it gives a code in [0, lastCode] that sorts as an unsigned number.
    std::uint64_t bias, lastCode;
    Faults* faults;

    //! Returns the bits of the last code, at least one.
    int bits() const { return 64 - __builtin_clzll(lastCode | 1); }

    //! A key out of range sets \p isOutside, and gets the last code.
    template<typename Key>
    MDPRIM_HOST_DEVICE std::uint64_t codeOf(Key key, bool& isOutside) const
    {
        const std::uint64_t code = static_cast<std::uint64_t>(key) + bias;
        isOutside |= code > lastCode;
        return code > lastCode ? lastCode : code;
    }
};

struct SelectionPlan
{
    IntegerList flags, indices;
    Faults* faults;

    //! Ends a selection that has found \p selected flags.
    MDPRIM_HOST_DEVICE void writeCount(const Results& count, Index selected) const
    {
        if (selected > indices.size)
        {
            faults->raise(Fault::NoRoom, selected);
            selected = indices.size;
        }
        IntegerList{ count.data, 1, 1, count.type }.set(0, static_cast<std::uint64_t>(selected));
    }
};

void scanOnCpu(const ScanPlan& plan);
void scanOnGpu(const Stream& stream, const ScanPlan& plan);

void sortOnCpu(const SortPlan& plan);
void sortOnGpu(const Stream& stream, const SortPlan& plan);

void selectOnCpu(const SelectionPlan& plan, const Results& count);
void selectOnGpu(const Stream& stream, const SelectionPlan& plan, const Results& count);

} // namespace gmx::prim::detail

#endif
