/*! \internal \file
 * \brief Shares segments among threads, in the default floating-point mode.
 */
#ifndef MDPRIM_REDUCTION_DETAIL_SEGMENT_LOOP_H
#define MDPRIM_REDUCTION_DETAIL_SEGMENT_LOOP_H

#include "gromacs/gpu_utils/cpu/ranges.h"
#include "gromacs/reduction/detail/segment_table.h"

namespace gmx::prim::detail
{

//! Calls `run(segment, mayUseThreads)` for those of \p leastLength or more: on threads if they are
//! many, or else one after another.
void forEachSegment(const SegmentTable& segments, FunctionRef<void(Index, bool)> run,
                    Index leastLength = 0);

//! The indices of some segments, from place `skipped` of each up to place `limit`.
struct SegmentSpan
{
    Index firstSegment, endSegment;
    Index skipped, limit;
};

//! Calls `run(span)` on threads, for spans that cover each index once.
void forEachSpan(const SegmentTable& segments, FunctionRef<void(const SegmentSpan&)> run);

} // namespace gmx::prim::detail

#endif
