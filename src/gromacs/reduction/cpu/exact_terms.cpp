/* A first pass over a block finds its range of exponents. The second cuts each term at fixed
 * binary places, 52 apart, by adding a constant whose last place is the cut: the bits of that sum
 * are an integer, and integers add exactly. Ordinary data needs one or two cuts.
 */
#include "gromacs/reduction/cpu/exact_terms.h"

#include <algorithm>
#include <cstdint>

#include "gromacs/math/float_format.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gromacs/reduction/cpu/exact_terms.cpp"
#include <hwy/foreach_target.h> // Must come first.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gmx::prim::detail::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

//! So many integers of 51 bits cannot overflow.
constexpr int c_blockTerms = 2048;
//! A block is a multiple of this many terms, and no vector is wider.
constexpr int c_groupTerms = 16;
constexpr int c_bitsPerCut = 52;
constexpr int c_cutsPerPass = 3;

using Doubles = hn::CappedTag<double, 8>;
using Integers = hn::RebindToUnsigned<Doubles>;

//! Fetches what is upcoming, evenly over both passes, so that the bus is never idle.
class Prefetcher
{
public:
    Prefetcher(std::uintptr_t first, std::uintptr_t second, int bytesPerTerm) :
        next_(first), apart_(second != 0 ? second - first : 0),
        step_(static_cast<std::uintptr_t>(bytesPerTerm) * c_groupTerms / 2)
    {}

    //! Each pass calls this once for each group of terms.
    HWY_INLINE void step()
    {
        fetch(next_);
        if (apart_ != 0)
        {
            fetch(next_ + apart_);
        }
        next_ += step_;
    }

private:
    static HWY_INLINE void fetch(std::uintptr_t address)
    {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the end of the array.
        __builtin_prefetch(reinterpret_cast<const void*>(address), 0, 2);
    }

    std::uintptr_t next_, apart_, step_;
};

//! All terms are multiples of 2^low and below 2^high.
struct ExponentRange
{
    int low, high;
};

template<typename T>
HWY_INLINE ExponentRange exponentRangeOf(const T* terms, int count, Prefetcher& prefetcher)
{
    // The exponent is in the upper 32 bits, and every SIMD level compares those quickly.
    const hn::CappedTag<T, 64 / sizeof(T)> values;
    const hn::RebindToUnsigned<decltype(values)> bits;
    const hn::Repartition<std::conditional_t<HWY_TARGET == HWY_SCALAR, Bits<T>, std::uint32_t>,
                          decltype(bits)>
            keys;
    const auto ones = hn::Set(bits, ~Bits<T>{ 0 });
    auto largest = hn::Zero(keys);
    auto smallest = hn::BitCast(keys, ones);
    for (int group = 0; group < count; group += c_groupTerms)
    {
        prefetcher.step();
        HWY_UNROLL(4)
        for (int lane = 0; lane < c_groupTerms; lane += static_cast<int>(hn::Lanes(values)))
        {
            const auto term = hn::BitCast(bits, hn::LoadU(values, terms + group + lane));
            const auto magnitude = hn::Add(term, term);
            largest = hn::Max(largest, hn::BitCast(keys, magnitude));
            smallest =
                    hn::Min(smallest, hn::BitCast(keys, hn::Add(magnitude, ones))); // Zero wraps.
        }
    }
    constexpr int c_digits = Format<T>::c_digits;
    const auto high = hn::GetLane(hn::MaxOfLanes(bits, hn::BitCast(bits, largest))) >> c_digits;
    const auto low = hn::GetLane(hn::MinOfLanes(bits, hn::BitCast(bits, smallest))) >> c_digits;
    return { std::max(static_cast<int>(low), 1) - 1 + c_lowestExponentOf<T>,
             static_cast<int>(high) + Format<T>::c_minExponent };
}

HWY_INLINE hn::Vec<Doubles> loadAsDoubles(const double* terms)
{
    return hn::LoadU(Doubles(), terms);
}

HWY_INLINE hn::Vec<Doubles> loadAsDoubles(const float* terms)
{
    return hn::PromoteTo(Doubles(), hn::LoadU(hn::Rebind<float, Doubles>(), terms));
}

//! One binary place at which terms are cut, and the sum of what lay above it.
class Cut
{
public:
    explicit Cut(int exponent) :
        exponent_(std::max(exponent, c_lowestExponentOf<double>)),
        anchor_(1.5 * powerOfTwo<double>(exponent_ + 52))
    {}

