/*! \internal \file
 * \brief Shares indices of unknown cost among threads.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_CPU_RANGES_H
#define MDPRIM_GPU_UTILS_CPU_RANGES_H

#include "gromacs/gpu_utils/detail/function_ref.h"
#include "gromacs/gpu_utils/layout.h"

namespace gmx::prim::detail
{

//! Calls `run(begin, end)` on parts of [0, count), on threads if that takes long enough.
void forEachRange(Index count, FunctionRef<void(Index, Index)> run);

//! Does forEachRange() with each thread in the default floating-point mode.
void forEachRangeInDefaultMode(Index count, FunctionRef<void(Index, Index)> run);

} // namespace gmx::prim::detail

#endif
