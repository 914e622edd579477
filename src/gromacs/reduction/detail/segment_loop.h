/*! \internal \file
 * \brief Shares segments among threads, in the default floating-point mode.
 */
#ifndef MDPRIM_REDUCTION_DETAIL_SEGMENT_LOOP_H
#define MDPRIM_REDUCTION_DETAIL_SEGMENT_LOOP_H

#include "gromacs/gpu_utils/cpu/ranges.h"
#include "gromacs/reduction/segments.h"

namespace gmx::prim::detail
{

//! Calls `run(segment, mayUseThreads)`: on threads if they are many, or else one after another.
void forEachSegment(const SegmentTable& segments, FunctionRef<void(Index, bool)> run);

} // namespace gmx::prim::detail

#endif
