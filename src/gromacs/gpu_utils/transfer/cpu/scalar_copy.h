/*! \internal \file
 * \brief The host loop that can run any task, one scalar at a time.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_CPU_SCALAR_COPY_H
#define MDPRIM_GPU_UTILS_TRANSFER_CPU_SCALAR_COPY_H

#include "gromacs/gpu_utils/transfer/plan/copy_task.h"

namespace gmx::prim::detail
{

//! Runs \p task with its place in ElementOperations, and returns its faults.
unsigned copyScalars(const CopyTask& task, int operation);

} // namespace gmx::prim::detail

#endif
