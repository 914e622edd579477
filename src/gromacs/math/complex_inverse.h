/*! \libinternal \file
 * \brief The inverse trigonometric and hyperbolic functions of a Complex.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_COMPLEX_INVERSE_H
#define MDPRIM_MATH_COMPLEX_INVERSE_H

#include "gromacs/math/complex_exponential.h"
#include "gromacs/math/complex_polar.h"

namespace gmx::prim
{
namespace detail
{

//! From 2 to this power on, a part is so large that one no longer counts beside it.
template<typename T>
inline constexpr int c_farExponent = Format<T>::c_maxExponent / 5;
//! Below 2 to this power, a part's square no longer counts beside that of any distance from one.
template<typename T>
inline constexpr int c_nearExponent = -Format<T>::c_maxExponent / 3;

/*! \brief asin(x + i y) = atan2(x, leg) + i height, for x, y >= 0.
 *
 * The point lies on an ellipse with foci -1 and 1, and semi-major axis a. Then the leg is
 * sqrt(a^2 - x^2) and the height acosh(a).
 */
template<typename T>
struct Ellipse
{
    T leg, height;
};

//! Returns acosh(1 + \p excess).
template<typename T>
MDPRIM_INLINE T heightOf(T excess)
{
    return logOnePlus(scalar::add(
            excess, rootOf(strict::fma(excess, excess, scalar::add(excess, excess))).value));
}

//! Forms a - 1 and a - x from positive terms alone, as Hull, Fairgrieve and Tang (1997) do.
template<typename T>
MDPRIM_INLINE Ellipse<T> ordinaryEllipse(T x, T y)
{
    using namespace scalar;
    const T square = multiply(y, y);
    const T far = add(x, T(1));
    const T near = strict::abs(subtract(x, T(1)));
    const T farSum = add(rootOf(strict::fma(far, far, square)).value, far);
    const T nearSum = add(rootOf(strict::fma(near, near, square)).value, near);
    const T farExcess = square / divisorOf(farSum);
    const T small = multiply(add(farExcess, square / divisorOf(nearSum)), T(0.5));
    const T large = add(small, near);
    const bool isInside = less(x, T(1));
    const T aboveX = isInside ? large : small;
    return { rootOf(multiply(aboveX, strict::fma(x, T(2), aboveX))).value,
             heightOf(isInside ? small : large) };
}

template<typename T>
MDPRIM_OUT_OF_LINE Ellipse<T> unusualEllipse(T x, T y)
{
    using namespace scalar;
    if (!isBelowPower<c_farExponent<T>>(x) || !isBelowPower<c_farExponent<T>>(y))
    {
        return { strict::isZero(x) ? T(1) : y, logAbsAnywhere(Complex<T>(x, y), 1) };
    }
    if (equal(x, T(1)))
    {
        return { strict::sqrt(y), strict::sqrt(y) };
    }
    const T root = strict::sqrt(strict::abs(strict::fma(x, x, T(-1))));
    if (less(x, T(1)))
    {
        return { root, divide(y, root) };
    }
    return { multiply(y, divide(x, root)), heightOf(subtract(x, T(1))) };
}

template<typename T>
MDPRIM_INLINE Ellipse<T> ellipseOf(Complex<T> z)
{
    const T x = strict::abs(z.real());
    const T y = strict::abs(z.imag());
    return MDPRIM_LIKELY(allOf(isBelowPower<c_farExponent<T>>(x),
                               isBetweenPowers<c_nearExponent<T>, c_farExponent<T>>(y)))
                   ? ordinaryEllipse(x, y)
                   : unusualEllipse(x, y);
}

//! Returns atanh(\p x + i \p y) for x, y >= 0 that are far from the origin or very close to one.
template<typename T>
MDPRIM_OUT_OF_LINE Complex<T> unusualAtanh(T x, T y)
{
    constexpr T c_nan = Format<T>::c_nan;
    constexpr T c_halfPi = halfPi<T>().high;
    const Complex<T> z(x, y);
    if (!isFinite(z))
    {
        return { isInfinite(z) || strict::isZero(x) ? T(0) : c_nan,
                 isInfinite(z) && !strict::isNan(y) ? c_halfPi : c_nan };
    }
    if (isBelowPower<1>(x) && isBelowPower<1>(y))
    {
        return { scalar::multiply(logAbsAnywhere(Complex<T>(y), -1), T(-0.5)),
                 strict::isZero(y) ? y : c_halfPi / 2 };
    }
    const Complex<T> inverse = divideAnywhere(Complex<T>(1), z);
    return { inverse.real(), scalar::add(c_halfPi, inverse.imag()) };
}

} // namespace detail

//! Returns the inverse sine, within 5 ulp in each part.
template<typename T>
MDPRIM_INLINE Complex<T> asin(Complex<T> z)
{
    const detail::Ellipse<T> ellipse = detail::ellipseOf(z);
    return { detail::arcTangent(z.real(), ellipse.leg),
             strict::copySign(ellipse.height, z.imag()) };
}

//! Returns the inverse cosine, within 5 ulp in each part.
template<typename T>
MDPRIM_INLINE Complex<T> acos(Complex<T> z)
{
    const detail::Ellipse<T> ellipse = detail::ellipseOf(z);
    return { detail::arcTangent(ellipse.leg, z.real()),
             strict::negate(strict::copySign(ellipse.height, z.imag())) };
}

//! Returns the inverse hyperbolic sine, within 5 ulp in each part.
template<typename T>
MDPRIM_INLINE Complex<T> asinh(Complex<T> z)
{
    return detail::overI(asin(detail::timesI(z)));
}

//! Returns the inverse hyperbolic cosine, within 5 ulp in each part.
template<typename T>
MDPRIM_INLINE Complex<T> acosh(Complex<T> z)
{
    const Complex<T> w = acos(z);
    return { strict::abs(w.imag()), strict::copySign(w.real(), z.imag()) };
}

//! Returns the inverse hyperbolic tangent, within 5 ulp in each part.
template<typename T>
MDPRIM_INLINE Complex<T> atanh(Complex<T> z)
{
    using namespace detail;
    using namespace scalar;
    const T x = strict::abs(z.real());
    const T y = strict::abs(z.imag());
    Complex<T> w;
    if (MDPRIM_LIKELY(allOf(isBelowPower<c_farExponent<T>>(x), isBelowPower<c_farExponent<T>>(y),
                            !allOf(isBelowPower<c_nearExponent<T>>(y), equal(x, T(1))))))
    {
        const DoubleWord<T> gap = fastTwoSumOfSettled(T(1), negate(x));
        const T cross = multiply(add(gap.high(), gap.high()), gap.low());
        const T distance = strict::fma(gap.high(), gap.high(), strict::fma(y, y, cross));
        const T inside = strict::fma(negate(y), y, strict::fma(negate(x), x, T(1)));
        w = { multiply(logOnePlus(multiply(x, T(4)) / divisorOf(distance)), T(0.25)),
              multiply(arcTangent(add(y, y), inside), T(0.5)) };
    }
    else
    {
        w = unusualAtanh(x, y);
    }
    return { strict::copySign(w.real(), z.real()), strict::copySign(w.imag(), z.imag()) };
}

//! Returns the inverse tangent, within 5 ulp in each part.
template<typename T>
MDPRIM_INLINE Complex<T> atan(Complex<T> z)
{
    return detail::overI(atanh(detail::timesI(z)));
}

} // namespace gmx::prim

#endif
