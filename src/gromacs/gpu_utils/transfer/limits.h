/*! \internal \file
 * \brief The limits that the public options and the tasks share.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_LIMITS_H
#define MDPRIM_GPU_UTILS_TRANSFER_LIMITS_H

namespace gmx::prim::detail
{

//! The most components that can each have an origin or a fill value of their own.
constexpr int c_valueSlots = 4;
//! The most arrays that a copy adds to its source.
constexpr int c_maxAddends = 3;

} // namespace gmx::prim::detail

#endif
