/*! \libinternal \file
 * \brief The exponential, hyperbolic and trigonometric functions of a Complex.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_COMPLEX_EXPONENTIAL_H
#define MDPRIM_MATH_COMPLEX_EXPONENTIAL_H

#include "gromacs/math/complex_arithmetic.h"
#include "gromacs/math/detail/real_functions.h"

namespace gmx::prim
{
namespace detail
{

template<typename T>
MDPRIM_INLINE Complex<T> timesI(Complex<T> z)
{
    return { strict::negate(z.imag()), z.real() };
}

template<typename T>
MDPRIM_INLINE Complex<T> overI(Complex<T> z)
{
    return { z.imag(), strict::negate(z.real()) };
}

//! Returns \p factor * exp(\p x) * 2^\p exponent, for a finite factor and any x but a NaN.
template<typename T>
MDPRIM_OUT_OF_LINE T timesExp(T factor, T x, int exponent)
{
    if (strict::isZero(factor))
    {
        return factor;
    }
    constexpr int c_limit = c_expLimit<T> + 2;
    const Exponential<T> e = exponentialOf(
            isBelowPower<c_limit>(x) ? x : strict::copySign(T(c_powerOfTwo<T, c_limit>), x));
    const Scaled<T> s = scaled(factor);
    return scaleByPower(strict::fma(s.fraction, e.excess(), s.fraction),
                        s.exponent + e.exponent + exponent);
}

template<typename T>
MDPRIM_OUT_OF_LINE Complex<T> expAnywhere(Complex<T> z)
{
    constexpr T c_nan = Format<T>::c_nan;
    const T x = z.real();
    const T y = z.imag();
    if (strict::isNan(x) || !strict::isFinite(y))
    {
        if (strict::isInfinite(x))
        {
            return strict::isNegative(x) ? Complex<T>(0, strict::copySign(T(0), y))
                                         : Complex<T>(x, c_nan);
        }
        return { c_nan, strict::isZero(y) ? y : c_nan };
    }
    const SinCos<T> turn = sinCos(y);
    return { timesExp(turn.cos.high(), x, 0), timesExp(turn.sin.high(), x, 0) };
}

enum class Parity
{
    Even,
    Odd
};

//! Returns cosh or sinh of x + i y, given the hyperbolic functions of |x| and those of y.
template<Parity P, typename T>
MDPRIM_INLINE Complex<T> combineHyperbolic(T x, const SinCos<T>& growth, const SinCos<T>& turn)
{
    const T sinh = strict::copySign(growth.sin.high(), x);
    const T cosh = growth.cos.high();
    return { scalar::multiply(P == Parity::Odd ? sinh : cosh, turn.cos.high()),
             scalar::multiply(P == Parity::Odd ? cosh : sinh, turn.sin.high()) };
}

template<Parity P, typename T>
MDPRIM_OUT_OF_LINE Complex<T> hyperbolicAnywhere(Complex<T> z)
{
    constexpr T c_nan = Format<T>::c_nan;
    const T x = z.real();
    const T y = z.imag();
    if (strict::isNan(x) || !strict::isFinite(y))
    {
        const bool keepsReal = strict::isInfinite(x) || (P == Parity::Odd && strict::isZero(x));
        const bool isReal = strict::isZero(y) || (P == Parity::Even && strict::isZero(x));
        return { keepsReal ? (P == Parity::Odd ? x : strict::abs(x)) : c_nan,
                 isReal ? strict::copySign(T(0), y) : c_nan };
    }
    const SinCos<T> turn = sinCos(y);
    const T size = strict::abs(x);
    if (isBelowPower<c_expLimit<T>>(x))
    {
        return combineHyperbolic<P>(x, sinhCosh(size), turn);
    }
    const Complex<T> direction = combineHyperbolic<P>(x, SinCos<T>{ T(1), T(1) }, turn);
    return { timesExp(direction.real(), size, -1), timesExp(direction.imag(), size, -1) };
}

template<Parity P, typename T>
MDPRIM_INLINE Complex<T> hyperbolic(Complex<T> z)
{
    if (MDPRIM_LIKELY(allOf(isBelowPower<c_expLimit<T>>(z.real()), isSmallAngle(z.imag()))))
    {
        return combineHyperbolic<P>(z.real(), sinhCosh(strict::abs(z.real())),
                                    sinCosOfSmallAngle(z.imag()));
    }
    return hyperbolicAnywhere<P>(z);
}

template<typename T>
MDPRIM_INLINE T sinTimesCos(const SinCos<T>& f)
{
    const T cross =
            strict::fma(f.sin.low(), f.cos.high(), scalar::multiply(f.sin.high(), f.cos.low()));
    return strict::fma(f.sin.high(), f.cos.high(), cross);
}

//! tanh(x + i y) = (sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y), where nothing cancels.
template<typename T>
MDPRIM_INLINE Complex<T> tanhOfModerate(T x, const ReducedAngle<T>& y)
{
    using namespace scalar;
    const SinCos<T> growth = sinhCosh(strict::abs(x));
    const DoubleWord<T> s = growth.sin;
    const DoubleWord<T> c = (y.quadrant & 1U) != 0 ? y.rest.sin : y.rest.cos;
    const T cross = strict::fma(s.high(), s.low(), multiply(c.high(), c.low()));
    const PreparedDivisor<T> divisor = divisorOf(
            strict::fma(s.high(), s.high(), strict::fma(c.high(), c.high(), add(cross, cross))));
    const T numerator =
            strict::fma(s.high(), growth.cos.high(), multiply(s.low(), growth.cos.high()));
    return { flipSign(numerator / divisor, signFlagOf(x)),
             flipSign(sinTimesCos(y.rest) / divisor, (y.quadrant << 31U) ^ y.sign) };
}

template<typename T>
MDPRIM_OUT_OF_LINE Complex<T> tanhAnywhere(Complex<T> z)
{
    constexpr T c_nan = Format<T>::c_nan;
    const T x = z.real();
    const T y = z.imag();
    if (strict::isNan(x) || !strict::isFinite(y))
    {
        if (strict::isInfinite(x))
        {
            return { strict::copySign(T(1), x), strict::copySign(T(0), y) };
        }
        return { strict::isZero(x) ? x : c_nan, strict::isZero(y) ? y : c_nan };
    }
    const ReducedAngle<T> turn =
            isSmallAngle(y) ? reduceSmallAngle(y)
                            : ReducedAngle<T>{ sinCosOfAnyAngle(strict::abs(y)), 0, signFlagOf(y) };
    if (isBelowPower<c_expLimit<T> - 1>(x))
    {
        return tanhOfModerate(x, turn);
    }
    // Beyond this the imaginary part vanishes all the same.
    const T size = isBelowPower<20>(x) ? strict::abs(x) : T(1 << 20);
    const T tail = timesExp(sinTimesCos(turn.rest), scalar::multiply(apart(size), T(-2)), 2);
    return { strict::copySign(T(1), x), flipSign(tail, (turn.quadrant << 31U) ^ turn.sign) };
}

} // namespace detail

//! Returns e to the power \p z, within 3 ulp in each part.
template<typename T>
MDPRIM_INLINE Complex<T> exp(Complex<T> z)
{
    using namespace detail;
    if (MDPRIM_LIKELY(allOf(isBelowPower<c_expLimit<T>>(z.real()), isSmallAngle(z.imag()))))
    {
        const Exponential<T> e = exponentialOf(z.real());
        const SinCos<T> turn = sinCosOfSmallAngle(z.imag());
        const T excess = e.excess();
        const Complex<T> w =
                scaleParts(Complex<T>(turn.cos.high(), turn.sin.high()), powerOfTwo<T>(e.exponent));
#ifndef __CUDA_ARCH__
        // The process may flush a subnormal that the last step would have brought back.
        if (MDPRIM_LIKELY(isSafeSum(w.imag())) || strict::isZero(z.imag()))
#endif
        {
            return { strict::fma(w.real(), excess, w.real()),
                     strict::copySign(strict::fma(w.imag(), excess, w.imag()), w.imag()) };
        }
    }
    return expAnywhere(z);
}

//! Returns the hyperbolic sine, within 5 ulp in each part.
template<typename T>
MDPRIM_INLINE Complex<T> sinh(Complex<T> z)
{
    return detail::hyperbolic<detail::Parity::Odd>(z);
}

//! Returns the hyperbolic cosine, within 5 ulp in each part.
template<typename T>
MDPRIM_INLINE Complex<T> cosh(Complex<T> z)
{
    return detail::hyperbolic<detail::Parity::Even>(z);
}

//! Returns the hyperbolic tangent, within 5 ulp in each part.
template<typename T>
MDPRIM_INLINE Complex<T> tanh(Complex<T> z)
{
    using namespace detail;
    if (MDPRIM_LIKELY(allOf(isBelowPower<c_expLimit<T> - 1>(z.real()), isSmallAngle(z.imag()))))
    {
        return tanhOfModerate(z.real(), reduceSmallAngle(z.imag()));
    }
    return tanhAnywhere(z);
}

//! Returns the sine, within 5 ulp in each part.
template<typename T>
MDPRIM_INLINE Complex<T> sin(Complex<T> z)
{
    return detail::overI(sinh(detail::timesI(z)));
}

//! Returns the cosine, within 5 ulp in each part.
template<typename T>
MDPRIM_INLINE Complex<T> cos(Complex<T> z)
{
    return cosh(detail::timesI(z));
}

//! Returns the tangent, within 5 ulp in each part.
template<typename T>
MDPRIM_INLINE Complex<T> tan(Complex<T> z)
{
    return detail::overI(tanh(detail::timesI(z)));
}

} // namespace gmx::prim

#endif
