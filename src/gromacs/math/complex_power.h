/*! \libinternal \file
 * \brief Powers of a Complex.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_COMPLEX_POWER_H
#define MDPRIM_MATH_COMPLEX_POWER_H

#include "gromacs/math/complex_exponential.h"
#include "gromacs/math/complex_integer_power.h"
#include "gromacs/math/complex_polar.h"

namespace gmx::prim
{
namespace detail
{

// A power magnifies the error of its logarithm, so that carries twice the digits.

//! Returns \p a * \p b + \p c, where c is the larger term and nothing is near the range's ends.
template<typename T>
MDPRIM_INLINE DoubleWord<T> hornerStep(DoubleWord<T> a, DoubleWord<T> b, DoubleWord<T> c)
{
    const DoubleWord<T> sum = fmaWithError(a.high(), b.high(), c.high());
    const T cross = strict::fma(a.low(), b.high(), strict::fma(a.high(), b.low(), c.low()));
    return DoubleWord<T>::fromWords(sum.high(), strict::add(sum.low(), cross));
}

//! The terms of OddReciprocalSeries that follow the first \p Skipped.
template<int Sign, int Skipped>
struct OddReciprocalTail : OddReciprocalSeries<Sign>
{
    template<typename T>
    static MDPRIM_HOST_DEVICE constexpr T coefficient(int k)
    {
        return OddReciprocalSeries<Sign>::template coefficient<T>(k + Skipped);
    }
};

template<int Sign, int Term, typename T>
MDPRIM_INLINE DoubleWord<T> wideOddReciprocals(DoubleWord<T> square)
{
    // Enough terms in two words to gain some 26 bits.
    constexpr int c_wideTerms = Sign < 0 ? 10 : 4;
    if constexpr (Term == c_wideTerms)
    {
        return evaluate<OddReciprocalTail<Sign, Term>>(square.high());
    }
    else
    {
        constexpr DoubleWord<T> c_coefficient =
                DoubleWord<T>(Term % 2 == 0 ? Sign : 1) / (2 * Term + 3);
        return hornerStep(wideOddReciprocals<Sign, Term + 1>(square), square, c_coefficient);
    }
}

//! Returns atanh(\p t) if \p Sign is 1 and atan(t) if it is -1, within that series' interval.
template<int Sign, typename T>
MDPRIM_INLINE DoubleWord<T> wideInverseTangent(DoubleWord<T> t)
{
    const DoubleWord<T> square = t * t;
    const DoubleWord<T> sum = hornerStep(t * square, wideOddReciprocals<Sign, 0>(square), t);
    return fastTwoSum(sum.high(), sum.low());
}

//! Returns the logarithm of a finite \p z that is not zero, in two words.
template<typename T>
MDPRIM_INLINE Complex<DoubleWord<T>> wideLog(Complex<T> z)
{
    using Words = DoubleWord<T>;
    constexpr Constant<T> c_log = logOfTwo<T>();
    constexpr Constant<T> c_quarterTurn = halfPi<T>();
    const ScaledComplex<T> s = MDPRIM_LIKELY(isSafeSquare(sumOfSquares(z)))
                                       ? ScaledComplex<T>{ z, 0 }
                                       : scaledComplex(z);
    const T x = s.fraction.real();
    const T y = s.fraction.imag();

    const NearOne<T> square = squareNearOne(s.fraction);
    const Words excess = twoSum(square.high, square.low);
    const T octaves = strict::multiply(static_cast<T>(square.exponent + 2 * s.exponent), T(0.5));
    const Words size = Words::fromWords(c_log.high, c_log.middle) * octaves
                       + wideInverseTangent<1>(excess / (excess + T(2)));

    const Octant<T> octant = octantOf(y, x);
    const bool isDiagonal = (static_cast<int>(octant.eighths) & 1) != 0;
    const Words denominator =
            isDiagonal ? twoSum(strict::abs(x), strict::abs(y)) : Words(octant.denominator);
    const Words angle =
            Words::fromWords(c_quarterTurn.high / 2, c_quarterTurn.middle / 2) * octant.eighths
            + wideInverseTangent<-1>(octant.numerator / denominator);
    return { size, strict::isNegative(y) ? -angle : angle };
}

template<typename T>
MDPRIM_INLINE Complex<T> expOfWide(Complex<DoubleWord<T>> z)
{
    const Complex<T> high(z.real().high(), z.imag().high());
    const Complex<T> low(z.real().low(), z.imag().low());
    if (MDPRIM_LIKELY(isBelowPower<c_expLimit<T>>(high.real())
                      && isBelowPower<Format<T>::c_digits / 2 - 1>(high.imag())))
    {
        const Complex<T> w = exp(high);
        return w + textbookProduct(w, low);
    }
    if (!isFinite(high))
    {
        return expAnywhere(high);
    }
    const Complex<T> turn = compensatedProduct(cis(high.imag()), cis(low.imag()));
    const T growth = isBelowPower<-1>(low.real()) ? low.real() : T(0);
    return { timesExp(strict::fma(turn.real(), growth, turn.real()), high.real(), 0),
             timesExp(strict::fma(turn.imag(), growth, turn.imag()), high.real(), 0) };
}

template<typename T>
MDPRIM_OUT_OF_LINE Complex<T> specialPower(Complex<T> z, Complex<T> w)
{
    if (isZero(z) && strict::less(T(0), w.real()))
    {
        return {};
    }
    const Complex<T> logarithm = logAnywhere(z);
    return expAnywhere(strict::isZero(w.imag()) ? scaleParts(logarithm, w.real())
                                                : multiplyAnywhere(logarithm, w));
}

template<typename T>
MDPRIM_INLINE Complex<T> generalPower(Complex<T> z, Complex<T> w)
{
    if (strict::isZero(w.imag()) && isBelowPower<30>(w.real()))
    {
        const T size = strict::abs(w.real());
        const auto count = static_cast<unsigned>(size);
        if (strict::equal(static_cast<T>(count), size))
        {
            return integerPowerAnywhere(z, count, strict::isNegative(w.real()));
        }
        if (strict::equal(w.real(), T(0.5)))
        {
            return sqrtAnywhere(z);
        }
    }
    if (!MDPRIM_LIKELY(isFinite(z) && isFinite(w) && !isZero(z)))
    {
        return specialPower(z, w);
    }
    if constexpr (std::is_same_v<T, float>)
    {
        return Complex<T>(exp(textbookProduct(log(Complex<double>(z)), Complex<double>(w))));
    }
    else
    {
        const Complex<DoubleWord<T>> l = wideLog(z);
        return expOfWide(Complex<DoubleWord<T>>(l.real() * w.real() - l.imag() * w.imag(),
                                                l.real() * w.imag() + l.imag() * w.real()));
    }
}

} // namespace detail

/*! \brief Returns \p base to the power \p exponent; either may be real, and 0^0 is 1.
 *
 * Whole exponents multiply, so a result that is exact comes out exact. The error is within 5 ulp
 * of the larger part while |exponent| and |exponent * log(base)| are below 2^20.
 */
template<typename A, typename B>
MDPRIM_INLINE detail::ComplexResult<A, B> pow(const A& base, const B& exponent)
{
    using T = typename detail::CommonPart<A, B>::Type;
    const Complex<T> z = detail::complexOperand<T>(base);
    if constexpr (std::is_integral_v<B>)
    {
        using Count = std::conditional_t<sizeof(B) <= 4, std::uint32_t, std::uint64_t>;
        const auto count = static_cast<Count>(exponent);
        const bool inverts = exponent != 0 && !(exponent > 0);
        return detail::integerPower(z, inverts ? 0 - count : count, inverts);
    }
    else
    {
        return detail::generalPower(z, detail::complexOperand<T>(exponent));
    }
}

} // namespace gmx::prim

#endif
