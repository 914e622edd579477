/*! \internal \file
 * \brief Splits a task between host and GPU into two that meet in a staging buffer.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_PLAN_STAGING_H
#define MDPRIM_GPU_UTILS_TRANSFER_PLAN_STAGING_H

#include <algorithm>

#include "gromacs/gpu_utils/arrays/overlap.h"
#include "gromacs/gpu_utils/detail/stream_backend.h"
#include "gromacs/gpu_utils/transfer/plan/copy_task.h"

namespace gmx::prim::detail
{

//! The two halves of a task. Either may be empty.
struct StagedTask
{
    CopyTask host;
    CopyTask device;
};

inline const StridedBuffer& hostSide(const CopyTask& task, Direction direction)
{
    return direction == Direction::Upload ? task.from : task.to;
}

//! Returns the host memory that \p task can reach, which is all of it if a map picks the items.
ByteRange hostReach(const CopyTask& task, Direction direction);

//! Returns whether the host side is one run without gaps, which the bus carries in full packets.
bool isDenseOnHost(const CopyTask& task, Direction direction);

//! Returns the bytes of \p task if it is one plain copy of consecutive bytes, and otherwise 0.
Index plainCopyBytes(const CopyTask& task);

//! Returns the bytes that each scalar of \p task takes in the buffer: none for a constant.
Index stagedScalarBytes(const CopyTask& task);

/*! \brief Splits \p task so that the host streams through memory and the GPU changes the layout.
 *
 * The buffer is dense, in the host array's order, and holds the narrower of the two types unless
 * the task adds. Both halves have the axes of \p task.
 */
StagedTask staged(const CopyTask& task, Direction direction, char* buffer);

//! Returns the bytes of the device's side if a plain copy may replace or fetch them all, or else 0.
Index imageBytes(const CopyTask& task, Direction direction);

//! Splits \p task so that the host does all the work, on an image of the device's side.
StagedTask stagedAsImage(const CopyTask& task, Direction direction, char* buffer);

//! Calls \p visit with parts of \p task that take at most \p maxBytes each, in the host's order.
template<typename Visit>
void forEachStagedPart(const CopyTask& task, Direction direction, Index maxBytes,
                       const Visit& visit)
{
    const Index bytes = stagedScalarBytes(task);
    forEachPart(task, hostSide(task, direction), bytes > 0 ? maxBytes / bytes : task.size(), visit);
}

} // namespace gmx::prim::detail

#endif
