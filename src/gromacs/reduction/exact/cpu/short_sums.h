/*! \internal \file
 * \brief Sums many components of a few items, with one SIMD lane for each component.
 */
#ifndef MDPRIM_REDUCTION_EXACT_CPU_SHORT_SUMS_H
#define MDPRIM_REDUCTION_EXACT_CPU_SHORT_SUMS_H

#include "gromacs/gpu_utils/detail/function_ref.h"
#include "gromacs/reduction/exact/view_sum.h"

namespace gmx::prim::detail
{

//! Returns whether a long integer for each component would cost more than its terms.
bool areShortSums(const WalkedItems& items, const Results& results);

//! Writes such sums, and calls `sumOthers(first, count)` for those that two doubles cannot hold.
void sumShortOnCpu(const WalkedItems& items, const Results& results,
                   FunctionRef<void(Index, Index)> sumOthers);

} // namespace gmx::prim::detail

#endif
