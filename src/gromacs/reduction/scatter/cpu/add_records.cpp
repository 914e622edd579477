#include <algorithm>
#include <cstring>

#include "gromacs/reduction/scatter/thread_totals.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gromacs/reduction/scatter/cpu/add_records.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gmx::prim::detail::HWY_NAMESPACE
{
namespace
{

namespace hn = hwy::HWY_NAMESPACE;

//! Adding a number whose last place is 1 rounds a term, and leaves the integer in its bits.
constexpr double c_anchor = 0x1.8p52;
constexpr double c_largestUnits = 0x1p50;
//! Loops that read all records go on to a multiple of this, where they meet only zeros.
constexpr int c_granule = 16;
constexpr int c_lanes = ScatterCells::c_lanes;

using Doubles = hn::CappedTag<double, 8>;
using Units = hn::RebindToUnsigned<Doubles>;
//! Holds one record's components, or a part of them.
using RecordUnits = hn::CappedTag<std::uint64_t, c_lanes>;

template<typename T>
class RecordAdder
{
public:
    RecordAdder(ThreadTotals& totals, TermRecords<T>& records) :
        totals_(totals), records_(records), cells_(totals.cells()), pages_(totals.pages())
    {}

    HWY_INLINE void add(const RecordRun* runs, int runCount)
    {
        const auto count =
                static_cast<int>(runs[runCount - 1].end + c_granule - 1) / c_granule * c_granule;
        std::uint32_t lastPlace = 0;
        std::uint64_t anyItem = 0;
        for (int i = 0; i < count; ++i)
        {
            lastPlace = std::max(lastPlace, records_.placeAt(i));
        }
        for (int i = 0; i < count; ++i)
        {
            anyItem |= records_.itemAt(i);
        }
        const bool fitFromFirst =
                lastPlace <= c_countMask && cells_.holds(0, 0, static_cast<int>(lastPlace));
        const int lanes = fitFromFirst ? static_cast<int>(lastPlace) : c_lanes;
        double largest = largestTerm(count, lanes) * cells_.wide.unitsPerOne;
        if (HWY_UNLIKELY(!(largest < c_largestUnits)))
        {
            forEachRun(runs, runCount, [&](Index base, Index first, Index end) HWY_ATTR
                       { takeLarge(base, first, end); });
            largest = c_largestUnits;
        }
        totals_.reserve(count * (largest + 1));

        if (fitFromFirst && anyItem == 0)
        {
            forEachRun(runs, runCount, [&](Index base, Index first, Index end) HWY_ATTR
                       { addOwn(base, first, end, lanes); });
        }
        else
        {
            HWY_ALIGN std::uint64_t units[TermRecords<T>::c_length * c_lanes];
            roundRecords(count, units);
            forEachRun(runs, runCount,
                       [&](Index base, Index first, Index end) HWY_ATTR
                       {
                           fitFromFirst ? addEach<true>(base, first, end, units)
                                        : addEach<false>(base, first, end, units);
                       });
            std::memset(records_.items, 0, count * sizeof(records_.items[0]));
        }
        for (int lane = 0; lane < lanes; ++lane)
        {
            std::memset(records_.terms[lane], 0, count * sizeof(T));
        }
        std::memset(records_.places, 0, count * sizeof(records_.places[0]));
    }

private:
    static constexpr std::uint32_t c_countMask = (1U << TermRecords<T>::c_countBits) - 1;

    template<typename Visit>
    static HWY_INLINE void forEachRun(const RecordRun* runs, int runCount, const Visit& visit)
    {
        Index first = 0;
        for (const RecordRun* run = runs; run != runs + runCount; first = run++->end)
        {
            visit(run->base, first, run->end);
        }
    }

    //! Returns the largest magnitude, or NaN if there is one.
    HWY_INLINE double largestTerm(int count, int lanes) const
    {
        using Key = std::make_signed_t<Bits<T>>;
        Key largest = 0;
        for (int lane = 0; lane < lanes; ++lane)
        {
            for (int i = 0; i < count; ++i)
            {
                largest = std::max<Key>(largest, static_cast<Key>(records_.terms[lane][i])
                                                         & std::numeric_limits<Key>::max());
            }
        }
        return fromBits<T>(static_cast<Bits<T>>(largest));
    }

    Index itemOf(Index record, Index base) const
    {
        return static_cast<Index>(records_.itemAt(record) + static_cast<std::uint64_t>(base));
    }
    Index componentOf(Index record) const
    {
        return records_.placeAt(record) >> TermRecords<T>::c_countBits;
    }
    int countOf(Index record) const
    {
        return static_cast<int>(records_.placeAt(record) & c_countMask);
    }

    //! Moves the terms that are too large for an anchor, or not finite, to the wide words.
    void takeLarge(Index base, Index first, Index end) const
    {
        for (Index record = first; record < end; ++record)
        {
            const bool exists =
                    cells_.holds(itemOf(record, base), componentOf(record), countOf(record));
            for (int c = 0; c < countOf(record); ++c)
            {
                const auto term = fromBits<T>(static_cast<Bits<T>>(records_.terms[c][record]));
                if (!(std::abs(term * cells_.wide.unitsPerOne) < c_largestUnits))
                {
                    totals_.cells().addWide(exists ? itemOf(record, base) : -1,
                                            componentOf(record) + c, term);
                    records_.terms[c][record] = {};
                }
            }
        }
        // The next loads see the terms as another type.
        asm volatile("" : : : "memory");
    }

    //! Returns one component of a vector of records, in units.
    HWY_INLINE hn::Vec<Units> unitsAt(int lane, Index record) const
    {
        const Doubles doubles;
        const T* const first = reinterpret_cast<const T*>(records_.terms[lane] + record);
        hn::Vec<Doubles> terms;
        if constexpr (std::is_same_v<T, float>)
        {
            terms = hn::PromoteTo(doubles, hn::LoadU(hn::Rebind<float, Doubles>(), first));
        }
        else
        {
            terms = hn::LoadU(doubles, first);
        }
        const auto anchor = hn::Set(doubles, c_anchor);
        return hn::Sub(
                hn::BitCast(Units(),
                            hn::MulAdd(terms, hn::Set(doubles, cells_.wide.unitsPerOne), anchor)),
                hn::BitCast(Units(), anchor));
    }

    HWY_INLINE std::uint64_t* wordAt(Index word)
    {
        const Index page = word >> ThreadTotals::c_pageShift;
        const Index slot = page & pages_.mask;
        if (HWY_UNLIKELY(pages_.tags[slot] != page))
        {
            totals_.load(page);
        }
        return reinterpret_cast<std::uint64_t*>(pages_.words + slot * ThreadTotals::c_pagePitch
                                                + (word & (ThreadTotals::c_pageWords - 1)));
    }

    HWY_INLINE void addOwn(Index base, Index first, Index end, int lanes)
    {
        const Units tag;
        const auto step = static_cast<Index>(hn::Lanes(tag));
        std::uint64_t* const words = wordAt(base * cells_.quickPitch);
        const Index whole = first + (end - first) / step * step;
        const auto isInRun = hn::FirstN(tag, static_cast<std::size_t>(end - whole));
        auto x = hn::IfThenElseZero(isInRun, unitsAt(0, whole));
        auto y = hn::IfThenElseZero(isInRun, unitsAt(1, whole));
        auto z = hn::IfThenElseZero(isInRun, unitsAt(2, whole));
        auto w = hn::IfThenElseZero(isInRun, unitsAt(3, whole));
        for (Index record = first; record < whole; record += step)
        {
            x = hn::Add(x, unitsAt(0, record));
            y = hn::Add(y, unitsAt(1, record));
            z = hn::Add(z, unitsAt(2, record));
            w = lanes > 3 ? hn::Add(w, unitsAt(3, record)) : w;
        }
        words[0] += hn::GetLane(hn::SumOfLanes(tag, x));
        words[1] += hn::GetLane(hn::SumOfLanes(tag, y));
        words[2] += hn::GetLane(hn::SumOfLanes(tag, z));
        words[3] += lanes > 3 ? hn::GetLane(hn::SumOfLanes(tag, w)) : 0;
    }

    //! Writes the units of each record side by side.
    HWY_INLINE void roundRecords(int count, std::uint64_t* units) const
    {
        for (Index record = 0; record < count; record += static_cast<Index>(hn::Lanes(Units())))
        {
            hn::StoreInterleaved4(unitsAt(0, record), unitsAt(1, record), unitsAt(2, record),
                                  unitsAt(3, record), Units(), units + c_lanes * record);
        }
    }

    template<bool FitFromFirst>
    HWY_INLINE void addEach(Index base, Index first, Index end, const std::uint64_t* units)
    {
        const RecordUnits tag;
        for (Index record = first; record < end; ++record)
        {
            const Index item = itemOf(record, base);
            const Index component = FitFromFirst ? 0 : componentOf(record);
            if (HWY_UNLIKELY(FitFromFirst ? static_cast<std::uint64_t>(item)
                                                    >= static_cast<std::uint64_t>(cells_.items)
                                          : !cells_.holds(item, component, countOf(record))))
            {
                if (countOf(record) > 0)
                {
                    setMark(&cells_.marks->hasStrayTerm);
                }
                continue;
            }
            std::uint64_t* const words = wordAt(item * cells_.quickPitch + component);
            for (std::size_t lane = 0; lane < c_lanes; lane += hn::Lanes(tag))
            {
                hn::StoreU(hn::Add(hn::LoadU(tag, words + lane),
                                   hn::Load(tag, units + c_lanes * record + lane)),
                           tag, words + lane);
            }
        }
    }

    ThreadTotals& totals_;
    TermRecords<T>& records_;
    const ScatterCells cells_;
    const ThreadTotals::Pages pages_;
};

void addFloatRecords(ThreadTotals& totals, TermRecords<float>& records, const RecordRun* runs,
                     int runCount)
{
    RecordAdder<float>(totals, records).add(runs, runCount);
}

void addDoubleRecords(ThreadTotals& totals, TermRecords<double>& records, const RecordRun* runs,
                      int runCount)
{
    RecordAdder<double>(totals, records).add(runs, runCount);
}

} // namespace
} // namespace gmx::prim::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gmx::prim::detail
{

HWY_EXPORT(addFloatRecords);
HWY_EXPORT(addDoubleRecords);

void ThreadRecords::addRuns(unsigned usedSlots, int runCount)
{
    auto& totals = static_cast<ThreadTotals&>(*this);
    for (int slot = 0; slot < c_slots && runCount > 0; ++slot)
    {
        if ((usedSlots & bitOf<float>(slot)) != 0)
        {
            HWY_DYNAMIC_DISPATCH(addFloatRecords)(totals, floats[slot], runs, runCount);
        }
        if ((usedSlots & bitOf<double>(slot)) != 0)
        {
            HWY_DYNAMIC_DISPATCH(addDoubleRecords)(totals, doubles[slot], runs, runCount);
        }
    }
}

void ThreadRecords::addFurther(TermRecords<float>& records, int count)
{
    const RecordRun run = { 0, count };
    HWY_DYNAMIC_DISPATCH(addFloatRecords)(static_cast<ThreadTotals&>(*this), records, &run, 1);
}

void ThreadRecords::addFurther(TermRecords<double>& records, int count)
{
    const RecordRun run = { 0, count };
    HWY_DYNAMIC_DISPATCH(addDoubleRecords)(static_cast<ThreadTotals&>(*this), records, &run, 1);
}

} // namespace gmx::prim::detail
#endif
