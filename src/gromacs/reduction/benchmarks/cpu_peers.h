/*! \internal \file
 * \brief Plain, inexact sums on one thread.
 */
#ifndef MDPRIM_REDUCTION_BENCHMARKS_CPU_PEERS_H
#define MDPRIM_REDUCTION_BENCHMARKS_CPU_PEERS_H

#include <numeric>

#include "gromacs/gpu_utils/layout.h"

namespace gmx::prim::test
{

template<typename T>
T orderedSum(const T* values, Index count)
{
    return std::accumulate(values, values + count, T(0));
}

float vectorisedSum(const float* values, Index count);
double vectorisedSum(const double* values, Index count);

} // namespace gmx::prim::test

#endif
