/*! \internal \file
 * \brief The threads that share a piece of work.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_TEAM_H
#define MDPRIM_GPU_UTILS_CUDA_TEAM_H

#include <cstdint>

#include "gromacs/math/collectives.h"

namespace gmx::prim::detail
{

constexpr unsigned c_warpLanes = 32;
//! The block size of the kernels that GpuCall launches.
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

} // namespace gmx::prim::detail

#endif
