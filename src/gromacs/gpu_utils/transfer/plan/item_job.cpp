#include "gromacs/gpu_utils/transfer/plan/item_job.h"

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "gromacs/gpu_utils/transfer/plan/element_operation.h"

namespace gmx::prim::detail
{
namespace
{

constexpr Index c_mostLanes = 32;
constexpr Index c_mostItems = INT_MAX / 2;
//! Up to here the second-level cache joins the parts of a sector sooner than a tile is set up.
constexpr Index c_mostUncoalescedScalars = Index{ 1 } << 18;

struct ItemAxes
{
    int items;
    int lanes;
};

ItemAxes axesOf(const CopyTask& task)
{
    const auto longestBut = [&](int excluded)
    {
        int longest = -1;
        for (int axis = 0; axis < c_scalarAxes; ++axis)
        {
            const bool isLonger = longest < 0 || task.extents[axis] > task.extents[longest];
            longest = axis != excluded && isLonger ? axis : longest;
        }
        return longest;
    };
    const int items = task.isMapped() ? 0 : longestBut(task.componentAxis);
    return { items, task.componentAxis >= 0 ? task.componentAxis : longestBut(items) };
}

bool describeSide(const StridedBuffer& side, ItemAxes axes, ItemSide* described)
{
    const Index itemStride = side.strides[axes.items];
    const Index laneStride = side.strides[axes.lanes];
    *described = { side.data, static_cast<int>(itemStride), static_cast<int>(laneStride) };
    return !side.isPacked() && described->itemStride == itemStride
           && described->laneStride == laneStride;
}

bool describe(const CopyTask& task, ItemAxes axes, const AxisRanges& ranges, ItemJob* job)
{
    const Index items = task.extents[axes.items];
    const Index lanes = task.extents[axes.lanes];
    const bool isWhole = ranges.repeats == 1 && ranges.count == task.extents[ranges.axis];
    if (axes.items == axes.lanes || items * lanes != task.size() || lanes > c_mostLanes
        || items > c_mostItems || task.map.isWide || (!isWhole && ranges.axis != axes.items)
        || !describeSide(task.from, axes, &job->from) || !describeSide(task.to, axes, &job->to))
    {
        return false;
    }
    job->map = task.isMapped() ? task.map.onDevice + task.map.first : nullptr;
    job->bound = static_cast<std::uint32_t>(std::min(task.map.bound, Index{ 1 } << 31));
    job->items = static_cast<int>(items);
    job->first = static_cast<int>(ranges.first);
    job->count = static_cast<int>(isWhole ? items : ranges.count);
    job->pitch = static_cast<int>(ranges.pitch);
    job->perItem = SmallDivisor::of(static_cast<int>(lanes));
    job->lanes = static_cast<std::uint8_t>(lanes);
    job->itemsPerPass = static_cast<std::uint8_t>(job->perItem.divide(c_itemThreads));
    job->mapRole = task.mapRole;
    job->holes = task.holes;
    job->hasLaneValues = task.componentAxis >= 0;
    std::copy_n(task.parameters, c_valueSlots, job->parameters);
    std::copy_n(task.fills, c_valueSlots, job->fills);
    job->fromLowOffset = task.from.lowOffset;
    job->toLowOffset = task.to.lowOffset;
    job->conversion = Conversion(task);
    job->operation = static_cast<std::uint8_t>(ElementOperations::find(job->conversion));
    return true;
}

} // namespace

bool describeItems(const CopyTask& task, const AxisRanges& ranges, Direction direction,
                   ItemJob* job)
{
    if (!describe(task, axesOf(task), ranges, job))
    {
        return false;
    }
    const auto isRows = [&](const ItemSide& side)
    { return job->lanes == 1 || std::abs(side.laneStride) <= std::abs(side.itemStride); };
    if (direction != Direction::Copy) // Only the bus counts, and it needs whole lines.
    {
        return isRows(direction == Direction::Upload ? job->from : job->to);
    }
    return (isRows(job->from) && isRows(job->to)) || task.size() <= c_mostUncoalescedScalars;
}

bool describeSum(const CopyTask* chain, ItemJob* job, Addends* addends)
{
    const CopyTask& first = *chain;
    const auto isPlainSum = [&](const CopyTask& task)
    { return task.from.type == first.to.type && !task.arithmetic.isScaled && !task.isConstant(); };
    const ItemAxes axes = axesOf(first);
    if ((first.to.type != ScalarType::Float && first.to.type != ScalarType::Double)
        || !isPlainSum(first) || first.mapRole == MapRole::Scatter
        || !describe(first, axes, AxisRanges::whole(first), job))
    {
        return false;
    }
    *addends = { {}, 0, 0, first.arithmetic.adds };
    for (const CopyTask* task = chain + 1; task <= chain + first.followers; ++task)
    {
        if (!task->isConstant())
        {
            if (!isPlainSum(*task)
                || !describeSide(task->from, axes, &addends->sides[addends->count++]))
            {
                return false;
            }
            continue;
        }
        addends->clears |= task->to.data == first.from.data ? 1U : 0U;
        for (int side = 0; side < addends->count; ++side)
        {
            addends->clears |= task->to.data == addends->sides[side].data ? 2U << side : 0U;
        }
    }
    return true;
}

} // namespace gmx::prim::detail
