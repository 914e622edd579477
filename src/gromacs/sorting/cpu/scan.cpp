#include <cstdint>
#include <numeric>

#include "gromacs/gpu_utils/cpu/tuning.h"
#include "gromacs/sorting/cpu/chunks.h"
#include "gromacs/sorting/cpu/scratch.h"
#include "gromacs/sorting/cpu/team.h"
#include "gromacs/sorting/detail/plans.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gromacs/sorting/cpu/scan.cpp"
#include <hwy/foreach_target.h> // Must come first.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gmx::prim::detail::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

//! Returns each lane plus all those before it.
template<std::size_t Distance = 1, typename D>
HWY_INLINE hn::Vec<D> runningSums(D d, hn::Vec<D> v)
{
    if constexpr (Distance < hn::MaxLanes(D()))
    {
        const auto distance = hn::Set(d, Distance);
        const auto source = hn::Sub(hn::Max(hn::Iota(d, 0), distance), distance);
        const auto moved = hn::TableLookupLanes(v, hn::IndicesFromVec(d, source));
        return runningSums<2 * Distance>(
                d, hn::Add(v, hn::IfThenZeroElse(hn::FirstN(d, Distance), moved)));
    }
    else
    {
        return v;
    }
}

//! Scans on from \p offset, and advances it. Returns whether a sum was out of range.
template<typename Word>
HWY_INLINE bool scanWords(const Word* counts, Word* offsets, Index size, Word& offset,
                          OverflowCheck<Word> check)
{
    const hn::CappedTag<Word, 16> d;
    const auto lanes = static_cast<Index>(hn::Lanes(d));
    const auto lastLane = hn::IndicesFromVec(d, hn::Set(d, static_cast<Word>(lanes - 1)));
    const auto countSign = hn::Set(d, check.countSign);
    const auto offsetSign = hn::Set(d, check.offsetSign);
    auto base = hn::Set(d, offset);
    auto overflows = hn::Zero(d);
    Index i = 0;
    // Two lanes are slower than one at a time.
    for (; lanes > 2 && i + lanes <= size; i += lanes)
    {
        const auto count = hn::LoadU(d, counts + i);
        const auto sums = runningSums(d, count);
        const auto starts = hn::Add(base, hn::Sub(sums, count));
        hn::StoreU(starts, d, offsets + i);
        base = hn::Add(base, hn::TableLookupLanes(sums, lastLane));

        const auto before = hn::Xor(starts, offsetSign);
        const auto carries =
                hn::OrAnd(hn::AndNot(hn::Add(before, count), hn::Or(before, count)), before, count);
        overflows = hn::Or(overflows, hn::Xor(carries, hn::And(count, countSign)));
    }
    Word next = hn::GetLane(base);
    Word overflow = 0;
    for (; i < size; ++i)
    {
        const Word count = counts[i];
        offsets[i] = next;
        overflow |= check(next, count);
        next += count;
    }
    offset = next;
    return !hn::AllFalse(
            d, hn::TestBit(hn::Or(overflows, hn::Set(d, overflow)), hn::Set(d, c_topBitOf<Word>)));
}

template<typename Word>
void scanShareOf(const ScanPlan& plan, const PhasedTeam& team)
{
    const Share share = team.share(plan.counts.size);
    HWY_ALIGN Word buffer[c_chunkElements];
    const auto countsOf = [&](const Share& chunk)
    {
        return readChunk(plan.counts, chunk, buffer,
                         [](auto count) { return static_cast<Word>(count); });
    };
    auto offset = static_cast<Word>(team.sumOfEarlier(
            [&]
            {
                Word sum = 0;
                forEachChunk(share,
                             [&](const Share& chunk)
                             {
                                 const Word* const counts = countsOf(chunk);
                                 sum = std::accumulate(counts, counts + chunk.count, sum);
                             });
                return sum;
            }));
    Word* const dense = plan.offsets.denseAs<Word>();
    forEachChunk(share,
                 [&](const Share& chunk) HWY_ATTR
                 {
                     if (scanWords(countsOf(chunk), dense != nullptr ? dense + chunk.first : buffer,
                                   chunk.count, offset, plan.overflowCheck<Word>()))
                     {
                         plan.faults->raise(Fault::ScanTotal);
                     }
                     if (dense == nullptr)
                     {
                         writePart(plan.offsets, chunk, buffer);
                     }
                 });
    if (team.isLast() && plan.offsets.size > plan.counts.size)
    {
        plan.offsets.set(plan.counts.size, offset);
    }
}

HWY_FLATTEN void scanShare(const ScanPlan& plan, const PhasedTeam& team)
{
    plan.offsets.isWide() ? scanShareOf<std::uint64_t>(plan, team)
                          : scanShareOf<std::uint32_t>(plan, team);
}

} // namespace gmx::prim::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gmx::prim::detail
{

HWY_EXPORT(scanShare);

void scanOnCpu(const ScanPlan& plan)
{
    auto* const sums =
            static_cast<std::uint64_t*>(sortingScratch(availableThreads() * sizeof(std::uint64_t)));
    onThreads(plan.counts.size >= c_scannedElementsWorthThreads, [&](int thread, int threads)
              { HWY_DYNAMIC_DISPATCH(scanShare)(plan, { thread, threads, sums }); });
}

} // namespace gmx::prim::detail
#endif
