#include "gromacs/reduction/walk.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace gmx::prim::detail
{
namespace
{

//! A shorter run would leave most of a warp without work.
constexpr Index c_shortestRun = 128;

WalkBox boxOf(const Layout& x, const Layout& y)
{
    const auto operandOf = [](const Layout& layout) -> WalkBox::Operand
    {
        return { 0,
                 { layout.stride(0), layout.stride(1), layout.stride(2) },
                 layout.packStride() - layout.packWidth() * layout.stride(0),
                 layout.packPhase(),
                 __builtin_ctzll(static_cast<unsigned long long>(layout.packWidth())) };
    };
    return { { x.extent(0), x.extent(1), x.extent(2) }, 0, 0, { operandOf(x), operandOf(y) } };
}

//! Picks the slowest axis with enough steps to pay for a thread's start, or else a long one.
void chooseStepAxis(WalkBox& box)
{
    constexpr Index c_enoughSteps = 16;
    constexpr int c_widestPackShift = 10;
    const int packShift = std::max(box.operands[0].packShift, box.operands[1].packShift);
    if (box.gapLength == 0 && packShift <= c_widestPackShift
        && box.extents[0] >> packShift >= c_enoughSteps)
    {
        box.period = 1 << packShift;
        return;
    }
    box.stepAxis = box.extents[1] >= std::min(c_enoughSteps, box.extents[2]) ? 1 : 2;
}

void swapAxes(WalkBox& box, int a, int b)
{
    std::swap(box.extents[a], box.extents[b]);
    for (WalkBox::Operand& operand : box.operands)
    {
        std::swap(operand.strides[a], operand.strides[b]);
    }
}

//! Orders the axes as the first operand lies in memory, after those of extent 1.
void sortAxes(WalkBox& box)
{
    const Index* strides = box.operands[0].strides;
    for (int axis = 0; axis < 3; ++axis)
    {
        if (strides[axis] < 0)
        {
            for (WalkBox::Operand& operand : box.operands)
            {
                operand.first += (box.extents[axis] - 1) * operand.strides[axis];
                operand.strides[axis] = -operand.strides[axis];
            }
        }
    }
    for (const int axis : { 0, 1, 0 })
    {
        if (box.extents[axis + 1] == 1
            || (box.extents[axis] > 1 && strides[axis] < strides[axis + 1]))
        {
            swapAxes(box, axis, axis + 1);
        }
    }
}

//! Folds \p axis into the next one if it only continues that one.
void mergeAxis(WalkBox& box, int axis)
{
    for (const WalkBox::Operand& operand : box.operands)
    {
        if (operand.strides[axis] != operand.strides[axis + 1] * box.extents[axis + 1])
        {
            return;
        }
    }
    box.extents[axis + 1] *= std::exchange(box.extents[axis], 1);
    if (axis == 1)
    {
        swapAxes(box, 0, 1);
    }
}

bool isDensePacks(const Layout& layout)
{
    return layout.extent(2) == 1 && layout.stride(0) == 1 && layout.stride(1) == layout.packWidth()
           && layout.packStride() == layout.packWidth() * layout.extent(1);
}

//! Whole packs that match are one run; the box keeps the items before and after them.
Walk planPacks(const Layout& x, const Layout& y)
{
    Walk walk = { {}, boxOf(x, y) };
    const Index width = x.packWidth();
    const Index head = (width - x.packPhase()) % width;
    const Index items = (x.extent(0) - head) / width * width;
    if (items > 0 && isDensePacks(x) && isDensePacks(y) && y.packWidth() == width
        && y.packPhase() == x.packPhase())
    {
        const WalkRuns::Operand body = { x.offset(head), 0, 1 };
        walk.runs = { 1, items * x.extent(1), { body, body } };
        walk.box.extents[0] -= items;
        walk.box.gapFirst = head;
        walk.box.gapLength = items;
    }
    chooseStepAxis(walk.box);
    return walk;
}

} // namespace

Walk planWalk(const Layout& x, const Layout& y)
{
    if (x.size() == 0)
    {
        return {};
    }
    if (x.packWidth() > 1 || y.packWidth() > 1)
    {
        return planPacks(x, y);
    }
    if (x.size() == x.extent(0) && x.stride(0) >= 0)
    {
        return { { 1, x.size(), { { 0, 0, x.stride(0) }, { 0, 0, y.stride(0) } } }, {} };
    }
    WalkBox box = boxOf(x, y);
    sortAxes(box);
    mergeAxis(box, 0);
    mergeAxis(box, 1);
    if (box.extents[0] > 1 || (box.extents[1] > 1 && box.extents[2] < c_shortestRun))
    {
        chooseStepAxis(box);
        return { {}, box };
    }
    const auto operandOf = [](const WalkBox::Operand& operand) -> WalkRuns::Operand
    { return { operand.first, operand.strides[1], operand.strides[2] }; };
    return { { box.extents[1],
               box.extents[2],
               { operandOf(box.operands[0]), operandOf(box.operands[1]) } },
             {} };
}

void scaleOffsets(Walk& walk, Index unitsPerElement)
{
    for (int operand = 0; operand < c_maxWalkOperands; ++operand)
    {
        WalkRuns::Operand& runs = walk.runs.operands[operand];
        WalkBox::Operand& box = walk.box.operands[operand];
        for (Index* offset : { &runs.first, &runs.pitch, &runs.increment, &box.first,
                               &box.packExtra, box.strides, box.strides + 1, box.strides + 2 })
        {
            *offset *= unitsPerElement;
        }
    }
}

} // namespace gmx::prim::detail
