#include "gromacs/gpu_utils/arrays/overlap.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "gromacs/gpu_utils/detail/message.h"

namespace gmx::prim::detail
{
namespace
{

//! The set of sums `start + step[0] x[0] + step[1] x[1] + ...` with each x in [0, last].
class Lattice
{
public:
    explicit Lattice(Index start) : start_(start) {}

    void addTerm(Index step, Index last)
    {
        if (step < 0)
        {
            start_ += step * last;
            step = -step;
        }
        if (step == 0 || last == 0)
        {
            return;
        }
        Term* const end = terms_ + count_;
        Term* const place =
                std::find_if(terms_, end, [&](const Term& term) { return term.step <= step; });
        if (place != end && place->step == step)
        {
            place->last += last;
            return;
        }
        std::copy_backward(place, end, end + 1);
        *place = { step, last };
        ++count_;
    }

    //! Returns whether a sum lies in [low, high].
    bool reaches(Index low, Index high)
    {
        reach_[count_] = divisor_[count_] = 0;
        for (int i = count_ - 1; i >= 0; --i)
        {
            reach_[i] = reach_[i + 1] + terms_[i].step * terms_[i].last;
            divisor_[i] = std::gcd(divisor_[i + 1], terms_[i].step);
        }
        return search(0, low - start_, high - start_);
    }

private:
    struct Term
    {
        Index step;
        Index last;
    };

    /*! \brief Returns a bound below which the largest multiple of \p term that solves cannot lie.
     *
     * Enough of a shorter step can be traded for some of this one, with the same sum. In the
     * largest solution no trade is left: this term is near its last value, or the shorter ones are
     * all small.
     */
    Index leastUntraded(int term, Index low) const
    {
        const auto [step, last] = terms_[term];
        Index nearLast = last;
        Index smallReach = 0;
        for (int other = term + 1; other < count_; ++other)
        {
            const Term& shorter = terms_[other];
            const Index common = std::gcd(step, shorter.step);
            if (shorter.last >= step / common)
            {
                nearLast = std::min(nearLast, last - shorter.step / common + 1);
            }
            smallReach += shorter.step * std::min(shorter.last, step / common - 1);
        }
        return std::min(nearLast, std::max<Index>(low - smallReach, 0) / step);
    }

    //! Tries each multiple of the longest step that leaves a remainder within reach of the others.
    bool search(int term, Index low, Index high) // NOLINT(misc-no-recursion): one level per term.
    {
        low = std::max<Index>(low, 0);
        high = std::min(high, reach_[term]);
        if (low > high || term == count_)
        {
            return low <= high;
        }
        if (high / divisor_[term] * divisor_[term] < low)
        {
            return false;
        }
        const auto [step, last] = terms_[term];
        const Index first = (std::max<Index>(low - reach_[term + 1], 0) + step - 1) / step;
        for (Index x = std::max(first, leastUntraded(term, low)); x <= std::min(last, high / step);
             ++x)
        {
            if (--stepsLeft_ < 0)
            {
                fail("these strides interleave too intricately to rule out an overlap in ten "
                     "million steps; copy one of the arrays first");
            }
            if (search(term + 1, low - x * step, high - x * step))
            {
                return true;
            }
        }
        return false;
    }

    static constexpr int c_maxTerms = 2 * (c_scalarAxes + 2);

    Index start_;
    Term terms_[c_maxTerms];
    Index reach_[c_maxTerms + 1];
    Index divisor_[c_maxTerms + 1];
    int count_ = 0;
    int stepsLeft_ = 10000000;
};

//! A region with nothing but strides: packs and the two words of a split array are axes too.
struct Box
{
    static constexpr int c_axes = c_scalarAxes + 2;