    //! Adds the part of \p terms above the cut to \p total, and returns the rest.
    HWY_INLINE hn::Vec<Doubles> take(hn::Vec<Doubles> terms, hn::Vec<Integers>& total) const
    {
        const auto anchor = hn::Set(Doubles(), anchor_);
        const auto anchored = hn::Add(terms, anchor);
        total = hn::Add(total, hn::BitCast(Integers(), anchored));
        return hn::Sub(terms, hn::Sub(anchored, anchor));
    }

    HWY_INLINE Term sumOf(hn::Vec<Integers> total, int count) const
    {
        const std::uint64_t anchors = static_cast<std::uint64_t>(count) * bitsOf(anchor_);
        return { static_cast<std::int64_t>(hn::GetLane(hn::SumOfLanes(Integers(), total))
                                           - anchors),
                 exponent_, 0 };
    }

private:
    int exponent_;
    double anchor_;
};

//! Makes one to three cuts from 2^exponent down. What is left goes to \p rest if \p KeepsRest.
template<int Cuts, bool KeepsRest, typename T>
void cutBlock(SumRef sum, const T* terms, int count, int exponent, double* rest,
              Prefetcher prefetcher)
{
    const Cut first(exponent);
    const Cut second(exponent - c_bitsPerCut);
    const Cut third(exponent - 2 * c_bitsPerCut);
    auto firstTotal = hn::Zero(Integers());
    auto secondTotal = firstTotal;
    auto thirdTotal = firstTotal;
    for (int group = 0; group < count; group += c_groupTerms)
    {
        prefetcher.step();
        HWY_UNROLL(4)
        for (int lane = 0; lane < c_groupTerms; lane += static_cast<int>(hn::Lanes(Doubles())))
        {
            auto left = first.take(loadAsDoubles(terms + group + lane), firstTotal);
            if constexpr (Cuts > 1)
            {
                left = second.take(left, secondTotal);
            }
            if constexpr (Cuts > 2)
            {
                left = third.take(left, thirdTotal);
            }
            if constexpr (KeepsRest)
            {
                hn::Store(left, Doubles(), rest + group + lane);
            }
        }
    }
    sum.add(first.sumOf(firstTotal, count));
    if constexpr (Cuts > 1)
    {
        sum.add(second.sumOf(secondTotal, count));
    }
    if constexpr (Cuts > 2)
    {
        sum.add(third.sumOf(thirdTotal, count));
    }
}

template<typename T>
void cutRepeatedly(SumRef sum, const T* terms, int count, int exponent, int cuts, double* rest,
                   const Prefetcher& prefetcher)
{
    switch (cuts)
    {
        case 1: return cutBlock<1, false>(sum, terms, count, exponent, rest, prefetcher);
        case 2: return cutBlock<2, false>(sum, terms, count, exponent, rest, prefetcher);
        case 3: return cutBlock<3, false>(sum, terms, count, exponent, rest, prefetcher);
        default: cutBlock<c_cutsPerPass, true>(sum, terms, count, exponent, rest, prefetcher);
    }
    cutRepeatedly<double>(sum, rest, count, exponent - c_cutsPerPass * c_bitsPerCut,
                          cuts - c_cutsPerPass, rest,
                          { reinterpret_cast<std::uintptr_t>(rest), 0, 0 });
}

template<typename T>
void addOneByOne(SumRef sum, const T* terms, Index count)
{
    for (Index i = 0; i < count; ++i)
    {
        sum.add(termOf(terms[i]));
    }
}

template<typename T>
void addBlock(SumRef sum, const T* terms, int count, Prefetcher prefetcher)
{
    const ExponentRange range = exponentRangeOf(terms, count, prefetcher);
    const int exponent = range.high - (c_bitsPerCut - 1);
    const int cuts = 1 + (std::max(exponent - range.low, 0) + c_bitsPerCut - 1) / c_bitsPerCut;
    // Infinities and NaN look too large, as do terms whose anchor would overflow.
    const bool isTooLarge =
            range.high > std::min(c_highestExponentOf<T>, c_highestExponentOf<double> - 3);
    if (isTooLarge || cuts > 4 * static_cast<int>(hn::Lanes(Doubles())))
    {
        addOneByOne(sum, terms, count);
        return;
    }
    HWY_ALIGN double rest[c_blockTerms];
    cutRepeatedly(sum, terms, count, exponent, cuts, rest, prefetcher);
}

