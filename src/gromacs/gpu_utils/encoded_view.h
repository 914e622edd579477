/*! \libinternal \file
 * \brief Views whose numbers are stored in fixed point, or split over two arrays.
 *
 * \inlibraryapi
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_ENCODED_VIEW_H
#define MDPRIM_GPU_UTILS_ENCODED_VIEW_H

#include <type_traits>

#include "gromacs/gpu_utils/arrays/adapter.h"
#include "gromacs/gpu_utils/arrays/any_array.h"
#include "gromacs/gpu_utils/transfer/operand.h"
#include "gromacs/gpu_utils/view.h"

namespace gmx::prim
{
namespace detail
{
AnyArray asFixedPoint(AnyArray integers, double scale);
AnyArray asHighWords(AnyArray high, const AnyArray& low);
} // namespace detail

//! \libinternal \brief A side of a transfer, from fixedPoint() or highAndLow(), stored as \p T.
template<typename T>
struct EncodedView
{
    //! What the transfer reads or writes.
    detail::KeptArray array;
    //! The host containers behind it, which a prepared transfer watches.
    detail::ContainerProbe container = {}, lowContainer = {};
};

/*! \brief Treats 64-bit integers as fixed-point numbers: \p scale, such as 2^32, stands for 1.
 *
 * A transfer into it rounds to the nearest integer, ties to even. Unsigned storage is read as two's
 * complement, since CUDA's `atomicAdd` makes engines declare it so.
 *
 * \throws std::invalid_argument unless \p scale is positive and finite.
 */
template<typename X>
EncodedView<detail::ElementOf<X>> fixedPoint(X&& integers, double scale)
{
    using Scalar = detail::InnermostScalar<detail::ElementOf<X>>;
    static_assert(std::is_integral_v<Scalar> && sizeof(Scalar) == 8,
                  "Fixed point is stored in 64-bit integers");
    const detail::Operand operand = detail::operandOf(std::forward<X>(integers));
    return { detail::asFixedPoint(operand.array, scale), operand.container };
}

/*! \brief Treats two float arrays as one of double-single numbers: \p low holds what \p high lost.
 *
 * \throws std::invalid_argument unless both have the same layout and device.
 */
template<typename High, typename Low>
EncodedView<detail::ElementOf<High>> highAndLow(High&& high, Low&& low)
{
    static_assert(std::is_same_v<detail::InnermostScalar<detail::ElementOf<High>>, float>
                          && std::is_same_v<detail::ElementOf<High>, detail::ElementOf<Low>>,
                  "Double-single words are floats, in two arrays of one type");
    const detail::Operand highs = detail::operandOf(std::forward<High>(high));
    const detail::Operand lows = detail::operandOf(std::forward<Low>(low));
    return { detail::asHighWords(highs.array, lows.array), highs.container, lows.container };
}

namespace detail
{

template<typename X>
inline constexpr bool c_isEncodedView = false;
template<typename T>
inline constexpr bool c_isEncodedView<EncodedView<T>> = true;

template<typename X>
inline constexpr bool c_isSide = c_isArray<X> || c_isEncodedView<Plain<X>>;

template<typename X, typename Class = Plain<X>>
struct SideElementFinder
{
    using Type = ElementOf<X>;
};
template<typename X, typename T>
struct SideElementFinder<X, EncodedView<T>>
{
    using Type = T;
};

//! The element of an array or an EncodedView, const if it cannot be written.
template<typename X>
using SideElement = typename SideElementFinder<X>::Type;

template<typename X>
Operand sideOf(X&& x)
{
    if constexpr (c_isEncodedView<Plain<X>>)
    {
        return { x.array, x.container, x.lowContainer };
    }
    else
    {
        return operandOf(std::forward<X>(x));
    }
}

} // namespace detail
} // namespace gmx::prim

#endif
