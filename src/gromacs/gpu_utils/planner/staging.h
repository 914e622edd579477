/*! \internal \file
 * \brief Splits a move between host and GPU into two that meet in a staging buffer.
 */
#ifndef MDPRIM_GPU_UTILS_PLANNER_STAGING_H
#define MDPRIM_GPU_UTILS_PLANNER_STAGING_H

#include <algorithm>

#include "gromacs/gpu_utils/planner/move.h"
#include "gromacs/gpu_utils/stream_backend.h"

namespace gmx::prim::detail
{

/*! \brief The two halves of a move, with the same axes. Either may be empty.
 *
 * The buffer is dense and in the host array's order, so that the host streams through memory and
 * the GPU changes the layout. It holds the narrower of the two types, unless the move adds.
 */
struct StagedMove
{
    Move host;
    Move device;
};

inline const Side& hostSide(const Move& move, Direction direction)
{
    return direction == Direction::Upload ? move.from : move.to;
}

//! Returns the bytes that each scalar of \p move takes in the buffer: none for a constant.
Index stagedScalarBytes(const Move& move);

StagedMove staged(const Move& move, Direction direction, char* buffer);

//! Calls \p visit with parts of \p move that take at most \p maxBytes each, in the host's order.
template<typename Visit>
void forEachStagedPart(const Move& move, Direction direction, Index maxBytes,
                       const Visit& visit) // NOLINT(misc-no-recursion): one level per axis.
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
    const Index most = std::max<Index>(maxBytes / (bytes / extent) / cut.granule, 1) * cut.granule;
    const Index count = (extent + most - 1) / most;
    const Index step = ((extent + count - 1) / count + cut.granule - 1) / cut.granule * cut.granule;
    for (Index first = 0; first < extent; first += step)
    {
        forEachStagedPart(sliced(move, cut.axis, first, std::min(step, extent - first)), direction,
                          maxBytes, visit);
    }
}

} // namespace gmx::prim::detail

#endif
