/*! \internal \file
 * \brief Finds the block of a grid that finishes last, and so can merge what the others wrote.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_LAST_BLOCK_H
#define MDPRIM_GPU_UTILS_CUDA_LAST_BLOCK_H

#include <cuda_runtime.h>

namespace gmx::prim::detail
{

//! Returns, to the whole block, whether it arrived last of \p blocks, and so sees what they wrote.
__device__ inline bool arrivesLast(unsigned* ticket, unsigned blocks)
{
    __syncthreads();
    unsigned earlier = 0;
    if (threadIdx.x == 0)
    {
        // The last arrival wraps the ticket to zero for the next launch.
        asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;"
                     : "=r"(earlier)
                     : "l"(ticket), "r"(blocks - 1)
                     : "memory");
    }
    return __syncthreads_or(threadIdx.x == 0 && earlier == blocks - 1) != 0;
}

} // namespace gmx::prim::detail

#endif
