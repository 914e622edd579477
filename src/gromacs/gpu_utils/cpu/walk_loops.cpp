#include "gromacs/gpu_utils/cpu/walk_loops.h"

#include "gromacs/gpu_utils/cpu/threads.h"

namespace gmx::prim::detail
{
namespace
{

//! Keeps threads from writing to the same cache line.
constexpr Index c_granule = 64;
//! A run this long hides the cost of starting it.
constexpr Index c_longRun = 32;
//! Runs along an outer axis stop at this length, so that their neighbours still find the cache
//! warm.
constexpr Index c_tileLength = 512;

void visitRuns(const WalkRuns& runs, int part, int parts, FunctionRef<void(const Run&)> visit)
{

    const Index size = runs.count * runs.run.length;
    Share share = parts == 1 ? Share{ 0, size } : shareOf(size, part, parts, c_granule);
    Index row = share.first / runs.run.length;
    for (Index column = share.first % runs.run.length; share.count > 0; column = 0, ++row)
    {
        const Index length = std::min(share.count, runs.run.length - column);
        const auto first = [&](int operand)
        {
            return runs.run.first[operand] + row * runs.pitch[operand]
                   + column * runs.run.increment[operand];
        };
        visit({ { first(0), first(1) }, { runs.run.increment[0], runs.run.increment[1] }, length });
        share.count -= length;
    }
}

//! Visits the indices of \p box from \p begin to \p end, in runs along \p axis.
void visitTile(const WalkBox& box, const Index* begin, const Index* end, int axis,
               FunctionRef<void(const Run&)> visit)
{
    const WalkBox::Operand& x = box.operands[0];
    const WalkBox::Operand& y = box.operands[1];
    // Packed items are evenly spaced only from one pack to the next.
    const Index period = axis == 0 ? Index{ 1 } << std::max(x.packShift, y.packShift) : 1;
    Index stop[3] = { end[0], end[1], end[2] };
    stop[axis] = std::min(end[axis], begin[axis] + period);
    for (Index i = begin[0]; i < stop[0]; ++i)
    {
        for (Index j = begin[1]; j < stop[1]; ++j)
        {
            for (Index k = begin[2]; k < stop[2]; ++k)
            {
                const Index start[3] = { i, j, k };
                visit({ { x.offset(i, j, k), y.offset(i, j, k) },
                        { x.distance(axis, period), y.distance(axis, period) },
                        (end[axis] - start[axis] + period - 1) / period });
            }
        }
    }
}

void visitBox(const WalkBox& box, Index first, Index last, int part, int parts,
              FunctionRef<void(const Run&)> visit)
{
    Index begin[3] = { first, 0, 0 };
    Index end[3] = { last, box.extents[1], box.extents[2] };
    const Index extents[3] = { last - first, end[1], end[2] };
    const int longest = static_cast<int>(std::max_element(extents, extents + 3) - extents);
    const int axis = extents[2] >= c_longRun ? 2 : (extents[1] >= c_longRun ? 1 : longest);
    const int split = extents[0] >= 8 * parts ? 0 : longest;
    const Share share = shareOf(extents[split], part, parts);
    begin[split] += share.first;
    end[split] = begin[split] + share.count;
    const Index step =
            axis == 2 ? extents[2] : c_tileLength << std::min(box.operands[0].packShift, 3);
    for (const Index stop = end[axis]; begin[axis] < stop; begin[axis] += step)
    {
        end[axis] = std::min(stop, begin[axis] + step);
        visitTile(box, begin, end, axis, visit);
    }
}

} // namespace

void forEachRun(const Walk& walk, int part, int parts, FunctionRef<void(const Run&)> visit)
{
    if (walk.runs.count > 0)
    {
        visitRuns(walk.runs, part, parts, visit);
    }
    const WalkBox& box = walk.box;
    if (box.size() > 0)
    {
        if (box.gapFirst > 0)
        {
            visitBox(box, 0, box.gapFirst, part, parts, visit);
        }
        visitBox(box, box.gapFirst + box.gapLength, box.extents[0] + box.gapLength, part, parts,
                 visit);
    }
}

} // namespace gmx::prim::detail
