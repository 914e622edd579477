/*! \internal \file
 * \brief Whole powers of a complex number, by squaring and multiplying.
 *
 * A power magnifies the error of each product, so the products carry twice the digits.
 *
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DETAIL_COMPLEX_INTEGER_POWER_H
#define MDPRIM_MATH_DETAIL_COMPLEX_INTEGER_POWER_H

#include "gromacs/math/complex_polar.h"

namespace gmx::prim::detail
{

template<typename T>
using Wider = std::conditional_t<std::is_same_v<T, float>, double, DoubleWord<T>>;

//! Returns \p a * \p b + \p c * \p d, within a few u^2 of the larger term.
template<typename T>
MDPRIM_INLINE DoubleWord<T> wideSumOfProducts(DoubleWord<T> a, DoubleWord<T> b, DoubleWord<T> c,
                                              DoubleWord<T> d)
{
    using strict::fma;
    const DoubleWord<T> first = twoProduct(a.high(), b.high());
    const DoubleWord<T> second = twoProduct(c.high(), d.high());
    const DoubleWord<T> sum = twoSumOfSettled(first.high(), second.high());
    const T rest = scalar::add(fma(a.high(), b.low(), fma(a.low(), b.high(), first.low())),
                               fma(c.high(), d.low(), fma(c.low(), d.high(), second.low())));
    return fastTwoSumOfSettled(sum.high(), scalar::add(sum.low(), rest));
}

template<typename W>
MDPRIM_INLINE Complex<W> wideProduct(Complex<W> z, Complex<W> w)
{
    if constexpr (c_isDoubleWord<W>)
    {
        return { wideSumOfProducts(z.real(), w.real(), -z.imag(), w.imag()),
                 wideSumOfProducts(z.real(), w.imag(), z.imag(), w.real()) };
    }
    else
    {
        return textbookProduct(z, w);
    }
}

template<typename W>
MDPRIM_INLINE auto highsOf(Complex<W> z)
{
    return Complex<decltype(highOf(W()))>(highOf(z.real()), highOf(z.imag()));
}

//! Whether two numbers the size of \p z can be multiplied, and the error kept.
template<typename T>
MDPRIM_INLINE bool isBalanced(Complex<T> z)
{
    constexpr int c_limit = Format<T>::c_maxExponent / 2 - Format<T>::c_digits;
    return isBetweenPowers<-c_limit, c_limit>(roughSize(z.real(), z.imag()));
}

//! The number fraction * 2^exponent.
template<typename W>
struct WidePower
{
    Complex<W> fraction;
    int exponent;
};

//! Moves the size of the fraction, which is finite and not zero, into the exponent.
template<typename W>
MDPRIM_OUT_OF_LINE WidePower<W> rebalanced(WidePower<W> z)
{
    const int exponent = scaledComplex(highsOf(z.fraction)).exponent;
    const auto root = powerOfTwo<decltype(highOf(W()))>(-exponent / 2);
    return { { timesPower(timesPower(z.fraction.real(), root), root),
               timesPower(timesPower(z.fraction.imag(), root), root) },
             z.exponent + exponent };
}

template<typename W>
MDPRIM_INLINE WidePower<W> operator*(WidePower<W> a, WidePower<W> b)
{
    // Beyond this every result is zero or infinite, and sums of exponents cannot wrap.
    constexpr int c_saturated = 1 << 24;
    const int sum = a.exponent + b.exponent;
    const WidePower<W> result = { wideProduct(a.fraction, b.fraction),
                                  sum > c_saturated ? c_saturated
                                                    : (sum < -c_saturated ? -c_saturated : sum) };
    return MDPRIM_LIKELY(isBalanced(highsOf(result.fraction))) ? result : rebalanced(result);
}

//! Returns the highest bit that is set in \p count, or 0.
template<typename Count>
MDPRIM_INLINE Count highestBitOf(Count count)
{
    return count & Count{ 1 } << (63 - leadingZeros(count | 1));
}

template<typename T, typename Count>
MDPRIM_INLINE Complex<T> powerOfBalanced(WidePower<Wider<T>> base, Count count, bool inverts)
{
    using W = Wider<T>;
    WidePower<W> power = count == 0 ? WidePower<W>{ Complex<W>(1), 0 } : base;
    for (Count bit = highestBitOf(count / 2); bit != 0; bit /= 2)
    {
        power = power * power;
        if ((count & bit) != 0)
        {
            power = power * base;
        }
    }
    auto result = highsOf(power.fraction);
    if (inverts)
    {
        const auto divisor = divisorOf(sumOfSquares(result));
        result = { result.real() / divisor, strict::negate(result.imag()) / divisor };
        if constexpr (c_isDoubleWord<W>)
        {
            const Complex<W> one = wideProduct(Complex<W>(result), power.fraction);
            const T shortfall =
                    scalar::subtract(scalar::subtract(T(1), one.real().high()), one.real().low());
            const Complex<T> step = textbookProduct(
                    result, Complex<T>(shortfall, strict::negate(one.imag().high())));
            result = { scalar::add(result.real(), step.real()),
                       scalar::add(result.imag(), step.imag()) };
        }
    }
    return Complex<T>(scaleRarely(result, inverts ? -power.exponent : power.exponent));
}

template<typename T>
MDPRIM_OUT_OF_LINE Complex<T> integerPowerAnywhere(Complex<T> z, unsigned long long count,
                                                   bool inverts)
{
    if (count == 0)
    {
        return T(1);
    }
    if (count == 1 || (count == 2 && !inverts) || !isFinite(z) || isZero(z))
    {
        Complex<T> result = z;
        // Powers of a zero or an infinity repeat with a period of eight.
        for (auto left = (count - 1) % 8; left > 0; --left)
        {
            result = accurateProduct(result, z);
        }
        return inverts ? divideUnusual(Complex<T>(1), result) : result;
    }
    const WidePower<Wider<T>> base = { z, 0 };
    return powerOfBalanced<T>(isBalanced(highsOf(base.fraction)) ? base : rebalanced(base), count,
                              inverts);
}

//! Returns \p z to the power \p count, or the reciprocal of that.
template<typename T, typename Count>
MDPRIM_INLINE Complex<T> integerPower(Complex<T> z, Count count, bool inverts)
{
    if (count == 2 && !inverts)
    {
        return accurateProduct(z, z);
    }
    const WidePower<Wider<T>> base = { z, 0 };
    return MDPRIM_LIKELY(isBalanced(highsOf(base.fraction)))
                   ? powerOfBalanced<T>(base, count, inverts)
                   : integerPowerAnywhere(z, count, inverts);
}

} // namespace gmx::prim::detail

#endif
