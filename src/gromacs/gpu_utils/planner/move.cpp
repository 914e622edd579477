#include "gromacs/gpu_utils/planner/move.h"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "gromacs/gpu_utils/message.h"

namespace gmx::prim::detail
{
namespace
{

//! Whether \p axis is nothing but a stride on each side, so that it may be flipped or merged.
bool isPlain(const Move& move, int axis)
{
    return move.extents[axis] > 1 && axis != move.componentAxis
           && (axis != 0 || !move.hasIrregularItems());
}

void flip(Side* side, int axis, Index extent)
{
    side->advance(axis, extent - 1);
    side->strides[axis] = -side->strides[axis];
}

void mergeAxes(Move* move)
{
    const AxisList axes = axesByStride(move->extents, move->to);
    int inner = axes[0];
    for (int rank = 1; rank < c_moveAxes; ++rank)
    {
        const int outer = axes[rank];
        const auto continues = [&](const Side& side)
        { return side.strides[outer] == side.strides[inner] * move->extents[inner]; };
        if (isPlain(*move, inner) && isPlain(*move, outer) && continues(move->from)
            && continues(move->to))
        {
            move->extents[inner] *= move->extents[outer];
            move->extents[outer] = 1;
        }
        else
        {
            inner = outer;
        }
    }
}

//! Puts first the fastest axis of each side, so that tiles that share cache lines run together.
void sortAxes(Move* move)
{
    AxisList order = axesByStride(move->extents, move->to);
    const auto promote = [&](int axis, int place)
    {
        auto* const found = std::find(order.begin() + place, order.end(), axis);
        if (found != order.end())
        {
            std::rotate(order.begin() + place, found, found + 1);
        }
    };
    promote(axesByStride(move->extents, move->from)[0], 1);
    if (move->hasIrregularItems())
    {
        promote(0, 0);
    }
    for (Index* const list : { move->extents, move->from.strides, move->to.strides })
    {
        const Index sorted[c_moveAxes] = { list[order[0]], list[order[1]], list[order[2]],
                                           list[order[3]] };
        std::copy_n(sorted, c_moveAxes, list);
    }
    if (move->componentAxis >= 0)
    {
        move->componentAxis = static_cast<int>(
                std::find(order.begin(), order.end(), move->componentAxis) - order.begin());
    }
}

//! Copies neighbouring scalars as one word, while every address stays aligned.
void widenWords(Move* move)
{
    const int inner = axesByStride(move->extents, move->to)[0];
    for (Index bytes = sizeOf(move->to.type); bytes < 8 && isPlain(*move, inner); bytes *= 2)
    {
        const auto allows = [&](const Side& side)
        {
            Index bits = reinterpret_cast<std::intptr_t>(side.data) | side.packStride;
            for (int axis = 0; axis < c_moveAxes; ++axis)
            {
                bits |= axis != inner
                                        && (move->extents[axis] > 1
                                            || (axis == 0 && move->isMapped()))
                                ? side.strides[axis]
                                : 0;
            }
            return side.strides[inner] == bytes && (bits & (2 * bytes - 1)) == 0;
        };
        if (move->extents[inner] % 2 != 0 || !allows(move->from) || !allows(move->to))
        {
            return;
        }
        move->extents[inner] /= 2;
        move->from.strides[inner] = move->to.strides[inner] = 2 * bytes;
        move->from.type = move->to.type = integerType(2 * bytes, false);
    }
}

} // namespace

void Side::advance(int axis, Index index)
{
    if (data != nullptr)
    {
        data += axis == 0 ? itemOffset(index) : index * strides[axis];
    }
    if (axis == 0)
    {
        packPhase = (packPhase + index) & ((Index{ 1 } << packShift) - 1);
    }
}

Move sliced(Move move, int axis, Index first, Index count)
{
    move.extents[axis] = count;
    if (count == 0)
    {
        return move;
    }
    if (axis != 0 || move.mapRole != MapRole::Gather)
    {
        move.from.advance(axis, first);
    }
    if (axis != 0 || move.mapRole != MapRole::Scatter)
    {
        move.to.advance(axis, first);
    }
    if (axis == 0)
    {
        move.map.first += first;
    }
    if (axis == move.componentAxis)
    {
        std::rotate(move.origins, move.origins + first, std::end(move.origins));
        std::rotate(move.fills, move.fills + first, std::end(move.fills));
        std::rotate(move.constants, move.constants + first, std::end(move.constants));
    }
    return move;
}

Move simplified(Move move)
{
    for (int axis = 0; axis < c_moveAxes; ++axis)
    {
        if (isPlain(move, axis) && move.to.strides[axis] < 0)
        {
            flip(&move.from, axis, move.extents[axis]);
            flip(&move.to, axis, move.extents[axis]);
        }
    }
    mergeAxes(&move);
    if (move.isCopy() && !move.isConstant() && !move.fillsHoles)
    {
        widenWords(&move);
    }
    sortAxes(&move);
    return move;
}

AxisList axesByStride(const Index (&extents)[c_moveAxes], const Side& side)
{
    Index steps[c_moveAxes];
    AxisList axes{};
    for (int axis = 0; axis < c_moveAxes; ++axis)
    {
        steps[axis] = extents[axis] == 1
                              ? std::numeric_limits<Index>::max()
                              : std::abs(axis == 0 && side.isPacked() ? side.packStride
                                                                      : side.strides[axis]);
        int place = axis;
        for (; place > 0 && steps[axes[place - 1]] > steps[axis]; --place)
        {
            axes[place] = axes[place - 1];
        }
        axes[place] = axis;
    }
    return axes;
}

Cut cutOf(const Move& move, const Side& side, const Side& other, Index pieces)
{
    // Whole packs and cache lines, and enough of them that the pieces come out nearly even.
    constexpr Index c_granule = 64;
    constexpr Index c_granulesPerPiece = 4;

    int axis =
            static_cast<int>(std::max_element(move.extents, std::end(move.extents)) - move.extents);
    Index longestRun = -1;
    for (int candidate = 0; candidate < c_moveAxes; ++candidate)
    {
        const Index extent = move.extents[candidate];
        const auto spanOn = [&](const Side& one)
        {
            return std::abs(candidate == 0 ? one.itemOffset(extent)
                                           : extent * one.strides[candidate]);
        };
        if (const Index run = std::min(spanOn(side), spanOn(other));
            extent >= c_granulesPerPiece * pieces && run > longestRun)
        {
            axis = candidate;
            longestRun = run;
        }
    }
    return { axis, move.extents[axis] >= c_granule * c_granulesPerPiece * pieces ? c_granule : 1 };
}

void failValueRange()
{
    fail<std::range_error>("a transfer met NaN, or a value outside the range of its integer or "
                           "fixed-point destination; "
                           "0 or the nearest value in range was stored");
}

} // namespace gmx::prim::detail
