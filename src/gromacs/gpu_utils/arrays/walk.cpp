#include "gromacs/gpu_utils/arrays/walk.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "gromacs/gpu_utils/arrays/axes.h"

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
                 layout.packStride(),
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

//! Returns as few axes as the layouts allow, ordered as \p x lies in memory, after those of
//! extent 1.
WalkBox mergedBoxOf(const Layout& x, const Layout& y)
{
    PerAxis extents = { x.extent(0), x.extent(1), x.extent(2), 1 };
    PerAxis xStrides = { x.stride(0), x.stride(1), x.stride(2), 0 };
    PerAxis yStrides = { y.stride(0), y.stride(1), y.stride(2), 0 };
    const StartShifts shifts =
            mergeAxes(extents, xStrides, yStrides, axesByStride(extents, xStrides));
    const AxisList order = axesByStride(extents, xStrides);
    const auto operandOf = [&](Index first, const PerAxis& strides) -> WalkBox::Operand
    {
        return { first,
                 { strides[order[2]], strides[order[1]], strides[order[0]] },
                 strides[order[2]],
                 0,
                 0 };
    };
    return { { extents[order[2]], extents[order[1]], extents[order[0]] },
             0,
             0,
             { operandOf(shifts.leader, xStrides), operandOf(shifts.follower, yStrides) } };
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
        walk.runs = { { { x.offset(head), x.offset(head) }, { 1, 1 }, items * x.extent(1) },
                      1,
                      {} };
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
        return { { { {}, { x.stride(0), y.stride(0) }, x.size() }, 1, {} }, {} };
    }
    WalkBox box = mergedBoxOf(x, y);
    if (box.extents[0] > 1 || (box.extents[1] > 1 && box.extents[2] < c_shortestRun))
    {
        chooseStepAxis(box);
        return { {}, box };
    }
    const auto& [a, b] = box.operands;
    const Run run = { { a.first, b.first }, { a.strides[2], b.strides[2] }, box.extents[2] };
    return { { run, box.extents[1], { a.strides[1], b.strides[1] } }, {} };
}

void scaleOffsets(Walk& walk, Index unitsPerElement)
{
    for (int operand = 0; operand < c_maxWalkOperands; ++operand)
    {
        WalkRuns& runs = walk.runs;
        WalkBox::Operand& box = walk.box.operands[operand];
        for (Index* offset :
             { &runs.run.first[operand], &runs.pitch[operand], &runs.run.increment[operand],
               &box.first, &box.packStride, box.strides, box.strides + 1, box.strides + 2 })
        {
            *offset *= unitsPerElement;
        }
    }
}

} // namespace gmx::prim::detail
