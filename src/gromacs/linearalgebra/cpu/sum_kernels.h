/*! \internal \file
 * \brief Makes the terms of the exact sums with SIMD, on a thread in the default float mode.
 */
#ifndef MDPRIM_LINEARALGEBRA_CPU_SUM_KERNELS_H
#define MDPRIM_LINEARALGEBRA_CPU_SUM_KERNELS_H

#include "gromacs/linearalgebra/detail/entry_points.h"
#include "gromacs/reduction/exact/cpu/sum_array.h"

namespace gmx::prim::detail
{

/*! \brief Adds the terms of \p count contiguous numbers to \p sums.
 *
 * Complex products go to two sums, and all else to one. For squares, \p y is \p x.
 */
void addContiguous(SumArray& sums, BlasSum sum, ScalarType type, const void* x, const void* y,
                   Index count);

} // namespace gmx::prim::detail

#endif
