/*! \internal \file
 * \brief Splits a move between host and GPU into two that meet in a staging buffer.
 */
#ifndef MDPRIM_GPU_UTILS_PLANNER_STAGING_H
#define MDPRIM_GPU_UTILS_PLANNER_STAGING_H

#include <algorithm>

#include "gromacs/gpu_utils/planner/move.h"
#include "gromacs/gpu_utils/planner/overlap.h"
#include "gromacs/gpu_utils/stream_backend.h"

namespace gmx::prim::detail
{

//! The two halves of a move. Either may be empty.
struct StagedMove
{
    Move host;
    Move device;
};

inline const Side& hostSide(const Move& move, Direction direction)
{
    return direction == Direction::Upload ? move.from : move.to;
}

//! Returns the host memory that \p move can reach, which is all of it if a map picks the items.
ByteRange hostReach(const Move& move, Direction direction);

//! Returns whether the host side is one run without gaps, which the bus carries in full packets.
bool isDenseOnHost(const Move& move, Direction direction);

//! Returns the bytes of \p move if it is one plain copy of consecutive bytes, and otherwise 0.
Index plainCopyBytes(const Move& move);

//! Returns the bytes that each scalar of \p move takes in the buffer: none for a constant.
Index stagedScalarBytes(const Move& move);

/*! \brief Splits \p move so that the host streams through memory and the GPU changes the layout.
 *
 * The buffer is dense, in the host array's order, and holds the narrower of the two types unless
 * the move adds. Both halves have the axes of \p move.
 */
StagedMove staged(const Move& move, Direction direction, char* buffer);

//! Returns the bytes of the device's side if a plain copy may replace or fetch them all, or else 0.
Index imageBytes(const Move& move, Direction direction);

//! Splits \p move so that the host does all the work, on an image of the device's side.
StagedMove stagedAsImage(const Move& move, Direction direction, char* buffer);

//! Calls \p visit with parts of \p move that take at most \p maxBytes each, in the host's order.
template<typename Visit>
// NOLINTNEXTLINE(misc-no-recursion): one level per axis.
void forEachStagedPart(const Move& move, Direction direction, Index maxBytes, const Visit& visit)
{
    const Index bytes = move.size() * stagedScalarBytes(move);
    if (bytes <= maxBytes)
    {
        visit(move);
        return;
    }
    const Index parts = (bytes + maxBytes - 1) / maxBytes;
    const Cut cut = cutOf(move, hostSide(move, direction), parts);
    const Index extent = move.extents[cut.axis];
    const Index step = std::max<Index>(maxBytes / (bytes / extent) / cut.granule, 1) * cut.granule;
    for (Index first = 0; first < extent; first += step)
    {
        forEachStagedPart(sliced(move, cut.axis, first, std::min(step, extent - first)), direction,
                          maxBytes, visit);
    }
}

} // namespace gmx::prim::detail

#endif
