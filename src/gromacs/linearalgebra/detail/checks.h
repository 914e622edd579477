/*! \internal \file
 * \brief The checks of a BLAS call's operands that go beyond those of any array.
 *
 * \ingroup module_linearalgebra
 */
#ifndef MDPRIM_LINEARALGEBRA_DETAIL_CHECKS_H
#define MDPRIM_LINEARALGEBRA_DETAIL_CHECKS_H

#include "gromacs/gpu_utils/arrays/checks.h"
#include "gromacs/linearalgebra/detail/factor_table.h"

namespace gmx::prim::detail
{

//! Throws if the views, whose shapes agree, share memory and are not the same view.
void requireSameOrDisjoint(const AnyArray& x, const AnyArray& y);

/*! \brief Throws unless \p factors are within reach and suit numbers of \p type, and a row has one
 * of them, or one for each of \p count \p things.
 */
void requireFactors(const Stream& stream, const FactorTable& factors, ScalarType type, Index count,
                    const char* things);

//! Throws unless \p factors can multiply \p x while \p x is written.
void requireFactorsFor(const Stream& stream, const FactorTable& factors, const AnyArray& x);

} // namespace gmx::prim::detail

#endif
