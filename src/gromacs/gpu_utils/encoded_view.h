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
    return { detail::asFixedPoint(detail::scalarsOf(detail::asView(std::forward<X>(integers))),
                                  scale) };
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
    return { detail::asHighWords(detail::scalarsOf(detail::asView(std::forward<High>(high))),
                                 detail::scalarsOf(detail::asView(std::forward<Low>(low)))) };
}

namespace detail
{

template<typename T>
const AnyArray& scalarsOf(const EncodedView<T>& view)
{
    return view.array;
}

} // namespace detail
} // namespace gmx::prim

#endif
