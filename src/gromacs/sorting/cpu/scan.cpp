#include <algorithm>
#include <cstdint>
#include <optional>

#include "gromacs/gpu_utils/cpu/tuning.h"
#include "gromacs/sorting/cpu/chunks.h"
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
                d, hn::Add(v, hn::IfThenElseZero(hn::Not(hn::FirstN(d, Distance)), moved)));
    }
    else
    {
        return v;
    }
}

//! Keeps memory busy with a list's next chunk, while the present one goes through its stages.
class NextChunk
{
public:
    NextChunk(const IntegerList& list, const Share& chunk) :
        step_(list.stride * sizeOf(list.type)),
        first_(static_cast<const char*>(list.data)
               + step_ * std::min(chunk.first + chunk.count, list.size - chunk.count))
    {}

    void prefetch(Index i) const { __builtin_prefetch(first_ + i * step_); }

private:
    Index step_;
    const char* first_;
};

//! Scans on from \p offset, and returns the sum of the counts, which must fit 32 bits.
template<typename Word>
HWY_INLINE std::uint32_t scanWords(const std::uint32_t* counts, Word* offsets, Index size,
                                   Word offset, NextChunk upcoming)
{
    constexpr int c_mostLanes = 16;
    const hn::CappedTag<std::uint32_t, c_mostLanes> d;
    const auto lanes = static_cast<Index>(hn::Lanes(d));
    const auto lastLane = hn::IndicesFromVec(d, hn::Set(d, static_cast<std::uint32_t>(lanes - 1)));
    auto earlier = hn::Zero(d);
    Index i = 0;
    for (; i + lanes <= size; i += lanes)
    {
        upcoming.prefetch(i);
        const auto count = hn::LoadU(d, counts + i);
        const auto sums = runningSums(d, count);
        HWY_ALIGN std::uint32_t starts[c_mostLanes];
        hn::Store(hn::Add(hn::Sub(earlier, count), sums), d, starts);
        earlier = hn::Add(earlier, hn::TableLookupLanes(sums, lastLane));
        // Widening in the same loop spreads the stores, which memory takes faster than bursts.
        const hn::CappedTag<Word, hn::MaxLanes(decltype(d)())> words;
        for (Index lane = 0; lane < lanes; lane += static_cast<Index>(hn::Lanes(words)))
        {
            const auto part = hn::Load(hn::Rebind<std::uint32_t, decltype(words)>(), starts + lane);
            if constexpr (sizeof(Word) == sizeof(std::uint32_t))
            {
                hn::StoreU(hn::Add(part, hn::Set(words, offset)), words, offsets + i + lane);
            }
            else
            {
                hn::StoreU(hn::Add(hn::PromoteTo(words, part), hn::Set(words, offset)), words,
                           offsets + i + lane);
            }
        }
    }
    std::uint32_t sum = hn::GetLane(earlier);
    for (; i < size; ++i)
    {
        const std::uint32_t count = counts[i];
        offsets[i] = offset + sum;
        sum += count;
    }
    return sum;
}

/*! \brief Scans \p chunk on from \p offset and returns its sum, unless a count is negative or
 * large.
 *
 * Such counts add up in 32 bits whatever their type, and only their sum needs a check.
 */
HWY_FLATTEN std::optional<std::uint32_t> scanSmallCounts(const ScanPlan& plan, const Share& chunk,
                                                         std::uint64_t offset)
{
    constexpr std::uint32_t c_large = c_topBitOf<std::uint32_t> / c_chunkElements;
    HWY_ALIGN std::uint32_t buffer[c_chunkElements];
    const std::uint32_t* const counts =
            readChunk(plan.counts, chunk, buffer,
                      [](auto count)
                      {
                          // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number.
                          const auto bits = static_cast<std::uint64_t>(count);
                          return static_cast<std::uint32_t>(bits | (bits >> 32 != 0 ? c_large : 0));
                      });
    std::uint32_t allBits = 0;
#pragma GCC unroll 4
    for (Index i = 0; i < chunk.count; ++i)
    {
        allBits |= counts[i];
    }
    if (allBits >= c_large)
    {
        return std::nullopt;
    }
    const NextChunk upcoming(plan.counts, chunk);
    if (auto* const dense = plan.offsets.denseAs<std::uint32_t>())
    {
        return scanWords(counts, dense + chunk.first, chunk.count,
                         static_cast<std::uint32_t>(offset), upcoming);
    }
    if (auto* const dense = plan.offsets.denseAs<std::uint64_t>())
    {
        return scanWords(counts, dense + chunk.first, chunk.count, offset, upcoming);
    }
    const std::uint32_t sum = scanWords(counts, buffer, chunk.count, 0U, upcoming);
    writePart(plan.offsets, chunk, buffer, offset);
    return sum;
}

} // namespace gmx::prim::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gmx::prim::detail
{

HWY_EXPORT(scanSmallCounts);

namespace
{

template<typename Word>
void scanShare(const ScanPlan plan, const PhasedTeam& team)
{
    const Share share = team.share(plan.counts.size);
    auto offset = static_cast<Word>(team.sumOfEarlier(
            [&]
            {
                Word sum = 0;
                forEachElement(plan.counts, share, [&sum](Index /*i*/, auto count)
                               { sum += static_cast<Word>(count); });
                return sum;
            }));
    const OverflowCheck<Word> check = plan.overflowCheck<Word>();
    Word overflows = 0;
    const auto add = [&](Word count)
    {
        overflows |= check(offset, count);
        offset += count;
    };
    forEachChunk(share,
                 [&](const Share& chunk)
                 {
                     if (const auto sum =
                                 HWY_DYNAMIC_DISPATCH(scanSmallCounts)(plan, chunk, offset))
                     {
                         add(*sum);
                         return;
                     }
                     forEachElement(plan.counts, chunk,
                                    [&](Index i, auto count)
                                    {
                                        plan.offsets.at<Word>(chunk.first + i) = offset;
                                        add(static_cast<Word>(count));
                                    });
                 });
    if (team.isLast() && plan.offsets.size > plan.counts.size)
    {
        plan.offsets.set(plan.counts.size, offset);
    }
    if ((overflows & c_topBitOf<Word>) != 0)
    {
        plan.faults->raise(Fault::ScanTotal);
    }
}

} // namespace

void scanOnCpu(const ScanPlan& plan)
{
    onPhasedTeam(plan.counts.size >= c_scannedElementsWorthThreads,
                 [&](const PhasedTeam& team)
                 {
                     plan.offsets.isWide() ? scanShare<std::uint64_t>(plan, team)
                                           : scanShare<std::uint32_t>(plan, team);
                 });
}

} // namespace gmx::prim::detail
#endif