    char* start;
    Index bytes;
    Index extents[c_axes];
    Index strides[c_axes];
};

//! Returns whether \p test holds for a box of the region: its whole packs, or a partial one.
template<typename Test>
bool anyBox(const Region& region, const Test& test)
{
    const StridedBuffer& side = region.side;
    const Index width = side.isPacked() ? Index{ 1 } << side.packShift : region.extents[0];
    for (Index item = 0; item < region.extents[0];)
    {
        const Index left = region.extents[0] - item;
        const Index items = std::min(left, width - (item + side.packPhase) % width);
        const Index packs = items == width ? left / width : 1;
        const Box box = { side.data + side.itemOffset(item),
                          side.isSplit() ? 4 : sizeOf(side.type),
                          { items, region.extents[1], region.extents[2], region.extents[3], packs,
                            side.isSplit() ? 2 : 1 },
                          { side.strides[0], side.strides[1], side.strides[2], side.strides[3],
                            side.packStride, side.lowOffset } };
        if (test(box))
        {
            return true;
        }
        item += items * packs;
    }
    return false;
}

bool boxesOverlap(const Box& a, const Box& b)
{
    Lattice differences(a.start - b.start);
    for (int axis = 0; axis < Box::c_axes; ++axis)
    {
        differences.addTerm(a.strides[axis], a.extents[axis] - 1);
        differences.addTerm(-b.strides[axis], b.extents[axis] - 1);
    }
    return differences.reaches(1 - a.bytes, b.bytes - 1);
}

bool boxOverlapsItself(const Box& box)
{
    // Two indices differ first along some axis, and from there on in any way.
    for (int first = 0; first < Box::c_axes; ++first)
    {
        if (box.extents[first] == 1)
        {
            continue;
        }
        Index start = box.strides[first];
        for (int axis = first + 1; axis < Box::c_axes; ++axis)
        {
            start -= box.strides[axis] * (box.extents[axis] - 1);
        }
        Lattice differences(start);
        differences.addTerm(box.strides[first], box.extents[first] - 2);
        for (int axis = first + 1; axis < Box::c_axes; ++axis)
        {
            differences.addTerm(box.strides[axis], 2 * (box.extents[axis] - 1));
        }
        if (differences.reaches(1 - box.bytes, box.bytes - 1))
        {
            return true;
        }
    }
    return false;
}

//! Whether each axis steps over all the shorter ones, as in every layout from a named factory.
bool isNested(const Region& region)
{
    const StridedBuffer& side = region.side;
    Index span = side.isSplit() ? 4 : sizeOf(side.type);
    if (side.isPacked())
    {
        span += std::abs(side.strides[0]) * ((Index{ 1 } << side.packShift) - 1);
    }
    for (const int axis : axesByStride(region.extents, side))
    {
        const Index step =
                std::abs(axis == 0 && side.isPacked() ? side.packStride : side.strides[axis]);
        if (region.extents[axis] > 1 && step < span)
        {
            return false;
        }
        span += step * (region.extents[axis] - 1);
    }
    return true;
}

Region wordsAt(Region region, Index offset)
{
    region.side.data += offset;
    region.side.type = ScalarType::Float;
    region.side.lowOffset = sizeof(float);
    return region;
}

} // namespace

bool overlapsItself(const Region& region)
{
    if (region.isEmpty())
    {
        return false;
    }
    const bool wordsOverlap =
            region.side.isSplit()
            && overlap(wordsAt(region, 0), wordsAt(region, region.side.lowOffset));
    // Packs come only from their factory, so different packs never meet.
    return wordsOverlap || (!isNested(region) && anyBox(region, boxOverlapsItself));
}

bool overlap(const Region& a, const Region& b)
{
    if (a.isEmpty() || b.isEmpty()
        || (!a.side.isSplit() && !b.side.isSplit() && !a.hull().overlaps(b.hull())))
    {
        return false;
    }
    return anyBox(a, [&](const Box& boxA)
                  { return anyBox(b, [&](const Box& boxB) { return boxesOverlap(boxA, boxB); }); });
}

} // namespace gmx::prim::detail
