/*! \internal \file
 * \brief Products and quotients of two complex numbers of one type.
 *
 * Each has a short path for operands of ordinary size, and one out of line for all others.
 *
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DETAIL_COMPLEX_PRODUCTS_H
#define MDPRIM_MATH_DETAIL_COMPLEX_PRODUCTS_H

#include "gromacs/math/complex_type.h"
#include "gromacs/math/detail/complex_sse.h"
#include "gromacs/math/detail/quick_arithmetic.h"
#include "gromacs/math/detail/scaled.h"

namespace gmx::prim::detail
{

//! Does for a complex number what its namesake does for a double word.
template<typename T>
MDPRIM_INLINE constexpr Complex<T> apart(Complex<T> z)
{
    return __builtin_is_constant_evaluated() ? z : Complex<T>(opaque(z.real()), opaque(z.imag()));
}

template<typename T>
MDPRIM_INLINE constexpr bool isFinite(Complex<T> z)
{
    return strict::isFinite(z.real()) && strict::isFinite(z.imag());
}

template<typename T>
MDPRIM_INLINE constexpr bool isInfinite(Complex<T> z)
{
    return !allOf(!strict::isInfinite(z.real()), !strict::isInfinite(z.imag()));
}

template<typename T>
MDPRIM_INLINE constexpr bool isZero(Complex<T> z)
{
    return strict::isZero(z.real()) && strict::isZero(z.imag());
}

template<typename T>
MDPRIM_INLINE constexpr Complex<T> scaleParts(Complex<T> z, T factor)
{
    return { scalar::multiply(z.real(), factor), scalar::multiply(z.imag(), factor) };
}

template<typename T>
MDPRIM_OUT_OF_LINE constexpr Complex<T> scaleByPower(Complex<T> z, int exponent)
{
    return { scaleByPower(z.real(), exponent), scaleByPower(z.imag(), exponent) };
}

//! scaleByPower() for an \p exponent that is nearly always zero.
template<typename T>
MDPRIM_INLINE constexpr Complex<T> scaleRarely(Complex<T> z, int exponent)
{
    return MDPRIM_LIKELY(exponent == 0) ? z : scaleByPower(z, exponent);
}

template<int High, typename T>
MDPRIM_INLINE constexpr bool arePartsBelowPower(Complex<T> z)
{
    return areBelowPower<High>(highOf(z.real()), highOf(z.imag()));
}

template<typename T>
MDPRIM_INLINE constexpr Complex<T> textbookProduct(Complex<T> z, Complex<T> w)
{
    using namespace scalar;
    return { fma(z.real(), w.real(), negate(multiply(z.imag(), w.imag()))),
             fma(z.real(), w.imag(), multiply(z.imag(), w.real())) };
}

template<typename T>
MDPRIM_INLINE constexpr Complex<T> plainProduct(Complex<T> z, Complex<T> w)
{
    return { z.real() * w.real() - z.imag() * w.imag(), z.real() * w.imag() + z.imag() * w.real() };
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
    constexpr int c_limit = Format<T>::c_maxExponent - 7;
    return allOf(isBelowPower<c_limit>(z.real()), isBelowPower<c_limit>(z.imag()));
#else
    return isSafeSum(scalar::add(strict::abs(z.real()), strict::abs(z.imag())));
#endif
}

template<typename T>
MDPRIM_INLINE constexpr Complex<T> product(Complex<T> z, Complex<T> w)
{
    if constexpr (c_isDoubleWord<T>)
    {
        // A term is at most sqrt(2) times the larger part of the product.
        constexpr int c_half = Format<typename T::Word>::c_maxExponent / 2;
        const bool hasRoom = arePartsBelowPower<-1>(z) || arePartsBelowPower<-1>(w)
                             || (arePartsBelowPower<c_half>(z) && arePartsBelowPower<c_half>(w));
        return scaleRarely(plainProduct(scaleRarely(z, hasRoom ? 0 : -1), w), hasRoom ? 0 : 1);
    }
    else
    {
        if (MDPRIM_LIKELY(canTry(z.real(), z.imag(), w.real(), w.imag())))
        {
            const Complex<T> result = textbookProduct(apart(z), w);
            if (MDPRIM_LIKELY(isSafeProduct(result)))
            {
                return result;
            }
        }
        return apart(multiplyAnywhere(apart(z), apart(w)));
    }
}

template<typename T>
MDPRIM_OUT_OF_LINE constexpr Complex<T> multiplyAddAnywhere(Complex<T> z, Complex<T> w,
                                                            Complex<T> c)
{
    if (!isFinite(z) || !isFinite(w) || isZero(z) || isZero(w))
    {
        const Complex<T> term = multiplyAnywhere(z, w);
        return { scalar::add(term.real(), c.real()), scalar::add(term.imag(), c.imag()) };
    }
    return { addTo(scaledSumOfProducts(z.real(), w.real(), strict::negate(z.imag()), w.imag()),
                   c.real()),
             addTo(scaledSumOfProducts(z.real(), w.imag(), z.imag(), w.real()), c.imag()) };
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
        const Complex<T> signs = textbookProduct(z, scaleParts(conj(directionOf(w)), T(0.5)));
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
        scaleByPower(scalar::divide(re.fraction, square.fraction), re.exponent - square.exponent),
        scaleByPower(scalar::divide(im.fraction, square.fraction), im.exponent - square.exponent)
    };
}

//! Returns \p z * \p w with each part good to 1.5 ulp, while no product leaves the range.
template<typename T>
MDPRIM_INLINE constexpr Complex<T> compensatedProduct(Complex<T> z, Complex<T> w)
{
    return { sumOfProducts(z.real(), w.real(), strict::negate(z.imag()), w.imag()),
             sumOfProducts(z.imag(), w.real(), z.real(), w.imag()) };
}

template<typename T>
MDPRIM_INLINE constexpr T sumOfSquares(Complex<T> z)
{
    return strict::fma(z.real(), z.real(), scalar::multiply(z.imag(), z.imag()));
}

//! Returns sumOfSquares(), or a huge number in place of one that might overflow.
template<typename T>
MDPRIM_INLINE T triedSquare(Complex<T> z)
{
    return MDPRIM_LIKELY(canTry(z.real(), z.imag())) ? sumOfSquares(apart(z)) : Format<T>::c_max;
}

template<typename T>
inline constexpr int c_moderateExponent = (Format<T>::c_maxExponent - Format<T>::c_digits) / 4;

//! Whether the parts are zero or so ordinary that four can be multiplied, and errors kept.
template<typename T>
MDPRIM_INLINE constexpr bool hasModerateParts(Complex<T> z)
{
    constexpr int c_limit = c_moderateExponent<T>;
    return (MDPRIM_LIKELY((isBetweenPowers<-c_limit, c_limit>(z.real())))
            || strict::isZero(z.real()))
           && (MDPRIM_LIKELY((isBetweenPowers<-c_limit, c_limit>(z.imag())))
               || strict::isZero(z.imag()));
}

template<typename T>
MDPRIM_INLINE constexpr Complex<T> divideAfterLooking(Complex<T> z, Complex<T> w)
{
    if (MDPRIM_LIKELY(hasModerateParts(z) && hasModerateParts(w)))
    {
        const T square = sumOfSquares(w);
        if (MDPRIM_LIKELY(strict::less(T(0), square)))
        {
            const Complex<T> numerator = compensatedProduct(z, conj(w));
            return { scalar::divide(numerator.real(), square),
                     scalar::divide(numerator.imag(), square) };
        }
    }
    return apart(divideAnywhere(apart(z), apart(w)));
}

//! divideAfterLooking(), kept out of a kernel's short path.
template<typename T>
MDPRIM_OUT_OF_LINE Complex<T> divideUnusual(Complex<T> z, Complex<T> w)
{
    return divideAfterLooking(z, w);
}

//! Looks at three results instead of four operands; a kernel has no exceptions to raise.
template<typename T>
MDPRIM_INLINE Complex<T> divideBeforeLooking(Complex<T> z, Complex<T> w)
{
    constexpr int c_limit = Format<T>::c_maxExponent / 2 - 1;
    const Complex<T> numerator = compensatedProduct(z, conj(w));
    const T square = sumOfSquares(w);
    if (MDPRIM_LIKELY(
                (areBetweenPowers<-c_limit, c_limit>(numerator.real(), numerator.imag(), square))))
    {
        const PreparedDivisor<T> divisor = divisorOf(square);
        return { numerator.real() / divisor, numerator.imag() / divisor };
    }
    return divideUnusual(z, w);
}

template<typename T>
MDPRIM_INLINE constexpr Complex<T> quotient(Complex<T> z, Complex<T> w)
{
    if constexpr (c_isDoubleWord<T>)
    {
        const int top = balancingExponent(z.real().high(), z.imag().high());
        const int bottom = balancingExponent(w.real().high(), w.imag().high());
        w = scaleByPower(w, bottom);
        const T square = w.real() * w.real() + w.imag() * w.imag();
        const Complex<T> numerator = plainProduct(scaleByPower(z, top), conj(w));
        return scaleByPower(Complex<T>(numerator.real() / square, numerator.imag() / square),
                            bottom - top);
    }
    else
    {
#ifdef __CUDA_ARCH__
        if (!__builtin_is_constant_evaluated())
        {
            return divideBeforeLooking(z, w);
        }
#elif defined(MDPRIM_HAVE_SSE_DIVISION)
        if constexpr (std::is_same_v<T, double>)
        {
            Complex<T> result;
            if (!__builtin_is_constant_evaluated()
                && divideInPairs<c_moderateExponent<T>>(z, w, result))
            {
                return result;
            }
        }
#endif
        return divideAfterLooking(z, w);
    }
}

} // namespace gmx::prim::detail

#endif
