/*! \internal \file
 * \brief The host loop that can run any move, one scalar at a time.
 */
#ifndef MDPRIM_GPU_UTILS_CPU_SCALAR_MOVE_H
#define MDPRIM_GPU_UTILS_CPU_SCALAR_MOVE_H

#include "gromacs/gpu_utils/planner/move.h"

namespace gmx::prim::detail
{

//! Runs \p move with its place in ElementOperations, and returns whether every value fitted.
bool moveScalars(const Move& move, int operation);

} // namespace gmx::prim::detail

#endif
