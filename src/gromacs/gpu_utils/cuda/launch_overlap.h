/*! \internal \file
 * \brief The kernel's side of LaunchShape::overlapsEarlier.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_LAUNCH_OVERLAP_H
#define MDPRIM_GPU_UTILS_CUDA_LAUNCH_OVERLAP_H

#include <cuda_runtime.h>

namespace gmx::prim::detail
{

//! Returns once the kernel before this one has finished and its stores are visible.
__device__ inline void waitForEarlierKernel()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" : : : "memory");
#endif
}

//! Once every block has called this or ended, a following kernel that overlaps may start.
__device__ inline void letNextKernelStart()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/*! \brief Waits for the stream's earlier work. A kernel of GpuCall::launch() calls it before it
 * touches global memory.
 */
__device__ inline void awaitEarlierWork()
{
    waitForEarlierKernel();
    letNextKernelStart();
}

} // namespace gmx::prim::detail

#endif
