/*! \internal \file
 * \brief Brings a map's indices to a GPU, and checks them there.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_CUDA_MAP_KERNELS_H
#define MDPRIM_GPU_UTILS_TRANSFER_CUDA_MAP_KERNELS_H

#include <cstdint>

#include "gromacs/gpu_utils/transfer/plan/copy_task.h"

namespace gmx::prim::detail
{

/*! \brief Queues \p task, a copy of integers to a dense list of indices below \p bound.
 *
 * A bad index is reported, and stored as MapIndices::c_outside. Given \p seen, a zero bit for each
 * item, an index that has come before is reported too, and stored as MapIndices::c_repeated.
 */
void copyIndices(const Stream& stream, const CopyTask& task, Index bound, std::uint32_t* seen,
                 Faults* faults);

//! Queues \p task, a plain copy from pinned memory, and marks its \p end.
void uploadPinnedIndices(const Stream& stream, const CopyTask& task, Event* end);

//! Waits for \p stream if \p indices are in pinned or managed memory, which its work may write.
void awaitWritersOf(const Stream& stream, const void* indices);

} // namespace gmx::prim::detail

#endif
