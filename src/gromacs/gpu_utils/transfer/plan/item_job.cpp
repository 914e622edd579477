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

//! Returns the bound for 32-bit entries that are compared as unsigned.
std::uint32_t narrowBound(const MapIndices& map)
{
    return static_cast<std::uint32_t>(std::min(map.bound, Index{ 1 } << 31));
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
    job->bound = narrowBound(task.map);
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

bool describeRows(const CopyTask* chain, RowJob* job)
{
    const CopyTask& first = *chain;
    const ItemAxes axes = axesOf(first);
    const Index items = first.extents[axes.items];
    const Index lanes = first.extents[axes.lanes];
    const ScalarType type = first.to.type;
    const int bytes = sizeOf(type);
    const auto takes = [&](const CopyTask& task, const StridedBuffer& side, RowSide* row)
    {
        const bool isReal = type == ScalarType::Float || type == ScalarType::Double;
        *row = { side.data, side.strides[axes.items] };
        return (task.isCopy() || (isReal && side.type == type && !task.arithmetic.isScaled))
               && !side.isPacked() && (lanes == 1 || side.strides[axes.lanes] == bytes);
    };
    *job = {};
    if (axes.items == axes.lanes || items * lanes != first.size() || lanes > c_valueSlots
        || items > c_mostItems || bytes < 4 || type == ScalarType::DoubleSingle
        || first.isConstant() || first.map.isWide
        || (first.isMapped() && first.mapRole != MapRole::Gather)
        || !takes(first, first.from, &job->from) || !takes(first, first.to, &job->to))
    {
        return false;
    }
    job->map = first.isMapped() ? first.map.onDevice + first.map.first : nullptr;
    job->items = static_cast<int>(items);
    job->bound = first.isMapped() ? narrowBound(first.map) : UINT32_MAX;
    job->addsOld = first.arithmetic.adds;
    job->holes = first.holes;
    job->lanes = static_cast<std::uint8_t>(lanes);
    job->scalarBytes = static_cast<std::uint8_t>(bytes);
    for (int lane = 0; lane < c_valueSlots; ++lane)
    {
        job->fills[lane] = first.fills[first.componentAxis >= 0 ? lane : 0];
    }
    for (const CopyTask* task = chain + 1; task <= chain + first.followers; ++task)
    {
        if (task->isConstant()) // It clears the source of the task before.
        {
            job->clears |= 1U << job->addendCount;
        }
        else if (!takes(*task, task->from, &job->addends[job->addendCount++]))
        {
            return false;
        }
    }
    return true;
}

} // namespace gmx::prim::detail
