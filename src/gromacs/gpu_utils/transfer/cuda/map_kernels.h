/*! \internal \file
 * \brief Checks a map's indices on a GPU.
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

//! Waits for \p stream if \p indices are in pinned or managed memory, which its work may write.
void awaitWritersOf(const Stream& stream, const void* indices);

} // namespace gmx::prim::detail

#endif
