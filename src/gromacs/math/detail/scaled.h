/*! \internal \file
 * \brief Numbers with an exponent of their own, for operands near the ends of the range.
 *
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DETAIL_SCALED_H
#define MDPRIM_MATH_DETAIL_SCALED_H

#include "gromacs/math/float_format.h"

namespace gmx::prim::detail
{

//! Returns \p a * \p b + \p c * \p d within 1.5 ulp and 2 u, by Kahan's method.
template<typename T>
MDPRIM_INLINE constexpr T sumOfProducts(T a, T b, T c, T d)
{
    const T product = scalar::multiply(c, d);
    const T excess = strict::fma(strict::negate(c), d, product);
    return scalar::subtract(strict::fma(a, b, product), excess);
}

//! The number fraction * 2^exponent.
template<typename T>
struct Scaled
{
    T fraction;
    int exponent;

    MDPRIM_HOST_DEVICE constexpr T value() const { return scaleByPower(fraction, exponent); }
};

//! Splits a finite \p x into a fraction in [1, 2) and an exponent, which for zero is below any.
template<typename T>
MDPRIM_OUT_OF_LINE constexpr Scaled<T> scaled(T x)
{
    if (strict::isZero(x))
    {
        return { x, 8 * Format<T>::c_minExponent };
    }
    const int exponent = exponentOf(x);
    return { scaleByPower(x, -exponent), exponent };
}

//! sumOfProducts() for any finite operands.
template<typename T>
MDPRIM_OUT_OF_LINE constexpr Scaled<T> scaledSumOfProducts(T a, T b, T c, T d)
{
    const Scaled<T> sa = scaled(a);
    const Scaled<T> sb = scaled(b);
    const Scaled<T> sc = scaled(c);
    const Scaled<T> sd = scaled(d);
    const int first = sa.exponent + sb.exponent;
    const int second = sc.exponent + sd.exponent;
    const int exponent = first > second ? first : second;
    return { sumOfProducts(scaleByPower(sa.fraction, first - exponent), sb.fraction,
                           scaleByPower(sc.fraction, second - exponent), sd.fraction),
             exponent };
}

//! Returns \p x + \p y, of which only the sum need be in range.
template<typename T>
MDPRIM_HOST_DEVICE constexpr T addTo(Scaled<T> x, T y)
{
    if (!strict::isFinite(y) || strict::isZero(x.fraction))
    {
        return scalar::add(x.fraction, y);
    }
    const int own = scaled(y).exponent;
    const int exponent = own > x.exponent ? own : x.exponent;
    return scaleByPower(scalar::add(scaleByPower(x.fraction, x.exponent - exponent),
                                    scaleByPower(y, -exponent)),
                        exponent);
}

} // namespace gmx::prim::detail

#endif
