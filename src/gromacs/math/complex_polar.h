/*! \libinternal \file
 * \brief Magnitude, angle, square root and logarithm of a Complex.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_COMPLEX_POLAR_H
#define MDPRIM_MATH_COMPLEX_POLAR_H

#include "gromacs/math/complex_arithmetic.h"
#include "gromacs/math/detail/real_functions.h"

namespace gmx::prim
{
namespace detail
{

//! A number that is not zero, as fraction * 2^exponent: the exponent even, a part in [1, 4).
template<typename T>
struct ScaledComplex
{
    Complex<T> fraction;
    int exponent;
};

template<typename T>
MDPRIM_OUT_OF_LINE ScaledComplex<T> scaledComplex(Complex<T> z)
{
    const bool isSteep = strict::less(strict::abs(z.real()), strict::abs(z.imag()));
    const int exponent = exponentOf(isSteep ? z.imag() : z.real()) & ~1;
    return { scaleByPower(z, -exponent), exponent };
}

//! Whether a sum of squares that came out as \p x has all its digits, and room to work in.
template<typename T>
MDPRIM_INLINE bool isSafeSquare(T x)
{
    return isBetweenPowers<Format<T>::c_minExponent + 2 * Format<T>::c_digits,
                           Format<T>::c_maxExponent - 2>(x);
}

//! Returns the magnitude of a \p z that is zero or not finite.
template<typename T>
MDPRIM_HOST_DEVICE T specialMagnitude(Complex<T> z)
{
    return isInfinite(z) ? Format<T>::c_infinity : (isFinite(z) ? T(0) : Format<T>::c_nan);
}

template<typename T>
MDPRIM_OUT_OF_LINE T absAnywhere(Complex<T> z)
{
    if (!isFinite(z) || isZero(z))
    {
        return specialMagnitude(z);
    }
    const ScaledComplex<T> s = scaledComplex(z);
    return scaleByPower(rootOf(sumOfSquares(s.fraction)).value, s.exponent);
}

//! Returns the larger part of the square root of a number with this real part and squared size.
template<typename T>
MDPRIM_INLINE Root<T> largerRootPart(T re, T square)
{
    return rootOf(scalar::multiply(scalar::add(rootOf(square).value, strict::abs(re)), T(0.5)));
}

template<typename T>
MDPRIM_INLINE Complex<T> arrangeRoot(Complex<T> z, T larger, T smaller)
{
    const bool isLeft = strict::isNegative(z.real());
    return { isLeft ? smaller : larger, strict::copySign(isLeft ? larger : smaller, z.imag()) };
}

template<typename T>
MDPRIM_OUT_OF_LINE Complex<T> sqrtAnywhere(Complex<T> z)
{
    constexpr T c_nan = Format<T>::c_nan;
    if (strict::isInfinite(z.imag()))
    {
        return { Format<T>::c_infinity, z.imag() };
    }
    if (!isFinite(z) || isZero(z))
    {
        const bool hasNan = strict::isNan(z.real()) || strict::isNan(z.imag());
        return arrangeRoot(z, specialMagnitude(z), hasNan ? c_nan : T(0));
    }
    const ScaledComplex<T> s = scaledComplex(z);
    const T larger = scaleByPower(largerRootPart(s.fraction.real(), sumOfSquares(s.fraction)).value,
                                  s.exponent / 2);
    return arrangeRoot(z, larger,
                       scalar::divide(strict::abs(z.imag()), scalar::add(larger, larger)));
}

//! Takes apart |\p z|^2, which must be safe, keeping every digit of its distance from one.
template<typename T>
MDPRIM_INLINE NearOne<T> squareNearOne(Complex<T> z)
{
    const bool isSteep = strict::less(strict::abs(z.real()), strict::abs(z.imag()));
    const T larger = isSteep ? z.imag() : z.real();
    const T smaller = isSteep ? z.real() : z.imag();
    const DoubleWord<T> a = twoProduct(larger, larger);
    const DoubleWord<T> b = twoProduct(smaller, smaller);
    const DoubleWord<T> sum = fastTwoSumOfSettled(a.high(), b.high());
    const T excess = scalar::subtract(sum.high(), T(1));
    if (MDPRIM_LIKELY(!isBelowPower<6 - Format<T>::c_digits>(excess)))
    {
        return nearOne(sum.high(), scalar::add(sum.low(), scalar::add(a.low(), b.low())));
    }
    const DoubleWord<T> errors = twoSumOfSettled(a.low(), b.low());
    const DoubleWord<T> total = twoSumOfSettled(scalar::add(excess, sum.low()), errors.high());
    return { 0, total.high(), scalar::add(total.low(), errors.low()) };
}

//! Returns log(|\p z| * 2^\p exponent).
template<typename T>
MDPRIM_OUT_OF_LINE T logAbsAnywhere(Complex<T> z, int exponent)
{
    if (!isFinite(z) || isZero(z))
    {
        return isZero(z) ? -Format<T>::c_infinity : specialMagnitude(z);
    }
    const ScaledComplex<T> s =
            isSafeSquare(triedSquare(z)) ? ScaledComplex<T>{ z, 0 } : scaledComplex(z);
    NearOne<T> square = squareNearOne(s.fraction);
    square.exponent += 2 * (s.exponent + exponent);
    return scalar::multiply(logOf(square), T(0.5));
}

template<typename T>
MDPRIM_OUT_OF_LINE Complex<T> logAnywhere(Complex<T> z)
{
    return { logAbsAnywhere(z, 0), arcTangentAnywhere(z.imag(), z.real()) };
}

//! float or double as it is, and double for an integer.
template<typename T>
using Floating = std::enable_if_t<std::is_arithmetic_v<T>,
                                  std::conditional_t<std::is_integral_v<T>, double, T>>;

} // namespace detail

//! Returns the magnitude, within 1.5 ulp.
template<typename T>
MDPRIM_INLINE T abs(Complex<T> z)
{
    if constexpr (detail::c_isDoubleWord<T>)
    {
        return detail::lengthOf(z.real(), z.imag());
    }
    else
    {
        const T square = detail::triedSquare(z);
        return MDPRIM_LIKELY(detail::isSafeSquare(square)) ? detail::rootOf(square).value
                                                           : detail::absAnywhere(z);
    }
}

//! Returns the angle in [-pi, pi], within 3 ulp.
template<typename T>
MDPRIM_INLINE T arg(Complex<T> z)
{
    return detail::arcTangent(z.imag(), z.real());
}

//! Returns \p z, with all infinities mapped to the one on the positive real axis.
template<typename T>
MDPRIM_INLINE Complex<T> proj(Complex<T> z)
{
    const bool isInfinite = detail::isInfinite(z);
    return { isInfinite ? detail::Format<T>::c_infinity : z.real(),
             isInfinite ? strict::copySign(T(0), z.imag()) : z.imag() };
}

//! Returns cos(\p angle) + i sin(\p angle), within 2 ulp in each part.
template<typename T>
MDPRIM_INLINE Complex<detail::Floating<T>> cis(T angle)
{
    const auto turn = detail::sinCos(static_cast<detail::Floating<T>>(angle));
    return { turn.cos.high(), turn.sin.high() };
}

//! Returns \p magnitude * cis(\p angle), within 3 ulp in each part.
template<typename T, typename U = T, typename Real = detail::Floating<decltype(T() + U())>>
MDPRIM_INLINE Complex<Real> polar(T magnitude, U angle = U())
{
    const auto size = strict::convert<Real>(magnitude);
    const Complex<Real> turn = cis(strict::convert<Real>(angle));
    const Real across = strict::isZero(turn.imag()) ? strict::copySign(Real(1), size) : size;
    return { detail::scalar::multiply(turn.real(), size),
             detail::scalar::multiply(turn.imag(), across) };
}

//! Returns the root in the right half-plane, within 3 ulp in each part.
template<typename T>
MDPRIM_INLINE Complex<T> sqrt(Complex<T> z)
{
    using namespace detail;
    const T square = triedSquare(z);
    if (MDPRIM_LIKELY(allOf(isSafeSquare(square), isSafeNumerator(z.imag()))))
    {
        const Root<T> larger = largerRootPart(z.real(), square);
        return arrangeRoot(z, larger.value, strict::abs(z.imag()) / larger.twice);
    }
    return sqrtAnywhere(z);
}

//! Returns the natural logarithm, within 3 ulp in each part, on the unit circle too.
template<typename T>
MDPRIM_INLINE Complex<T> log(Complex<T> z)
{
    using namespace detail;
    if (MDPRIM_LIKELY(allOf(isSafeSquare(triedSquare(z)), isSafeNumerator(z.imag()))))
    {
        return { detail::scalar::multiply(logOf(squareNearOne(z)), T(0.5)),
                 arcTangentOfOrdinary(z.imag(), z.real()) };
    }
    return logAnywhere(z);
}

//! Returns the decimal logarithm, within 5 ulp in each part.
template<typename T>
MDPRIM_INLINE Complex<T> log10(Complex<T> z)
{
    constexpr detail::ThreeWords<T> c_factor = detail::decimalLogOfE<T>();
    return detail::scaleParts(log(z), c_factor.high);
}

} // namespace gmx::prim

#endif
