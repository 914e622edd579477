/*! \internal \file
 * \brief The hand-written kernels that engines use today.
 */
#ifndef MDPRIM_GPU_UTILS_BENCHMARKS_PEERS_H
#define MDPRIM_GPU_UTILS_BENCHMARKS_PEERS_H

#include <cuda_runtime_api.h>

#include "gromacs/gpu_utils/layout.h"

namespace gmx::prim::test
{

//! Narrows xyz rows into three planes.
void narrowToPlanes(cudaStream_t stream, const double* rows, float* planes, Index atoms);
//! Narrows xyz rows into xyzq, and leaves q alone.
void narrowToXyzq(cudaStream_t stream, const double* rows, float* xyzq, Index atoms);
//! Gathers xyz rows through a map with holes.
void gatherRows(cudaStream_t stream, const float* from, const int* map, float* to, Index atoms);

// These overlap their launch with the kernel before, as the library's do.

//! Gathers xyz rows into xyzq, and leaves holes and q alone.
void gatherToXyzq(cudaStream_t stream, const float* rows, const int* map, float* xyzq, Index slots);
//! Stores each atom's gathered force plus its mesh force.
void sumForces(cudaStream_t stream, const float* grid, const int* map, const float* mesh,
               float* forces, Index atoms);
//! Reads each index once, and stores nothing unless one is below -1.
void readIndices(cudaStream_t stream, int* indices, Index count);

//! Stands in for an engine's force kernel, with next to no work.
void shortKernel(cudaStream_t stream, const float* xyzq, float* forces, Index atoms);

} // namespace gmx::prim::test

#endif
