/*! \internal \file
 * \brief Adds an array of terms to exact sums, for code that does not include Highway.
 */
#ifndef MDPRIM_REDUCTION_EXACT_CPU_EXACT_TERMS_H
#define MDPRIM_REDUCTION_EXACT_CPU_EXACT_TERMS_H

#include "gromacs/reduction/exact/cpu/sum_array.h"

namespace gmx::prim::detail
{

/*! \brief Adds \p count dense rows of \p width terms to as many \p sums, from the \p first.
 *
 * The thread must be in the default floating-point mode.
 */
void addRows(SumArray& sums, int first, int width, const double* rows, Index count);
void addRows(SumArray& sums, int first, int width, const float* rows, Index count);

} // namespace gmx::prim::detail

#endif
