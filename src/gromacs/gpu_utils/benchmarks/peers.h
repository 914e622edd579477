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

} // namespace gmx::prim::test

#endif
