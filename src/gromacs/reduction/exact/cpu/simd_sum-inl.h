/*! \internal \file
 * \brief Adds terms to exact sums with SIMD. Every exact sum on the CPU ends here.
 *
 * Each term is cut at fixed binary places, 52 apart, by adding an anchor whose last place is the
 * cut: the bits of that sum are an integer, and integers add exactly. The places are a guess, which
 * the same pass checks, so memory is read once and at an even pace. A block that does not fit is
 * measured, and cut again. Terms that need many cuts go to binned_sum-inl.h.
 *
 * Highway includes this once for each SIMD level. The thread must be in the default float mode.
 */
#if defined(MDPRIM_REDUCTION_EXACT_CPU_SIMD_SUM_INL_H) == defined(HWY_TARGET_TOGGLE)
#    ifdef MDPRIM_REDUCTION_EXACT_CPU_SIMD_SUM_INL_H
#        undef MDPRIM_REDUCTION_EXACT_CPU_SIMD_SUM_INL_H
#    else
#        define MDPRIM_REDUCTION_EXACT_CPU_SIMD_SUM_INL_H
#    endif

#    include <algorithm>
#    include <cstdint>
#    include <numeric>
#    include <type_traits>

#    include "gromacs/reduction/exact/cpu/binned_sum-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gmx::prim::detail::HWY_NAMESPACE
{
//! So many integers of 51 bits cannot overflow.
constexpr int c_termsPerSum = 2048;
constexpr int c_bitsPerCut = 52;
constexpr int c_cutsPerPass = 3;
//! With more cuts than two passes make, bins are faster.
constexpr int c_mostCuts = 2 * c_cutsPerPass;
//! Fewer terms than this are added one by one sooner than bins are cleared and emptied.
constexpr int c_termsWorthBins = 128;
//! A first guess at the cuts comes from this many terms.
constexpr int c_sampledTerms = 32;
//! A plan with more cuts than usual lasts this many blocks, or one stray term would slow them all.
constexpr int c_blocksPerWidePlan = 32;

//! For each lane, the units of one cut that its terms had.
using LaneUnits = std::int64_t[c_maxLanes];

//! Returns the exponent of the cut \p cuts after the one at \p exponent.
constexpr int laterCut(int exponent, int cuts)
{
    return std::max(exponent - cuts * c_bitsPerCut, c_lowestExponentOf<double>);
}

struct Fit
{
    bool atTop, atBottom;
};

//! Makes one to three cuts from 2^exponent down. What is left goes to \p rest if \p KeepsRest.
template<int Cuts, bool KeepsRest, typename Source>
HWY_NOINLINE HWY_FLATTEN Fit cutOnce(Source& shared, const VectorBlock block, int exponent,
                                     LaneUnits* units, double* rest)
{
    const Integers integers;
    const auto anchorOf = [&](int cut) HWY_ATTR
    { return hn::Set(Doubles(), 1.5 * powerOfTwo<double>(laterCut(exponent, cut) + 52)); };
    const Terms firstAnchor = anchorOf(0), secondAnchor = anchorOf(1), thirdAnchor = anchorOf(2);
    auto firstTotal = hn::Zero(integers), secondTotal = firstTotal, thirdTotal = firstTotal;
    // The bits in which the first sums differ from their anchor, and the last parts from the terms.
    Terms above = hn::Zero(Doubles()), below = above;

    // Terms that have errors end a cut before those do.
    constexpr int c_roundedCuts = Source::c_hasErrors && !KeepsRest ? Cuts - 1 : Cuts;
    const auto add = [&](Terms terms, auto isError) HWY_ATTR
    {
        constexpr int c_first = decltype(isError)::value ? 1 : 0;
        constexpr int c_end = decltype(isError)::value ? Cuts : c_roundedCuts;
        const auto take = [&](int cut, Terms anchor, hn::Vec<Integers>& total) HWY_ATTR
        {
            if (cut >= c_first && cut < c_end)
            {
                const Terms anchored = hn::Add(terms, anchor);
                const Terms part = hn::Sub(anchored, anchor);
                total = hn::Add(total, hn::BitCast(integers, anchored));
                above = cut == 0 ? hn::Or(above, hn::Xor(anchored, anchor)) : above;
                below = cut == c_end - 1 && !KeepsRest ? hn::Or(below, hn::Xor(part, terms))
                                                       : below;
                terms = hn::Sub(terms, part);
            }
        };
        take(0, firstAnchor, firstTotal);
        take(1, secondAnchor, secondTotal);
        take(2, thirdAnchor, thirdTotal);
        if constexpr (KeepsRest)
        {
            hn::Store(terms, Doubles(), rest);
            rest += hn::Lanes(Doubles());
        }
    };
    Source source = shared;
    const Index end = block.first + block.vectors * block.step;
    Index ahead = block.ahead;
    for (Index position = block.first; position < end; position += block.step)
    {
        if (block.order != Prefetch::None)
        {
            source.prefetch(block.order, ahead);
            ahead += hn::Lanes(Doubles());
        }
        source.load(position, add);
    }
    shared = source;

    const auto store = [&](int cut, Terms anchor, hn::Vec<Integers> total) HWY_ATTR
    {
        if (cut < Cuts)
        {
            const int kinds = (cut < c_roundedCuts ? 1 : 0) + (Source::c_hasErrors && cut > 0);
            const std::uint64_t anchors =
                    bitsOf(hn::GetLane(anchor)) * (block.vectors * Source::c_termsPerLoad * kinds);
            hn::StoreU(hn::Sub(total, hn::Set(integers, anchors)), integers,
                       reinterpret_cast<std::uint64_t*>(units[cut]));
        }
    };
    store(0, firstAnchor, firstTotal);
    store(1, secondAnchor, secondTotal);
    store(2, thirdAnchor, thirdTotal);
    const auto isZero = [&](hn::Vec<Integers> bits) HWY_ATTR
    { return hn::AllTrue(integers, hn::Eq(bits, hn::Zero(integers))); };
    // A part and its term may differ in the sign of a zero.
    return { isZero(hn::ShiftRight<52>(hn::BitCast(integers, above))),
             isZero(hn::ShiftLeft<1>(hn::BitCast(integers, below))) };
}

//! Ordinary data, with exponents spread over some 25 binades, needs this many cuts.
template<typename Source>
constexpr int c_usualCuts = (Source::c_digits + 25) / c_bitsPerCut + 1;

//! Makes the last one to three cuts, and at least \p Least.
template<int Least, typename Source>
HWY_INLINE Fit cutToEnd(Source& source, const VectorBlock& block, int exponent, int cuts,
                        LaneUnits* units)
{
    if constexpr (Least < c_cutsPerPass)
    {
        if (cuts > Least)
        {
            return cutToEnd<Least + 1>(source, block, exponent, cuts, units);
        }
    }
    return cutOnce<Least, false>(source, block, exponent, units, nullptr);
}

//! Makes more cuts than one pass can. Returns whether the terms fit.
template<typename Source>
HWY_NOINLINE bool cutTwice(Source& source, const VectorBlock& block, const CutPlan& plan,
                           LaneUnits* units)
{
    HWY_ALIGN double rest[Source::c_termsPerLoad * c_termsPerSum];
    if (!cutOnce<c_cutsPerPass, true>(source, block, plan.exponent, units, rest).atTop)
    {
        return false;
    }
    Values<double> rests = { {}, rest };
    const VectorBlock all = { 0, static_cast<Index>(hn::Lanes(Doubles())),
                              block.vectors * Source::c_termsPerLoad * (1 + Source::c_hasErrors) };
    return cutToEnd<1>(rests, all, laterCut(plan.exponent, c_cutsPerPass),
                       plan.cuts - c_cutsPerPass, units + c_cutsPerPass)
            .atBottom;
}

//! Returns whether \p plan has cuts, and the terms fit them.
template<typename Source>
HWY_INLINE bool cutAsPlanned(Source& source, const VectorBlock& block, const CutPlan& plan,
                             LaneUnits* units)
{
    if (plan.cuts <= 0 || plan.cuts > c_cutsPerPass)
    {
        return plan.cuts > 0 && cutTwice(source, block, plan, units) && !source.hasUnderflow;
    }
    const Fit fit = cutToEnd<c_usualCuts<Source>>(source, block, plan.exponent, plan.cuts, units);
    return fit.atTop && fit.atBottom && !source.hasUnderflow;
}

//! Returns cuts that hold the terms of \p block with some room at both ends, or asks for bins.
template<typename Source>
HWY_NOINLINE HWY_FLATTEN CutPlan measure(Source source, const VectorBlock block)
{
    // The exponent is in the upper 32 bits, and every SIMD level compares those quickly.
    const Integers bits;
    const hn::Repartition<
            std::conditional_t<HWY_TARGET == HWY_SCALAR, std::uint64_t, std::uint32_t>, Integers>
            keys;
    const auto ones = hn::Set(bits, ~std::uint64_t{ 0 });
    auto largest = hn::Zero(keys);
    auto smallest = hn::BitCast(keys, ones);
    const auto consider = [&](Terms terms, auto isError) HWY_ATTR
    {
        if (!isError)
        {
            const auto magnitude = hn::ShiftLeft<1>(hn::BitCast(bits, terms));
            largest = hn::Max(largest, hn::BitCast(keys, magnitude));
            smallest = hn::Min(smallest, hn::BitCast(keys, hn::Add(magnitude, ones))); // 0 wraps.
        }
    };
    for (int vector = 0; vector < block.vectors; ++vector)
    {
        source.load(block.first + vector * block.step, consider);
    }
    const auto exponentIn = [](std::uint64_t key)
    { return static_cast<int>(key >> Format<double>::c_digits) - Format<double>::c_maxExponent; };
    // No term rounds up to 2^high, and all are multiples of 2^low.
    const int high = exponentIn(hn::GetLane(hn::MaxOfLanes(bits, hn::BitCast(bits, largest)))) + 2;
    const int low = exponentIn(hn::GetLane(hn::MinOfLanes(bits, hn::BitCast(bits, smallest))))
                    - (Source::c_digits - 1);

    constexpr int c_highest = c_highestExponentOf<double> - 3;
    const int span = high - low + 1;
    const int cuts = std::max(c_usualCuts<Source>, (span + c_bitsPerCut - 1) / c_bitsPerCut);
    // Infinities and NaN look too large, as do terms whose anchor would overflow.
    if (high > c_highest || cuts > c_mostCuts || source.hasUnderflow)
    {
        return { 0, CutPlan::c_binned, 0 };
    }
    const int room = std::min({ (cuts * c_bitsPerCut - span) / 3, 16, c_highest - high });
    return { high + room - (c_bitsPerCut - 1), cuts, c_blocksPerWidePlan };
}

//! Adds terms that cannot be cut.
template<typename Source>
HWY_NOINLINE void addUncut(const SumsInTurn& sums, const Source& source, const VectorBlock& block)
{
    const int lanes = static_cast<int>(hn::Lanes(Doubles()));
    if (block.vectors * lanes < c_termsWorthBins || !addInBins(sums, source, block))
    {
        for (int i = 0; i < block.vectors * lanes; ++i)
        {
            const Index position = block.first + i / lanes * block.step + i % lanes;
            source.addOne(sums.at(position), position);
        }
    }
}

template<typename Source>
void addBlock(const SumsInTurn& sums, Source source, const VectorBlock& block)
{
    const int lanes = static_cast<int>(hn::Lanes(Doubles()));
    CutPlan& plan = sums.array.cutPlan(sums.first);
    if (plan.cuts <= 0 || (plan.cuts > c_usualCuts<Source> && --plan.blocksLeft == 0))
    {
        plan = measure(source, { block.first, block.step,
                                 std::min(block.vectors, c_sampledTerms / lanes) });
    }
    LaneUnits units[c_mostCuts];
    if (!cutAsPlanned(source, block, plan, units))
    {
        plan = plan.cuts == CutPlan::c_binned ? plan : measure(source, block);
        if (!cutAsPlanned(source, block, plan, units))
        {
            addUncut(sums, source, block);
            return;
        }
    }
    for (int firstLane = 0; firstLane < std::min(sums.count, lanes); ++firstLane)
    {
        const SumRef sum = sums.at(block.first + firstLane);
        for (int cut = 0; cut < plan.cuts; ++cut)
        {
            std::int64_t total = 0;
            for (int lane = firstLane; lane < lanes; lane += sums.count)
            {
                total += units[cut][lane];
            }
            sum.add(Term{ total, laterCut(plan.exponent, cut), 0 });
        }
    }
}

//! Adds the terms at the first \p count positions that fill whole vectors, and returns how many.
template<typename Source>
HWY_NOINLINE Index addVectors(const SumsInTurn& sums, const Source& source, Index count)
{
    // Vectors take turns, so that within a turn each lane keeps to one sum.
    const int lanes = static_cast<int>(hn::Lanes(Doubles()));
    const int turns = sums.count == 1 ? 1 : sums.count / std::gcd(sums.count, lanes);
    const Index step = turns * lanes;
    const Index mostVectors = c_termsPerSum / (1 + Source::c_hasErrors) / lanes;
    const Prefetch order = prefetchForArray(count * Source::c_bytesPerPosition);
    Index done = 0;
    const CutPlan& plan = sums.array.cutPlan(sums.first);
    // After two blocks in a row that needed bins, a long one goes there untried.
    int binnedInARow = 0;
    for (Index left = turns == 1 ? count / lanes : count / step; left > 0;)
    {
        const bool isTried = binnedInARow < 2;
        const int vectors = static_cast<int>(
                std::min<Index>(left, isTried ? mostVectors : c_vectorsPerBinning));
        for (int turn = 0; turn < turns; ++turn)
        {
            const Index ahead = done + (turn + (turns > 1 ? turns : 0)) * vectors * lanes;
            const VectorBlock block = { done + turn * lanes, step, vectors, ahead, order };
            isTried ? addBlock(sums, source, block) : addUncut(sums, source, block);
        }
        binnedInARow = plan.cuts != CutPlan::c_binned ? 0 : (isTried ? binnedInARow + 1 : 1);
        done += vectors * step;
        left -= vectors;
    }
    return done;
}

//! Adds the terms at the first \p count positions.
template<typename Source>
void addAll(const SumsInTurn& sums, const Source& source, Index count)
{
    const bool fillsVector = count >= static_cast<Index>(hn::Lanes(Doubles()));
    for (Index done = fillsVector ? addVectors(sums, source, count) : 0; done < count; ++done)
    {
        source.addOne(sums.at(done), done);
    }
}

} // namespace gmx::prim::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
