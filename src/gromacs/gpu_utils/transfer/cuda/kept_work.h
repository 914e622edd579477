/*! \internal \file
 * \brief What a prepared transfer keeps of a GPU's, with no CUDA header.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_CUDA_KEPT_WORK_H
#define MDPRIM_GPU_UTILS_TRANSFER_CUDA_KEPT_WORK_H

#include <cstddef>
#include <memory>

#include "gromacs/gpu_utils/transfer/plan/copy_task.h"

namespace gmx::prim::detail
{

struct KeptLaunches;

//! Plans \p tasks, which touch device memory alone. It reuses what \p launches points to.
void keepLaunches(const Stream& stream, CopyTasks tasks, std::shared_ptr<KeptLaunches>* launches);
void launchAgain(const Stream& stream, const KeptLaunches& launches);

//! Returns pinned memory that \p stream keeps, and lends again once no one else holds it.
std::shared_ptr<void> borrowHostBuffer(const Stream& stream, std::size_t bytes);

} // namespace gmx::prim::detail

#endif
