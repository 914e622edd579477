#include "gromacs/gpu_utils/transfer/plan/copy_task.h"

#include <algorithm>
#include <cstdlib>
#include <limits>

namespace gmx::prim::detail
{
namespace
{

//! Returns a bit for each axis that is more than a stride on each side, and so cannot be merged.
unsigned fixedAxesOf(const CopyTask& task)
{
    return (task.componentAxis >= 0 ? 1U << task.componentAxis : 0U)
           | (task.hasIrregularItems() ? 1U : 0U);
}

bool isPlain(const CopyTask& task, int axis)
{
    return task.extents[axis] > 1 && (fixedAxesOf(task) >> axis & 1U) == 0;
}

//! Puts first the fastest axis of each side, so that tiles that share cache lines run together.
void sortAxes(CopyTask* task)
{
    AxisList order = axesByStride(task->extents, task->to);
    const auto promote = [&](int axis, int place)
    {
        auto* const found = std::find(order.begin() + place, order.end(), axis);
        if (found != order.end())
        {
            std::rotate(order.begin() + place, found, found + 1);
        }
    };
    promote(axesByStride(task->extents, task->from)[0], 1);
    if (task->hasIrregularItems())
    {
        promote(0, 0);
    }
    for (Index* const list : { task->extents, task->from.strides, task->to.strides })
    {
        const Index sorted[c_scalarAxes] = { list[order[0]], list[order[1]], list[order[2]],
                                             list[order[3]] };
        std::copy_n(sorted, c_scalarAxes, list);
    }
    if (task->componentAxis >= 0)
    {
        task->componentAxis = static_cast<int>(
                std::find(order.begin(), order.end(), task->componentAxis) - order.begin());
    }
}

//! Copies neighbouring scalars as one word, while every address stays aligned.
void widenWords(CopyTask* task)
{
    const int inner = axesByStride(task->extents, task->to)[0];
    for (Index bytes = sizeOf(task->to.type); bytes < 8 && isPlain(*task, inner); bytes *= 2)
    {
        const auto allows = [&](const StridedBuffer& side)
        {
            Index bits = reinterpret_cast<std::intptr_t>(side.data) | side.packStride;
            for (int axis = 0; axis < c_scalarAxes; ++axis)
            {
                bits |= axis != inner
                                        && (task->extents[axis] > 1
                                            || (axis == 0 && task->isMapped()))
                                ? side.strides[axis]
                                : 0;
            }
            return side.strides[inner] == bytes && (bits & (2 * bytes - 1)) == 0;
        };
        if (task->extents[inner] % 2 != 0 || !allows(task->from) || !allows(task->to))
        {
            return;
        }
        task->extents[inner] /= 2;
        task->from.strides[inner] = task->to.strides[inner] = 2 * bytes;
        task->from.type = task->to.type = integerType(2 * bytes, false);
    }
}

} // namespace

CopyTask sliced(CopyTask task, int axis, Index first, Index count)
{
    task.extents[axis] = count;
    if (count == 0)
    {
        return task;
    }
    if (axis != 0 || task.mapRole != MapRole::Gather)
    {
        task.from.advance(axis, first);
    }
    if (axis != 0 || task.mapRole != MapRole::Scatter)
    {
        task.to.advance(axis, first);
    }
    if (axis == 0)
    {
        task.map.first += first;
    }
    if (axis == task.componentAxis)
    {
        std::rotate(task.parameters, task.parameters + first, std::end(task.parameters));
        std::rotate(task.fills, task.fills + first, std::end(task.fills));
    }
    return task;
}

CopyTask simplified(CopyTask task)
{
    task.followers = 0;
    const StartShifts shifts = mergeAxes(task.extents, task.to.strides, task.from.strides,
                                         axesByStride(task.extents, task.to), fixedAxesOf(task));
    task.to.data += shifts.leader;
    task.from.data += task.isConstant() ? 0 : shifts.follower;
    if (task.isCopy() && !task.isConstant() && !task.fillsHoles())
    {
        widenWords(&task);
    }
    sortAxes(&task);
    return task;
}

StridedBuffer denseSide(const CopyTask& task, StridedBuffer order, const StridedBuffer& typed,
                        char* buffer)
{
    order.packShift = 0;
    StridedBuffer side;
    side.data = buffer;
    side.type = typed.type;
    side.scale = typed.scale;
    Index stride = sizeOf(side.type);
    for (const int axis : axesByStride(task.extents, order))
    {
        side.strides[axis] = stride;
        stride *= task.extents[axis];
    }
    return side;
}

Cut cutOf(const CopyTask& task, const StridedBuffer& side, const StridedBuffer& other, Index pieces)
{
    // Whole packs and cache lines, and enough of them that the pieces come out nearly even.
    constexpr Index c_granule = 64;
    constexpr Index c_granulesPerPiece = 4;

    int axis =
            static_cast<int>(std::max_element(task.extents, std::end(task.extents)) - task.extents);
    Index longestRun = -1;
    for (int candidate = 0; candidate < c_scalarAxes; ++candidate)
    {
        const Index extent = task.extents[candidate];
        const auto spanOn = [&](const StridedBuffer& one)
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
    return { axis, task.extents[axis] >= c_granule * c_granulesPerPiece * pieces ? c_granule : 1 };
}

} // namespace gmx::prim::detail
