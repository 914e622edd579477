/*! \internal \file
 * \brief Division and square root for positive operands of ordinary size, and tests for that size.
 *
 * A kernel refines the hardware's estimates to about 0.55 ulp, and skips the tests and the rare
 * paths of the IEEE operations. The host's own instructions are faster than that.
 *
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DETAIL_QUICK_ARITHMETIC_H
#define MDPRIM_MATH_DETAIL_QUICK_ARITHMETIC_H

#include "gromacs/math/detail/word_operations.h"
#include "gromacs/math/float_format.h"

namespace gmx::prim::detail
{

//! A positive number, ready to divide by.
template<typename T>
struct PreparedDivisor
{
    T value;
    //! Good to well over half the digits in a kernel, and unused on the host.
    T reciprocal;
};

//! Returns 1 / \p x to at least 20 bits, which takes a kernel one instruction.
template<typename T>
MDPRIM_INLINE T estimatedReciprocal(T x)
{
#ifdef __CUDA_ARCH__
    T reciprocal = 0;
    if constexpr (std::is_same_v<T, float>)
    {
        asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(x));
    }
    else if constexpr (std::is_same_v<T, double>)
    {
        asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(reciprocal) : "d"(x));
    }
    return reciprocal;
#else
    return scalar::divide(T(1), x);
#endif
}

template<typename T>
MDPRIM_INLINE PreparedDivisor<T> divisorOf(T x)
{
    T reciprocal = 0;
#ifdef __CUDA_ARCH__
    reciprocal = estimatedReciprocal(x);
    if constexpr (std::is_same_v<T, double>)
    {
        const T error = strict::fma(strict::negate(x), reciprocal, T(1));
        reciprocal = strict::fma(reciprocal, strict::fma(error, error, error), reciprocal);
    }
#endif
    return { x, reciprocal };
}

//! Divides. Where \p a is so small that a remainder underflows, a kernel may be 2 ulp off.
template<typename T>
MDPRIM_INLINE T operator/(T a, PreparedDivisor<T> b)
{
    using namespace scalar;
#ifdef __CUDA_ARCH__
    const T estimate = multiply(a, b.reciprocal);
    return strict::fma(negate(strict::fma(estimate, b.value, negate(a))), b.reciprocal, estimate);
#else
    return divide(a, b.value);
#endif
}

//! Returns \p a / \p b within 2 ulp.
template<typename T>
MDPRIM_INLINE T roughQuotient(T a, T b)
{
#ifdef __CUDA_ARCH__
    return scalar::multiply(a, divisorOf(b).reciprocal);
#else
    return scalar::divide(a, b);
#endif
}

template<typename T>
struct Root
{
    T value;
    PreparedDivisor<T> twice;
};

template<typename T>
MDPRIM_INLINE Root<T> rootOf(T x)
{
    using namespace scalar;
#ifdef __CUDA_ARCH__
    T inverse = 0;
    if constexpr (std::is_same_v<T, float>)
    {
        asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(x));
    }
    else if constexpr (std::is_same_v<T, double>)
    {
        asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(x));
    }
    T root = multiply(x, inverse);
    const T half = multiply(inverse, T(0.5));
    T refinedHalf = half;
    if constexpr (std::is_same_v<T, double>)
    {
        const T error = strict::fma(negate(root), half, T(0.5));
        root = strict::fma(root, error, root);
        refinedHalf = strict::fma(half, error, half);
    }
    root = strict::fma(strict::fma(negate(root), root, x), half, root);
    return { root, { add(root, root), refinedHalf } };
#else
    const T root = strict::sqrt(x);
    return { root, { add(root, root), 0 } };
#endif
}

/*! \brief Returns whether a short path may try \p numbers, and find out from its results.
 *
 * The host would raise FE_OVERFLOW where a sum of two products does; a kernel has no exceptions.
 */
template<typename T, typename... Others>
MDPRIM_INLINE constexpr bool canTry([[maybe_unused]] T first, [[maybe_unused]] Others... others)
{
#ifdef __CUDA_ARCH__
    return true;
#else
    return areBelowPower<Format<T>::c_maxExponent / 2 - 1>(first, others...);
#endif
}

//! Returns |\p x| + |\p y|, or a huge number in place of one that is large.
template<typename T>
MDPRIM_INLINE T roughSize(T x, T y)
{
    return MDPRIM_LIKELY(canTry(x, y)) ? addSettled(strict::abs(apart(x)), strict::abs(apart(y)))
                                       : Format<T>::c_max;
}

//! Whether the remainder of a division of \p x keeps its digits.
template<typename T>
MDPRIM_INLINE bool isSafeNumerator([[maybe_unused]] T x)
{
#ifdef __CUDA_ARCH__
    return !allOf(isBelowPower<Format<T>::c_minExponent + Format<T>::c_digits>(x),
                  !strict::isZero(x));
#else
    return true;
#endif
}

} // namespace gmx::prim::detail

#endif
