/*! \internal \file
 * \brief The memory of a ScatterSum.
 *
 * A total is a quick word plus a wide one. An addition to a quick word is never looked at again, so
 * a GPU need not wait for it; whoever adds has made sure beforehand that the word cannot wrap. All
 * other terms go to the wide words, which take anything and are skipped while no term has.
 *
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_SCATTER_SCATTER_CELLS_H
#define MDPRIM_REDUCTION_SCATTER_SCATTER_CELLS_H

#include "gromacs/gpu_utils/detail/faults.h"
#include "gromacs/math/vec3.h"
#include "gromacs/reduction/scatter/fixed_point_cells.h"

namespace gmx::prim::detail
{

//! What has happened since the totals were zero.
struct ScatterMarks
{
    //! The kernels that have added to quick words.
    std::int64_t launches;
    std::int64_t usesWideWords;
    std::int64_t hasStrayTerm;
    std::int64_t unused; //!< Keeps the quick words in whole sectors.
};

//! A total as FixedPointCells holds it.
struct WideTotal
{
    std::int64_t low, excess;
};

MDPRIM_INLINE void setMark(std::int64_t* mark)
{
#ifdef __CUDA_ARCH__
    if (*mark == 0)
    {
        *mark = 1;
    }
#else
    if (__atomic_load_n(mark, __ATOMIC_RELAXED) == 0)
    {
        __atomic_store_n(mark, 1, __ATOMIC_RELAXED);
    }
#endif
}

struct ScatterCells
{
    //! A term's components travel together, up to this many.
    static constexpr int c_lanes = 4;

    FixedPointCells wide;
    //! Rows of `quickPitch`, which pads xyz to one sector of a GPU's memory.
    std::int64_t* quick;
    ScatterMarks* marks;
    Index items, components, quickPitch;
    //! A grid's rows are its items, and it has this many for each x.
    Index rowsPerPlane;
    double resolution;

    MDPRIM_INLINE bool holds(Index item, Index component, int count) const
    {
        return static_cast<std::uint64_t>(item) < static_cast<std::uint64_t>(items)
               && component >= 0 && component <= components - count;
    }

    //! Returns whether the cells exist, and marks that a term is on its way to their wide words, or
    //! astray.
    MDPRIM_INLINE bool admitsWide(Index item, Index component, int count) const
    {
        const bool exist = holds(item, component, count);
        setMark(exist ? &marks->usesWideWords : &marks->hasStrayTerm);
        return exist;
    }

    //! Adds any term atomically.
    MDPRIM_OUT_OF_LINE void addWide(Index item, Index component, double term) const
    {
        if (admitsWide(item, component, 1))
        {
            const Index cell = item * components + component;
            const std::int64_t units[1] = { wide.unitsOf(cell, term) };
            wide.add(cell, units);
        }
    }

    //! Adds any number of units atomically.
    MDPRIM_OUT_OF_LINE void addWideUnits(Index item, Index component, std::int64_t amount) const
    {
        if (admitsWide(item, component, 1))
        {
            const std::int64_t units[1] = { amount };
            wide.add(item * components + component, units);
        }
    }

    MDPRIM_INLINE WideTotal exactTotal(Index item, Index component) const
    {
        const std::int64_t units = quick[item * quickPitch + component];
        if (marks->usesWideWords == 0)
        {
            return { units, 0 };
        }
        const Index cell = item * components + component;
        const std::int64_t low = wide.lows[cell];
        const std::int64_t excess = wide.excesses[cell];
        const std::int64_t carry =
                sumWraps(low, units) ? (units < 0 ? -1 : 1) * (1 << FixedPointCells::c_flagBits)
                                     : 0;
        return { wrappingSum(low, units),
                 wrappingSum(excess, carry)
                         | (sumWraps(excess, carry) ? FixedPointCells::c_tooLargeFlag : 0) };
    }

    //! Returns a total, rounded once. One that is too large is NaN, and raises a fault unless \p
    //! faults is null.
    template<typename Real>
    MDPRIM_INLINE Real total(Index item, Index component, Faults* faults) const
    {
        const WideTotal exact = exactTotal(item, component);
        return MDPRIM_LIKELY(exact.excess == 0)
                       ? rounded<Real>(exact.low)
                       : roundLarge<Real>(exact, resolution, item * components + component, faults);
    }

    //! Returns a total as total() does, and sets it to zero. One thread of the pass calls
    //! takeMarks().
    template<typename Real>
    MDPRIM_INLINE Real take(Index item, Index component, Faults* faults) const
    {
        const Real value = total<Real>(item, component, faults);
        quick[item * quickPitch + component] = 0;
        if (marks->usesWideWords != 0)
        {
            wide.lows[item * components + component] =
                    wide.excesses[item * components + component] = 0;
        }
        return value;
    }

    //! Does take() for all of an item of three components.
    template<typename Real>
    MDPRIM_INLINE Vec3<Real> takeVector(Index item, Faults* faults) const
    {
        // Whole pairs take a GPU two loads that are in flight together, and two stores.
        struct alignas(16) Pair
        {
            std::int64_t first, second;
        };
        Pair* const row = reinterpret_cast<Pair*>(quick) + 2 * item;
        const Pair xy = row[0];
        const Pair z = row[1];
        if (!MDPRIM_LIKELY(marks->usesWideWords == 0))
        {
            return { take<Real>(item, 0, faults), take<Real>(item, 1, faults),
                     take<Real>(item, 2, faults) };
        }
        row[0] = {};
        row[1] = {};
        return { rounded<Real>(xy.first), rounded<Real>(xy.second), rounded<Real>(z.first) };
    }

    MDPRIM_INLINE void reportMarks(Faults* faults) const
    {
        if (marks->hasStrayTerm != 0)
        {
            faults->raise(Fault::StrayTerm);
        }
    }

    //! The mark of the wide words stays, since other threads are reading it.
    MDPRIM_INLINE void takeMarks(Faults* faults) const
    {
        reportMarks(faults);
        marks->launches = marks->hasStrayTerm = 0;
    }

private:
    template<typename Real>
    MDPRIM_INLINE Real rounded(std::int64_t units) const
    {
        return strict::multiply(static_cast<Real>(units), static_cast<Real>(resolution));
    }

    template<typename Real>
    static MDPRIM_OUT_OF_LINE Real roundLarge(WideTotal exact, double resolution, Index cell,
                                              Faults* faults)
    {
        const bool isTooLarge = (exact.excess & FixedPointCells::c_tooLargeFlag) != 0;
        if (isTooLarge && faults != nullptr)
        {
            faults->raise(Fault::ScatterTotal, cell);
        }
        const auto flag = [&](int word) { return exact.excess >> word & 1; };
        const Carry lows = splitCarry(exact.low);
        const std::int64_t words[] = { 0,
                                       flag(c_nanWord) | std::int64_t{ isTooLarge },
                                       flag(c_positiveInfinityWord),
                                       flag(c_negativeInfinityWord),
                                       lows.low,
                                       lows.high,
                                       exact.excess >> FixedPointCells::c_flagBits };
        return totalOf(words, c_firstDigitWord + 3, exponentOf(resolution))
                .template rounded<Real>();
    }
};

//! Throws std::length_error if \p cells have \p most quick words or more.
void requireQuickWordsFit(const ScatterCells& cells, Index most);

} // namespace gmx::prim::detail

#endif
