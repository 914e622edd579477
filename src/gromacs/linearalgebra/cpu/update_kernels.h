/*! \internal \file
 * \brief Updates lines with SIMD, on the calling thread, which is in the default float mode.
 */
#ifndef MDPRIM_LINEARALGEBRA_CPU_UPDATE_KERNELS_H
#define MDPRIM_LINEARALGEBRA_CPU_UPDATE_KERNELS_H

#include "gromacs/linearalgebra/plan.h"

namespace gmx::prim::detail
{

//! Sets x to alpha x, with the factor in \p column.
void scaleLine(NumberType type, const FactorTable& alpha, Index column, const Line& x);

//! Sets y to alpha x + beta y, with the factors in \p column. Without \p beta it is 1.
void combineLines(NumberType type, const FactorTable& alpha, const FactorTable* beta, Index column,
                  const Line& x, const Line& y);

void swapLines(NumberType type, const Line& x, const Line& y);

} // namespace gmx::prim::detail

#endif
