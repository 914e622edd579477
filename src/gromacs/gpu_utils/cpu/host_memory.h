/*! \internal \file
 * \brief Aligned host allocations.
 */
#ifndef MDPRIM_GPU_UTILS_CPU_HOST_MEMORY_H
#define MDPRIM_GPU_UTILS_CPU_HOST_MEMORY_H

#include <cstdlib>

#include "gromacs/gpu_utils/errors.h"
#include "gromacs/gpu_utils/message.h"

namespace gmx::prim::detail
{

//! Returns memory for std::free(), or throws OutOfMemoryError.
inline void* allocateHost(std::size_t bytes, std::size_t alignment)
{
    void* memory = std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
    if (memory == nullptr)
    {
        fail<OutOfMemoryError>("cannot allocate ", bytes, " bytes of host memory");
    }
    return memory;
}

} // namespace gmx::prim::detail

#endif
