#include <algorithm>
#include <cstdint>
#include <utility>

#include "gromacs/gpu_utils/cpu/tuning.h"
#include "gromacs/sorting/cpu/chunks.h"
#include "gromacs/sorting/cpu/scratch.h"
#include "gromacs/sorting/cpu/team.h"
#include "gromacs/sorting/detail/plans.h"

namespace gmx::prim::detail
{
namespace
{

using Place = std::uint32_t;

//! One stable counting sort of `size` elements by a digit in [0, digits).
class CountingPass
{
public:
    CountingPass(Index size, Index digits, int threads) :
        size_(size), digits_(digits), pitch_((digits / c_linePlaces + 1) * c_linePlaces),
        // More counters than this would take longer to add up than the elements take to move.
        mostRows_(std::clamp<Index>(2 * size / digits, 1, threads))
    {}

    Index counters() const { return mostRows_ * pitch_; }

    //! Calls `move(i, place)` for each element. Returns the place where each digit ends.
    template<typename DigitOf, typename Move>
    const Place* run(const PhasedTeam& team, Place* counters, DigitOf digitOf, Move move) const
    {
        const Index rows = std::min<Index>(mostRows_, team.threads);
        const bool hasRow = team.thread < rows;
        const Share own = hasRow ? shareOf(size_, team.thread, rows) : Share{ 0, 0 };
        Place* const row = counters + (hasRow ? team.thread * pitch_ : 0);
        std::fill_n(row, hasRow ? digits_ : 0, 0);
        for (Index i = own.first; i < own.first + own.count; ++i)
        {
            ++row[digitOf(i)];
        }
        team.waitForAll();
        countsToPlaces(team, counters, rows);
        team.waitForAll();
        for (Index i = own.first; i < own.first + own.count; ++i)
        {
            move(i, row[digitOf(i)]++);
        }
        team.waitForAll();
        return counters + (rows - 1) * pitch_;
    }

private:
    static constexpr Index c_linePlaces = c_lineBytes / sizeof(Place);

    void countsToPlaces(const PhasedTeam& team, Place* counters, Index rows) const
    {
        const Share columns = team.share(digits_);
        auto next = static_cast<Place>(team.sumOfEarlier(
                [&]
                {
                    Place sum = 0;
                    for (Index row = 0; row < rows; ++row)
                    {
                        const Place* const first = counters + row * pitch_ + columns.first;
                        sum = std::accumulate(first, first + columns.count, sum);
                    }
                    return sum;
                }));
        for (Index digit = columns.first; digit < columns.first + columns.count; ++digit)
        {
            for (Index row = 0; row < rows; ++row)
            {
                next += std::exchange(counters[row * pitch_ + digit], next);
            }
        }
    }

    Index size_, digits_, pitch_, mostRows_;
};

//! Returns the passes of a sort. Starts come from a single pass, whose digit is the whole code.
int passesOf(const SortPlan& plan)
{
    constexpr int c_mostDigitBits = 11;
    const bool hasFewValues = plan.lastCode < static_cast<std::uint64_t>(plan.keys.size);
    return plan.starts.size > 0 || hasFewValues ? 1 : (plan.bits() - 1) / c_mostDigitBits + 1;
}

template<typename Code>
void encodeKeys(const SortPlan& plan, const Share& share, Code* codes)
{
    bool isOutside = false;
    // The copy of the plan shows the compiler that no store changes it.
    forEachElement(plan.keys, share,
                   [&isOutside, plan, own = codes + share.first](Index i, auto key)
                   { own[i] = static_cast<Code>(plan.codeOf(key, isOutside)); });
    if (isOutside)
    {
        plan.faults->raise(Fault::KeyRange);
    }
}

//! Sorts by each digit in turn, from the lowest.
template<typename Code>
void sortCodes(const SortPlan& plan)
{
    const Index size = plan.keys.size;
    const int passes = passesOf(plan);
    const int digitBits = (plan.bits() - 1) / passes + 1;
    const Code mask = (Code{ 1 } << digitBits) - 1;
    const bool isWorthThreads = size >= c_sortedKeysWorthThreads;
    const int mostThreads = isWorthThreads ? availableThreads() : 1;
    const CountingPass counting(size, static_cast<Index>(passes == 1 ? plan.lastCode : mask) + 1,
                                mostThreads);

    // Passes move codes and indices to and fro, and the last one writes to `sorted`.
    const Index copies = passes == 1 ? 1 : 2;
    auto* const sums = static_cast<std::uint64_t*>(
            sortingScratch(mostThreads * sizeof(std::uint64_t) + copies * size * sizeof(Code)
                           + (copies * size + counting.counters()) * sizeof(Place)));
    auto* const codes = reinterpret_cast<Code*>(sums + mostThreads);
    auto* const indices = reinterpret_cast<Place*>(codes + copies * size);
    Place* const counters = indices + copies * size;
    Place* const dense = plan.order.denseAs<Place>();
    Place* const sorted = dense != nullptr ? dense : indices;

    const auto sortOnTeam = [&](const PhasedTeam& team)
    {
        const Share share = team.share(size);
        encodeKeys(plan, share, codes);
        team.waitForAll();
        const Place* ends = nullptr;
        const Place* fromIndices = nullptr;
        for (int pass = 0; pass < passes; ++pass)
        {
            const int later = passes - 1 - pass;
            const Code* const from = codes + pass % 2 * size;
            Code* const to = later > 0 ? codes + (pass + 1) % 2 * size : nullptr;
            Place* const toIndices = later % 2 == 0 ? sorted : indices + size;
            ends = counting.run(
                    team, counters, [from, mask, shift = pass * digitBits](Index i)
                    { return (from[i] >> shift) & mask; },
                    [from, to, fromIndices, toIndices](Index i, Place place)
                    {
                        toIndices[place] =
                                fromIndices != nullptr ? fromIndices[i] : static_cast<Place>(i);
                        if (to != nullptr)
                        {
                            to[place] = from[i];
                        }
                    });
            fromIndices = toIndices;
        }
        if (dense == nullptr)
        {
            writePart(plan.order, share, sorted + share.first);
        }
        if (plan.starts.size > 0)
        {
            const Share keys = team.share(plan.starts.size - 1);
            if (keys.count > 0)
            {
                writePart(plan.starts, { keys.first + 1, keys.count }, ends + keys.first);
            }
        }
    };
    onThreads(isWorthThreads,
              [&](int thread, int threads) { sortOnTeam({ thread, threads, sums }); });
    if (plan.starts.size > 0)
    {
        plan.starts.set(0, 0);
    }
}

} // namespace

void sortOnCpu(const SortPlan& plan)
{
    plan.bits() <= 32 ? sortCodes<std::uint32_t>(plan) : sortCodes<std::uint64_t>(plan);
}

} // namespace gmx::prim::detail
