/*! \internal \file
 * \brief Asks CUDA what kind of memory a pointer names.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_POINTER_QUERY_H
#define MDPRIM_GPU_UTILS_CUDA_POINTER_QUERY_H

#include <cuda_runtime_api.h>

#include "gromacs/gpu_utils/arrays/region.h"
#include "gromacs/gpu_utils/device.h"

namespace gmx::prim::detail
{

//! Returns the kind of memory at \p pointer. It creates no context.
cudaMemoryType memoryTypeOf(const void* pointer) noexcept;

//! Does the same, or throws std::invalid_argument if \p device cannot use that memory.
cudaMemoryType requireMemoryOf(Device device, const char* what, const void* pointer);

//! Returns the GPU's address for the start of \p range if one pinned allocation holds it, or null.
char* mappedAddress(const ByteRange& range);

} // namespace gmx::prim::detail

#endif
