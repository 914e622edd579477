/*! \internal \file
 * \brief Orders and merges the axes that two arrays share.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_AXES_H
#define MDPRIM_GPU_UTILS_ARRAYS_AXES_H

#include <array>

#include "gromacs/gpu_utils/layout.h"

namespace gmx::prim::detail
{

//! A layout's three axes and one for the scalars in an element.
constexpr int c_scalarAxes = 4;

using AxisList = std::array<int, c_scalarAxes>;
using PerAxis = Index[c_scalarAxes];

//! Returns the axes from the shortest stride to the longest, then those of extent 1.
AxisList axesByStride(const PerAxis& extents, const PerAxis& strides);

//! How far the first element of each array has moved.
struct StartShifts
{
    Index leader, follower;
};

/*! \brief Makes the leader's strides positive, and folds each axis that only continues a faster one
 * into it.
 *
 * \p order is the leader's axesByStride(). An axis whose bit is set in \p fixedAxes stays as it is.
 * One that is folded away is left with the extent 1.
 */
StartShifts mergeAxes(PerAxis& extents, PerAxis& leader, PerAxis& follower, const AxisList& order,
                      unsigned fixedAxes = 0);

} // namespace gmx::prim::detail

#endif
