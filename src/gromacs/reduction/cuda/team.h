/*! \internal \file
 * \brief The threads that share a piece of work, and how their blocks hand over to the last one.
 */
#ifndef MDPRIM_REDUCTION_CUDA_TEAM_H
#define MDPRIM_REDUCTION_CUDA_TEAM_H

#include <cstdint>

#include "gromacs/gpu_utils/cuda/launch.h"
#include "gromacs/math/collectives.h"

namespace gmx::prim::detail
{

constexpr unsigned c_warpLanes = 32;
//! The block size of the reduction kernels.
constexpr unsigned c_blockThreads = 256;

//! Whole warps, and this thread's place among them.
struct Team
{
    unsigned rank, size;
};

//! Returns the threads of the grid's x axis.
__device__ inline Team gridTeam()
{
    return { blockIdx.x * blockDim.x + threadIdx.x, gridDim.x * blockDim.x };
}

//! Returns the threads of this block, whatever its shape.
__device__ inline Team blockTeam()
{
    return { (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x,
             blockDim.x * blockDim.y * blockDim.z };
}

/*! \brief Waits for the stream's earlier work. A kernel of GpuCall::launch() calls it before it
 * touches global memory.
 */
__device__ inline void awaitEarlierWork()
{
    waitForEarlierKernel();
    letNextKernelStart();
}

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
