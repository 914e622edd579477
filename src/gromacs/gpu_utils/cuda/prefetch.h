/*! \internal \file
 * \brief Asks for memory ahead of a kernel's loads.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_PREFETCH_H
#define MDPRIM_GPU_UTILS_CUDA_PREFETCH_H

#include <cstdint>

#include "gromacs/gpu_utils/layout.h"

namespace gmx::prim::detail
{

//! Asks for the memory from \p first to \p end in the shared cache. It need not awaitEarlierWork().
__device__ inline void prefetchRange([[maybe_unused]] const char* first,
                                     [[maybe_unused]] const char* end)
{
#if __CUDA_ARCH__ >= 900
    constexpr std::uintptr_t c_unit = 16;
    first += (0 - reinterpret_cast<std::uintptr_t>(first)) % c_unit;
    if (end - first >= Index{ c_unit })
    {
        asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;"
                     :
                     : "l"(first), "r"(static_cast<unsigned>((end - first) / c_unit * c_unit)));
    }
#endif
}

} // namespace gmx::prim::detail

#endif
