/*! \internal \file
 * \brief Products and quotients of two complex numbers of one type.
 *
 * Each has a short path for operands of ordinary size, and one out of line for all others.
 *
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_COMPLEX_PRODUCTS_H
#define MDPRIM_MATH_COMPLEX_PRODUCTS_H

#include "gromacs/math/complex_type.h"
#include "gromacs/math/scaled.h"

namespace gmx::prim::detail
{

template<typename T>
MDPRIM_INLINE constexpr bool isFinite(Complex<T> z)
{
    return strict::isFinite(z.real()) && strict::isFinite(z.imag());
}

template<typename T>
MDPRIM_INLINE constexpr bool isInfinite(Complex<T> z)
{
    return strict::isInfinite(z.real()) || strict::isInfinite(z.imag());
}

template<typename T>
MDPRIM_INLINE constexpr bool isZero(Complex<T> z)
{
    return strict::isZero(z.real()) && strict::isZero(z.imag());
}

template<typename T>
MDPRIM_INLINE constexpr Complex<T> scaleParts(Complex<T> z, T factor)
{
    return { strict::multiply(z.real(), factor), strict::multiply(z.imag(), factor) };
}

template<typename T>
MDPRIM_INLINE constexpr Complex<T> textbookProduct(Complex<T> z, Complex<T> w)
{
    using namespace strict;
    return { fma(z.real(), w.real(), negate(multiply(z.imag(), w.imag()))),
             fma(z.real(), w.imag(), multiply(z.imag(), w.real())) };
}

//! Returns a finite number that points where \p z does, as Annex G reads infinities and NaN.
template<typename T>
MDPRIM_HOST_DEVICE Complex<T> directionOf(Complex<T> z)
{
    const bool isFar = isInfinite(z);
    const auto part = [isFar](T x)
    {
        return isFar || strict::isNan(x) ? strict::copySign(T(strict::isInfinite(x) ? 1 : 0), x)
                                         : x;
    };
    return { part(z.real()), part(z.imag()) };
}

template<typename T>
MDPRIM_OUT_OF_LINE Complex<T> multiplyNonFinite(Complex<T> z, Complex<T> w)
{
    const Complex<T> product = textbookProduct(z, w);
    if (strict::isNan(product.real()) && strict::isNan(product.imag())
        && (isInfinite(z) || isInfinite(w)))
    {
        return scaleParts(textbookProduct(directionOf(z), directionOf(w)),
                          T(Format<T>::c_infinity));
    }
    return product;
}

template<typename T>
MDPRIM_OUT_OF_LINE constexpr Complex<T> multiplyAnywhere(Complex<T> z, Complex<T> w)
{
    if (!isFinite(z) || !isFinite(w))
    {
        return multiplyNonFinite(z, w);
    }
    if (isZero(z) || isZero(w))
    {
        return textbookProduct(z, w);
    }
    return { scaledSumOfProducts(z.real(), w.real(), strict::negate(z.imag()), w.imag()).value(),
             scaledSumOfProducts(z.real(), w.imag(), z.imag(), w.real()).value() };
}

//! Whether a sum of products that came out as \p x lost nothing to the ends of the range.
template<typename T>
MDPRIM_INLINE constexpr bool isSafeSum(T x)
{
    return isBetweenPowers<Format<T>::c_minExponent + 2 * Format<T>::c_digits,
                           Format<T>::c_maxExponent>(x);
}

//! Whether \p z, made of sums of products, lost nothing normwise to the ends of the range.
template<typename T>
MDPRIM_INLINE constexpr bool isSafeProduct(Complex<T> z)
{
#ifdef __CUDA_ARCH__
    // Subnormals are never flushed here, so only overflow can do harm.
    return isBelowPower<Format<T>::c_maxExponent>(z.real())
           && isBelowPower<Format<T>::c_maxExponent>(z.imag());
#else
    return isSafeSum(strict::add(strict::abs(z.real()), strict::abs(z.imag())));
#endif
}

template<typename T>
MDPRIM_INLINE constexpr Complex<T> product(Complex<T> z, Complex<T> w)
{
    if constexpr (c_isDoubleWord<T>)
    {
        return { z.real() * w.real() - z.imag() * w.imag(),
                 z.real() * w.imag() + z.imag() * w.real() };
    }
    else
    {
        const Complex<T> result = textbookProduct(z, w);
        return MDPRIM_LIKELY(isSafeProduct(result)) ? result : multiplyAnywhere(z, w);
    }
}

template<typename T>
MDPRIM_OUT_OF_LINE Complex<T> divideNonFinite(Complex<T> z, Complex<T> w)
{
    constexpr T c_infinity = Format<T>::c_infinity;
    if (isZero(w))
    {
        return scaleParts(z, strict::copySign(c_infinity, w.real()));
    }
    if (isInfinite(z) && isFinite(w))
    {
        return scaleParts(textbookProduct(directionOf(z), conj(w)), c_infinity);
    }
    if (isFinite(z) && isInfinite(w))
    {
        const Complex<T> signs = textbookProduct(z, conj(directionOf(w)));
        return { strict::copySign(T(0), signs.real()), strict::copySign(T(0), signs.imag()) };
    }
    return { Format<T>::c_nan, Format<T>::c_nan };
}

template<typename T>
MDPRIM_OUT_OF_LINE constexpr Complex<T> divideAnywhere(Complex<T> z, Complex<T> w)
{
    if (!isFinite(z) || !isFinite(w) || isZero(w))
    {
        return divideNonFinite(z, w);
    }
    const Scaled<T> re = scaledSumOfProducts(z.real(), w.real(), z.imag(), w.imag());
    const Scaled<T> im =
            scaledSumOfProducts(z.imag(), w.real(), strict::negate(z.real()), w.imag());
    const Scaled<T> square = scaledSumOfProducts(w.real(), w.real(), w.imag(), w.imag());
    return {
        scaleByPower(strict::divide(re.fraction, square.fraction), re.exponent - square.exponent),
        scaleByPower(strict::divide(im.fraction, square.fraction), im.exponent - square.exponent)
    };
}

template<typename T>
MDPRIM_INLINE constexpr Complex<T> quotient(Complex<T> z, Complex<T> w)
{
    if constexpr (c_isDoubleWord<T>)
    {
        const T square = w.real() * w.real() + w.imag() * w.imag();
        const Complex<T> numerator = product(z, conj(w));
        return { numerator.real() / square, numerator.imag() / square };
    }
    else
    {
        return divideAnywhere(z, w);
    }
}

} // namespace gmx::prim::detail

#endif
