/*! \libinternal \file
 * \brief Views whose numbers are stored in fixed point, or split over two arrays.
 *
 * \inlibraryapi
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_ENCODED_VIEW_H
#define MDPRIM_GPU_UTILS_ENCODED_VIEW_H

#include <type_traits>

#include "gromacs/gpu_utils/operand.h"
#include "gromacs/gpu_utils/view.h"

namespace gmx::prim
{
namespace detail
{
Operand fixedPointOperand(Operand integers, double scale);
Operand splitOperand(Operand high, const Operand& low);
} // namespace detail

//! \libinternal \brief A side of a transfer, from fixedPoint() or highAndLow(), stored as \p T.
template<typename T>
struct EncodedView
{
    //! What the transfer reads or writes.
    detail::Operand operand;
};

/*! \brief Treats 64-bit integers as fixed-point numbers: \p scale, such as 2^32, stands for 1.
 *
 * A transfer into it rounds to the nearest integer, ties to even. Unsigned storage is read as two's
 * complement, since CUDA's `atomicAdd` makes engines declare it so.
 *
 * \throws std::invalid_argument unless \p scale is positive and finite.
 */
template<typename T>
EncodedView<T> fixedPoint(const View<T>& integers, double scale)
{
    using Scalar = detail::InnermostScalar<T>;
    static_assert(std::is_integral_v<Scalar> && sizeof(Scalar) == 8,
                  "Fixed point is stored in 64-bit integers");
    return { detail::fixedPointOperand(detail::operandOf(integers), scale) };
}

/*! \brief Treats two float arrays as one of double-single numbers: \p low holds what \p high lost.
 *
 * \throws std::invalid_argument unless both have the same layout and device.
 */
template<typename T>
EncodedView<T> highAndLow(const View<T>& high, const View<T>& low)
{
    static_assert(std::is_same_v<detail::InnermostScalar<T>, float>,
                  "Double-single words are floats");
    return { detail::splitOperand(detail::operandOf(high), detail::operandOf(low)) };
}

namespace detail
{

template<typename T>
Operand operandOf(const EncodedView<T>& view)
{
    return view.operand;
}

} // namespace detail
} // namespace gmx::prim

#endif
