/*! \internal \file
 * \brief CUB's reductions, with their scratch memory allocated once.
 */
#ifndef MDPRIM_REDUCTION_BENCHMARKS_GPU_PEERS_H
#define MDPRIM_REDUCTION_BENCHMARKS_GPU_PEERS_H

#include "gromacs/gpu_utils/stream.h"
#include "gromacs/reduction/benchmarks/workloads.h"
#include "testutils/comparison.h"

namespace gmx::prim::test
{

template<typename T>
Timer cubSum(const Stream& stream, const T* values, Index count);

//! Returns an empty timer if this CCCL has no reproducible sum.
template<typename T>
Timer cubReproducibleSum(const Stream& stream, const T* values, Index count);

template<typename T>
Timer cubCallPerQuantity(const Stream& stream, MotionTerms<T> terms, Index count);

template<typename T>
Timer cubFusedSum(const Stream& stream, MotionTerms<T> terms, Index count);

Timer cubSegmentedSum(const Stream& stream, const double* values, const int* offsets,
                      Index segments);

Timer cubArgMax(const Stream& stream, const float* values, Index count);

} // namespace gmx::prim::test

#endif
