/*! \internal \file
 * \brief Updates lines with SIMD, on the calling thread, which is in the default float mode.
 */
#ifndef MDPRIM_LINEARALGEBRA_CPU_UPDATE_KERNELS_H
#define MDPRIM_LINEARALGEBRA_CPU_UPDATE_KERNELS_H

#include "gromacs/linearalgebra/detail/plan.h"
#include "gromacs/linearalgebra/detail/update_kind.h"

namespace gmx::prim::detail
{

//! A line of up to so many bytes stays in the first cache of any CPU.
constexpr Index c_alwaysCachedBytes = 16384;

//! Updates \p y with the factors in \p column, as updateArray() does.
using LineUpdater = void (*)(const FactorTable* alpha, const Line& x, const FactorTable* beta,
                             const Line& y, Index column);

LineUpdater lineUpdater(Update kind, ScalarType type);

} // namespace gmx::prim::detail

#endif
