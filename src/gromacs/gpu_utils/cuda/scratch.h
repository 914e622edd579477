/*! \internal \file
 * \brief Memory that a stream keeps for its operations. It may be allocated during a capture.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_SCRATCH_H
#define MDPRIM_GPU_UTILS_CUDA_SCRATCH_H

#include <cstddef>

#include "gromacs/gpu_utils/arrays/allocation.h"
#include "gromacs/gpu_utils/device.h"

namespace gmx::prim::detail
{

//! Freeing it waits for the GPU. That is safe during a capture, and after a reset.
using ScratchMemory = Allocation;

//! Returns memory of \p gpu that is already zero.
ScratchMemory allocateDeviceScratch(Device gpu, std::size_t bytes);

/*! \brief Returns pinned host memory, not initialised, that kernels reach at the same address.
 *
 * Where the system refuses to pin, it is managed memory, which works alike but slowly.
 */
ScratchMemory allocateMappedScratch(Device gpu, std::size_t bytes);

} // namespace gmx::prim::detail

#endif
