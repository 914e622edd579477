/*! \internal \file
 * \brief The order in which reducers join values, on every back end.
 *
 * Each node of the tree covers an aligned power of two of indices. One whose right half lies past
 * the end takes the value of its left half.
 */
#ifndef MDPRIM_REDUCTION_JOIN_JOIN_TREE_H
#define MDPRIM_REDUCTION_JOIN_JOIN_TREE_H

#include "gromacs/gpu_utils/layout.h"
#include "gromacs/math/strict_arithmetic.h"

namespace gmx::prim::detail
{

constexpr int c_maxValueBytes = 256;

//! Whether a reducer says that it gives the same in any order, which makes the tree needless.
template<typename Reducer, typename = void>
inline constexpr bool c_isOrderFree = false;
template<typename Reducer>
inline constexpr bool c_isOrderFree<Reducer, std::enable_if_t<Reducer::c_isOrderFree>> = true;

//! Returns the least power of two, from \p least, of which \p parts cover \p count.
MDPRIM_HOST_DEVICE inline Index spanCovering(Index count, Index parts, Index least = 1)
{
    Index span = least;
    while (span * parts < count)
    {
        span *= 2;
    }
    return span;
}

//! Returns the node over \p Width indices from \p first, of which at least one is before \p end.
#ifdef __NVCC__
#    pragma nv_exec_check_disable // Each back end passes lambdas that only it can call.
#endif
template<int Width, typename Reducer, typename Values>
MDPRIM_INLINE auto joinLeaves(const Reducer& reducer, const Values& values, Index first, Index end)
        -> decltype(values(first))
{
    if constexpr (Width == 1)
    {
        return values(first);
    }
    else
    {
        const auto left = joinLeaves<Width / 2>(reducer, values, first, end);
        const Index middle = first + Width / 2;
        return middle < end
                       ? reducer.join(left, joinLeaves<Width / 2>(reducer, values, middle, end))
                       : left;
    }
}

} // namespace gmx::prim::detail

#endif
