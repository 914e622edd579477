/*! \internal \file
 * \brief What each back end implements behind sum.h.
 */
#ifndef MDPRIM_REDUCTION_VIEW_SUM_H
#define MDPRIM_REDUCTION_VIEW_SUM_H

#include "gromacs/reduction/sum.h"
#include "gromacs/reduction/walk.h"

namespace gmx::prim::detail
{

//! The walk reaches component 0 of each item; its offsets count scalars.
template<typename Scalar>
struct WalkedItems
{
    const Scalar* data;
    Walk walk;
    Index components;
    Index componentStride;
};

template<typename Scalar>
void sumOnCpu(const WalkedItems<Scalar>& items, SumMode mode, const Results& results);
template<typename Scalar>
void sumOnGpu(const Stream& stream, const WalkedItems<Scalar>& items, SumMode mode,
              const Results& results);

} // namespace gmx::prim::detail

#endif
