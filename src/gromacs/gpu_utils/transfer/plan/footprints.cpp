#include "gromacs/gpu_utils/transfer/plan/footprints.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "gromacs/gpu_utils/arrays/overlap.h"
#include "gromacs/gpu_utils/detail/message.h"

namespace gmx::prim::detail
{
namespace
{

//! Up to this many are sooner compared in pairs than sorted.
constexpr std::ptrdiff_t c_few = 12;

//! A range of addresses, or of their remainders, that holds a footprint or its low words.
struct Span
{
    Index begin;
    Index end;
    const Footprint* footprint;
};

using Spans = std::pmr::vector<Span>;

void requireApart(const Footprint& a, const Footprint& b)
{
    if (&a != &b && (a.isWritten || b.isWritten) && overlap(a.region, b.region))
    {
        fail(a.member == b.member ? "the destination must not overlap the source, but it does"
                                  : "a destination must not overlap another array of the same "
                                    "call, but one does");
    }
}

void sortByBegin(Spans* spans)
{
    std::sort(spans->begin(), spans->end(),
              [](const Span& a, const Span& b) { return a.begin < b.begin; });
}

//! Compares each written one of the sorted spans with those that it meets.
void sweep(Spans::const_iterator first, Spans::const_iterator last,
           const Spans::allocator_type& allocator)
{
    Spans open[2] = { Spans(allocator), Spans(allocator) }; // Those read, and those written.
    for (auto span = first; span != last; ++span)
    {
        const int kind = span->footprint->isWritten ? 1 : 0;
        for (int otherKind = 1 - kind; otherKind < 2; ++otherKind)
        {
            Spans& others = open[otherKind];
            others.erase(std::remove_if(others.begin(), others.end(), [&](const Span& other)
                                        { return other.end <= span->begin; }),
                         others.end());
            for (const Span& other : others)
            {
                requireApart(*span->footprint, *other.footprint);
            }
        }
        open[kind].push_back(*span);
    }
}

Index stepOf(const Region& region, int axis)
{
    const StridedBuffer& side = region.side;
    return region.extents[axis] == 1      ? 0
           : axis == 0 && side.isPacked() ? std::abs(side.packStride)
                                          : std::abs(side.strides[axis]);
}

//! Folds spans that interleave, as the columns of a matrix do, onto one of their longest step.
Spans folded(Spans::const_iterator first, Spans::const_iterator last,
             const Spans::allocator_type& allocator)
{
    Index period = 1;
    for (auto span = first; span != last; ++span)
    {
        for (int axis = 0; axis < c_scalarAxes; ++axis)
        {
            period = std::max(period, stepOf(span->footprint->region, axis));
        }
    }
    Spans spans(allocator);
    for (auto span = first; span != last; ++span)
    {
        const Region& region = span->footprint->region;
        Index length = span->end - span->begin;
        for (int axis = region.side.isPacked() ? 1 : 0; axis < c_scalarAxes; ++axis)
        {
            length -= stepOf(region, axis) == period ? period * (region.extents[axis] - 1) : 0;
        }
        const Index begin = span->begin % period;
        spans.push_back({ begin, begin + length, span->footprint });
        if (begin + length > period)
        {
            spans.push_back({ 0, begin + length - period, span->footprint });
        }
    }
    sortByBegin(&spans);
    return spans;
}

} // namespace

void requireApart(const std::pmr::vector<Footprint>& footprints)
{
    const bool areFew = footprints.size() <= c_few;
    Spans spans(footprints.get_allocator());
    spans.reserve(areFew ? 0 : footprints.size());
    for (const Footprint& footprint : footprints)
    {
        if (footprint.isWritten && overlapsItself(footprint.region))
        {
            fail("the elements of an array that is written must not overlap each other, but some "
                 "do");
        }
        if (areFew)
        {
            std::for_each(footprints.data(), &footprint,
                          [&](const Footprint& other) { requireApart(footprint, other); });
            continue;
        }
        const ByteRange hull = footprint.region.hull();
        const auto begin = static_cast<Index>(reinterpret_cast<std::uintptr_t>(hull.begin));
        const Index end = begin + static_cast<Index>(hull.size());
        spans.push_back({ begin, end, &footprint });
        if (const StridedBuffer& side = footprint.region.side; side.isSplit())
        {
            spans.push_back({ begin + side.lowOffset, end + side.lowOffset, &footprint });
        }
    }
    sortByBegin(&spans);
    for (auto first = spans.cbegin(); first != spans.cend();)
    {
        auto last = first + 1;
        for (Index end = first->end; last != spans.cend() && last->begin < end; ++last)
        {
            end = std::max(end, last->end);
        }
        if (last - first > c_few)
        {
            const Spans cluster = folded(first, last, spans.get_allocator());
            sweep(cluster.begin(), cluster.end(), spans.get_allocator());
        }
        for (auto span = first; last - first <= c_few && span != last; ++span)
        {
            std::for_each(first, span, [&](const Span& other)
                          { requireApart(*span->footprint, *other.footprint); });
        }
        first = last;
    }
}

} // namespace gmx::prim::detail
