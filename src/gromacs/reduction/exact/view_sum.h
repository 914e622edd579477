/*! \internal \file
 * \brief What each back end implements behind sum.h.
 */
#ifndef MDPRIM_REDUCTION_EXACT_VIEW_SUM_H
#define MDPRIM_REDUCTION_EXACT_VIEW_SUM_H

#include "gromacs/gpu_utils/arrays/walk.h"
#include "gromacs/reduction/sum.h"

namespace gmx::prim::detail
{

//! The walk reaches component 0 of each item; its offsets count scalars.
struct WalkedItems
{
    const void* data;
    ScalarType type;
    Walk walk;
    Index components;
    Index componentStride;

    template<typename Scalar>
    MDPRIM_HOST_DEVICE const Scalar* start(Index component) const
    {
        return static_cast<const Scalar*>(data) + component * componentStride;
    }
};

void sumOnCpu(const WalkedItems& items, const Results& results);
void sumOnGpu(const Stream& stream, const WalkedItems& items, SumMode mode, const Results& results);

void sumIntegersOnCpu(const WalkedItems& items, const Results& results);
void sumIntegersOnGpu(const Stream& stream, const WalkedItems& items, const Results& results);

} // namespace gmx::prim::detail

#endif
