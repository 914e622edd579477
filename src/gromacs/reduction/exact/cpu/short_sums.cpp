#include "gromacs/reduction/exact/cpu/short_sums.h"

#include <algorithm>
#include <type_traits>

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/gpu_utils/cpu/tuning.h"
#include "gromacs/gpu_utils/cpu/walk_loops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gromacs/reduction/exact/cpu/short_sums.cpp"
#include <hwy/foreach_target.h> // Must come first.

#include "gromacs/reduction/exact/cpu/term_sources-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gmx::prim::detail::HWY_NAMESPACE
{

constexpr Index c_mostItems = 256;

//! Adds \p terms to \p sums, and returns what that lost, which is NaN after an overflow.
HWY_INLINE Terms addWithError(Terms& sums, Terms terms)
{
    const Terms before = sums;
    sums = hn::Add(before, terms);
    const Terms sumPart = hn::Sub(sums, terms);
    return hn::Add(hn::Sub(before, sumPart), hn::Sub(terms, hn::Sub(sums, sumPart)));
}

//! Sums one vector of the components of \p rows, and returns whether all were rounded only once.
template<typename Scalar, typename Result>
HWY_INLINE bool sumVector(const Scalar* const* rows, Index rowCount, Index first, Result* sums)
{
    const Doubles lanes;
    Terms high = loadAsDoubles(rows[0] + first);
    // This is +0, as an exact zero must become, or NaN.
    Terms low = hn::Sub(high, high);
    Terms lost = low;
    for (Index row = 1; row < rowCount; ++row)
    {
        const Terms error = addWithError(high, loadAsDoubles(rows[row] + first));
        // One double has 29 bits to spare for a sum of floats.
        lost = hn::Or(lost, std::is_same_v<Scalar, float> ? error : addWithError(low, error));
    }
    if constexpr (std::is_same_v<Result, float>)
    {
        const hn::Rebind<float, Doubles> floats;
        hn::StoreU(hn::DemoteTo(floats, hn::Add(high, low)), floats, sums);
        // Not every SIMD level rounds to infinity.
        const Terms largest = hn::Set(lanes, Format<float>::c_max);
        lost = hn::Or(lost, hn::IfThenElseZero(hn::Gt(hn::Abs(high), largest), largest));
    }
    else
    {
        hn::StoreU(hn::Add(high, low), lanes, sums);
    }
    return hn::AllTrue(lanes, hn::Eq(lost, hn::Zero(lanes)));
}

template<typename Scalar, typename Result>
void sumShareAs(const WalkedItems& items, const Results& results, Share share,
                FunctionRef<void(Index, Index)> sumOthers)
{
    const Scalar* starts[c_mostItems];
    Index rowCount = 0;
    forEachRun(items.walk, 0, 1,
               [&](const Run& run)
               {
                   for (Index i = 0; i < run.length; ++i)
                   {
                       starts[rowCount++] =
                               items.start<Scalar>(0) + run.first[0] + i * run.increment[0];
                   }
               });

    // Components that are not adjacent are gathered, a tile at a time.
    constexpr Index c_tileTerms = c_mostItems * c_maxLanes;
    HWY_ALIGN Scalar terms[c_tileTerms];
    HWY_ALIGN Result sums[c_maxLanes];
    const auto lanes = static_cast<Index>(hn::Lanes(Doubles()));
    const Index stride = items.componentStride;
    const bool writesInPlace = results.partStride == sizeof(Result);
    const Index tile = stride == 1 ? share.count : c_tileTerms / rowCount / lanes * lanes;
    const Index end = share.first + share.count / lanes * lanes;
    for (Index first = share.first; first < end; first += tile)
    {
        const Index count = std::min(tile, end - first);
        const Scalar* rows[c_mostItems];
        for (Index row = 0; row < rowCount; ++row)
        {
            const Scalar* const start = starts[row] + first * stride;
            rows[row] = stride == 1 ? start : terms + row * tile;
            for (Index i = 0; i < (stride == 1 ? 0 : count); ++i)
            {
                terms[row * tile + i] = start[i * stride];
            }
        }
        for (Index i = 0; i < count; i += lanes)
        {
            Result* const place = writesInPlace ? &results.at<Result>(0, first + i) : sums;
            if (HWY_UNLIKELY(!sumVector(rows, rowCount, i, place)))
            {
                sumOthers(first + i, lanes);
            }
            else if (!writesInPlace)
            {
                for (Index lane = 0; lane < lanes; ++lane)
                {
                    results.at<Result>(0, first + i + lane) = place[lane];
                }
            }
        }
    }
    sumOthers(end, share.first + share.count - end);
}

void sumShare(const WalkedItems& items, const Results& results, Share share,
              FunctionRef<void(Index, Index)> sumOthers)
{
    if (results.type == ScalarType::Float)
    {
        sumShareAs<float, float>(items, results, share, sumOthers);
    }
    else if (items.type == ScalarType::Float)
    {
        sumShareAs<float, double>(items, results, share, sumOthers);
    }
    else
    {
        sumShareAs<double, double>(items, results, share, sumOthers);
    }
}

} // namespace gmx::prim::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gmx::prim::detail
{

HWY_EXPORT(sumShare);

bool areShortSums(const WalkedItems& items, const Results& results)
{
    // Two doubles that hold a sum cannot be rounded to float in one step.
    const bool roundsOnce =
            results.type == ScalarType::Double
                    ? items.type != ScalarType::DoubleSingle
                    : results.type == ScalarType::Float && items.type == ScalarType::Float;
    return items.components >= HWY_NAMESPACE::c_maxLanes && roundsOnce && items.walk.size() > 0
           && items.walk.size() <= HWY_NAMESPACE::c_mostItems;
}

void sumShortOnCpu(const WalkedItems& items, const Results& results,
                   FunctionRef<void(Index, Index)> sumOthers)
{
    onThreads(items.walk.size() * items.components >= c_termsWorthThreads,
              [&](int thread, int threads)
              {
                  const DefaultFloatMode mode;
                  HWY_DYNAMIC_DISPATCH(sumShare)(
                          items, results, shareOf(items.components, thread, threads, c_lineBytes),
                          sumOthers);
              });
}

} // namespace gmx::prim::detail
#endif
