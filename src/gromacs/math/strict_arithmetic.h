/*! \libinternal \file
 * \brief IEEE 754 operations that no compiler flag can reorder, fuse, approximate or flush.
 *
 * Each takes float or double, and long double on the host, and rounds once, to nearest. Kernels
 * keep subnormals even under `--use_fast_math`; the host follows the process's flush mode.
 * \ref page_math says which loops over them vectorise.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_STRICT_ARITHMETIC_H
#define MDPRIM_MATH_STRICT_ARITHMETIC_H

#include <type_traits>

#include "gromacs/math/detail/cpu_instructions.h"
#include "gromacs/math/detail/gpu_instructions.h"

namespace gmx::prim
{
namespace detail
{

/*! \brief Returns \p a, rounded for good: if it is a product, no sum can fuse with it.
 *
 * The result of every strict operation is settled. Sums of settled values need no protection of
 * their own, which makes a long chain of them cheaper.
 */
template<typename T>
MDPRIM_INLINE constexpr T settled(T a)
{
    return __builtin_is_constant_evaluated() ? a : Instructions<T>::settled(a);
}

template<typename T>
MDPRIM_INLINE constexpr T addSettled(T a, T b)
{
    return __builtin_is_constant_evaluated() ? a + b : Instructions<T>::addSettled(a, b);
}

template<typename T>
MDPRIM_INLINE constexpr T subtractSettled(T a, T b)
{
    return __builtin_is_constant_evaluated() ? a - b : Instructions<T>::subtractSettled(a, b);
}

//! A fused multiply-add for constant expressions, which have none.
template<typename T>
MDPRIM_HOST_DEVICE constexpr T constantFma(T a, T b, T c)
{
    constexpr int c_digits = sizeof(T) == 4 ? 24 : (sizeof(T) == 8 ? 53 : __LDBL_MANT_DIG__);
    constexpr T c_splitter = static_cast<T>((1ULL << ((c_digits + 1) / 2)) + 1);
    const T aHigh = a * c_splitter - (a * c_splitter - a);
    const T bHigh = b * c_splitter - (b * c_splitter - b);
    const T product = a * b;
    const T productError = aHigh * bHigh - product + aHigh * (b - bHigh) + (a - aHigh) * bHigh
                           + (a - aHigh) * (b - bHigh);
    const T sum = product + c;
    const T sumError = (product - (sum - (sum - product))) + (c - (sum - product));
    const T error = sumError + productError;
    if (error == 0)
    {
        return sum;
    }
    // What the error's own rounding lost decides a tie.
    const T lost = (sumError - (error - (error - sumError))) + (productError - (error - sumError));
    const T result = sum + error;
    const T step = 2 * (error - (result - sum));
    const bool isTie = result + step - result == step;
    return isTie && lost != 0 && (lost < 0) == (step < 0) ? result + step : result;
}

} // namespace detail

//! Operations that keep their IEEE 754 meaning under every compiler flag.
namespace strict
{

//! Returns \p a + \p b.
template<typename T>
MDPRIM_INLINE constexpr T add(T a, T b)
{
    return __builtin_is_constant_evaluated() ? a + b : detail::Instructions<T>::add(a, b);
}

//! Returns \p a - \p b.
template<typename T>
MDPRIM_INLINE constexpr T subtract(T a, T b)
{
    return __builtin_is_constant_evaluated() ? a - b : detail::Instructions<T>::subtract(a, b);
}

//! Returns \p a * \p b.
template<typename T>
MDPRIM_INLINE constexpr T multiply(T a, T b)
{
    return __builtin_is_constant_evaluated() ? a * b : detail::Instructions<T>::multiply(a, b);
}

//! Returns \p a / \p b.
template<typename T>
MDPRIM_INLINE constexpr T divide(T a, T b)
{
    return __builtin_is_constant_evaluated() ? a / b : detail::Instructions<T>::divide(a, b);
}

//! Returns -\p a.
template<typename T>
MDPRIM_INLINE constexpr T negate(T a)
{
    return __builtin_is_constant_evaluated() ? -a : detail::Instructions<T>::negate(a);
}

//! Returns the magnitude of \p a.
template<typename T>
MDPRIM_INLINE constexpr T abs(T a)
{
    return __builtin_is_constant_evaluated() ? (a < 0 ? -a : a + 0)
                                             : detail::Instructions<T>::abs(a);
}

//! Returns the square root of \p a.
template<typename T>
MDPRIM_INLINE T sqrt(T a)
{
    return detail::Instructions<T>::sqrt(a);
}

//! Returns \p a * \p b + \p c, rounded once.
template<typename T>
MDPRIM_INLINE constexpr T fma(T a, T b, T c)
{
    return __builtin_is_constant_evaluated() ? detail::constantFma(a, b, c)
                                             : detail::Instructions<T>::fma(a, b, c);
}

//! Returns \p a, of any arithmetic type, rounded to \p To.
template<typename To, typename From>
MDPRIM_INLINE constexpr To convert(From a)
{
    if constexpr (std::is_floating_point_v<To> && std::is_floating_point_v<From>
                  && !std::is_same_v<To, From>)
    {
        return __builtin_is_constant_evaluated() ? static_cast<To>(a)
                                                 : detail::Instructions<To>::convert(a);
    }
    else
    {
        return static_cast<To>(a);
    }
}

//! Returns \p a < \p b. That is false for a NaN.
template<typename T>
MDPRIM_INLINE constexpr bool less(T a, T b)
{
    return __builtin_is_constant_evaluated() ? a < b : detail::Instructions<T>::less(a, b);
}

//! Returns \p a == \p b. That is false for a NaN.
template<typename T>
MDPRIM_INLINE constexpr bool equal(T a, T b)
{
    return __builtin_is_constant_evaluated() ? a == b : detail::Instructions<T>::equal(a, b);
}

} // namespace strict

/*! \cond
 * The strict operations for code whose branches keep it from vectorising anyway. Their barriers
 * cost no instruction, and let nothing run ahead of the test that guards it.
 */
namespace detail::scalar
{

using strict::equal;
using strict::fma;
using strict::less;
using strict::negate;

template<typename T>
MDPRIM_INLINE constexpr T add(T a, T b)
{
    return __builtin_is_constant_evaluated() ? a + b : addSettled(opaque(a), opaque(b));
}

template<typename T>
MDPRIM_INLINE constexpr T subtract(T a, T b)
{
    return __builtin_is_constant_evaluated() ? a - b : subtractSettled(opaque(a), opaque(b));
}

template<typename T>
MDPRIM_INLINE constexpr T multiply(T a, T b)
{
    return __builtin_is_constant_evaluated() ? a * b : Instructions<T>::multiplyScalars(a, b);
}

template<typename T>
MDPRIM_INLINE constexpr T divide(T a, T b)
{
    return __builtin_is_constant_evaluated() ? a / b : Instructions<T>::divideScalars(a, b);
}

} // namespace detail::scalar
//! \endcond
} // namespace gmx::prim

#endif
