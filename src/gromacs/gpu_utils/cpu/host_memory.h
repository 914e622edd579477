/*! \internal \file
 * \brief Aligned host allocations.
 */
#ifndef MDPRIM_GPU_UTILS_CPU_HOST_MEMORY_H
#define MDPRIM_GPU_UTILS_CPU_HOST_MEMORY_H

#include <cstdlib>

#include <sys/mman.h>

#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/errors.h"

namespace gmx::prim::detail
{

//! Returns memory for std::free(), or throws OutOfMemoryError.
inline void* allocateHost(std::size_t bytes, std::size_t alignment)
{
    // With huge pages, a transposition or a gather does not miss the TLB at each step.
    constexpr std::size_t c_hugePageBytes = std::size_t{ 2 } << 20;
    alignment = bytes >= 4 * c_hugePageBytes ? c_hugePageBytes : alignment;
    void* memory = std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
    if (memory == nullptr)
    {
        fail<OutOfMemoryError>("cannot allocate ", bytes, " bytes of host memory");
    }
#ifdef MADV_HUGEPAGE
    if (alignment == c_hugePageBytes)
    {
        madvise(memory, bytes, MADV_HUGEPAGE);
    }
#endif
    return memory;
}

} // namespace gmx::prim::detail

#endif
