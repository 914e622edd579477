/*! \internal \file
 * \brief Sums and ranks within a whole warp of a 1-D block.
 */
#ifndef MDPRIM_SORTING_CUDA_WARP_CUH
#define MDPRIM_SORTING_CUDA_WARP_CUH

#include "gromacs/gpu_utils/cuda/team.h"

namespace gmx::prim::detail
{

__device__ inline unsigned laneIndex()
{
    return threadIdx.x % c_warpLanes;
}

//! Returns the mask of the lanes before this one.
__device__ inline unsigned earlierLanes()
{
    return (1U << laneIndex()) - 1;
}

//! Returns this lane's \p value plus those of the lanes before it.
template<typename Word>
__device__ Word runningSumInWarp(Word value)
{
#pragma unroll
    for (unsigned distance = 1; distance < c_warpLanes; distance *= 2)
    {
        const Word earlier = __shfl_up_sync(c_allLanes, value, distance);
        value += laneIndex() >= distance ? earlier : 0;
    }
    return value;
}

} // namespace gmx::prim::detail

#endif