template<typename T>
void addAll(SumRef sum, const T* terms, Index count, Upcoming upcoming)
{
    const bool fetchesTerms = upcoming.first == nullptr;
    const int bytesPerTerm =
            fetchesTerms ? (count > c_blockTerms ? int{ sizeof(T) } : 0) : upcoming.bytesPerTerm;
    const auto first =
            fetchesTerms ? reinterpret_cast<std::uintptr_t>(terms) + c_blockTerms * bytesPerTerm
                         : reinterpret_cast<std::uintptr_t>(upcoming.first);
    const auto second = reinterpret_cast<std::uintptr_t>(upcoming.second);
    const Index grouped = count - count % c_groupTerms;
    for (Index done = 0; done < grouped; done += c_blockTerms)
    {
        const auto bytes = static_cast<std::uintptr_t>(done * bytesPerTerm);
        addBlock(sum, terms + done, static_cast<int>(std::min<Index>(grouped - done, c_blockTerms)),
                 { first + bytes, second != 0 ? second + bytes : 0, bytesPerTerm });
    }
    addOneByOne(sum, terms + grouped, count - grouped);
}

template<typename T>
void addAllRows(const SumRef* sums, int components, const T* rows, Index count)
{
    constexpr int c_rows = 4096 / sizeof(T);
    const hn::CappedTag<T, c_groupTerms> values;
    HWY_ALIGN T planes[4][c_rows];
    for (Index done = 0; done < count; done += c_rows)
    {
        const int length = static_cast<int>(std::min<Index>(count - done, c_rows));
        const T* const block = rows + done * components;
        int row = 0;
        for (; row + c_groupTerms <= length; row += static_cast<int>(hn::Lanes(values)))
        {
            auto a = hn::Zero(values);
            auto b = a;
            auto c = a;
            auto d = a;
            switch (components)
            {
                case 2: hn::LoadInterleaved2(values, block + 2 * row, a, b); break;
                case 3: hn::LoadInterleaved3(values, block + 3 * row, a, b, c); break;
                default: hn::LoadInterleaved4(values, block + 4 * row, a, b, c, d);
            }
            hn::Store(a, values, planes[0] + row);
            hn::Store(b, values, planes[1] + row);
            hn::Store(c, values, planes[2] + row);
            hn::Store(d, values, planes[3] + row);
        }
        for (int component = 0; component < components; ++component)
        {
            for (int last = row; last < length; ++last)
            {
                planes[component][last] = block[last * components + component];
            }
            const Index next = (done + c_rows) * components + component * c_rows;
            addAll(sums[component], planes[component], length,
                   { rows + std::min(next, count * components), nullptr, sizeof(T) });
        }
    }
}

void addDoubles(SumRef sum, const double* terms, Index count, Upcoming upcoming)
{
    addAll(sum, terms, count, upcoming);
}

void addFloats(SumRef sum, const float* terms, Index count, Upcoming upcoming)
{
    addAll(sum, terms, count, upcoming);
}

void addDoubleRows(const SumRef* sums, int components, const double* rows, Index count)
{
    addAllRows(sums, components, rows, count);
}

void addFloatRows(const SumRef* sums, int components, const float* rows, Index count)
{
    addAllRows(sums, components, rows, count);
}

} // namespace gmx::prim::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gmx::prim::detail
{

HWY_EXPORT(addDoubles);
HWY_EXPORT(addFloats);
HWY_EXPORT(addDoubleRows);
HWY_EXPORT(addFloatRows);

void addTerms(SumRef sum, const double* terms, Index count, Upcoming upcoming)
{
    HWY_DYNAMIC_DISPATCH(addDoubles)(sum, terms, count, upcoming);
}

void addTerms(SumRef sum, const float* terms, Index count, Upcoming upcoming)
{
    HWY_DYNAMIC_DISPATCH(addFloats)(sum, terms, count, upcoming);
}

void addRows(const SumRef* sums, int components, const double* rows, Index count)
{
    HWY_DYNAMIC_DISPATCH(addDoubleRows)(sums, components, rows, count);
}

void addRows(const SumRef* sums, int components, const float* rows, Index count)
{
    HWY_DYNAMIC_DISPATCH(addFloatRows)(sums, components, rows, count);
}

} // namespace gmx::prim::detail
#endif
