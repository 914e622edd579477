/*! \internal \file
 * \brief Logarithms with digits to spare, since a power magnifies their error.
 *
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DETAIL_COMPLEX_WIDE_LOG_H
#define MDPRIM_MATH_DETAIL_COMPLEX_WIDE_LOG_H

#include "gromacs/math/complex_polar.h"
#include "gromacs/math/double_word_arithmetic.h"

namespace gmx::prim::detail
{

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

//! The exponents for which a logarithm must have digits to spare.
enum class Exponents
{
    Small, //!< The parts add up to less than 2^c_smallExponentBits.
    Any    //!< Some 26 more bits.
};
inline constexpr int c_smallExponentBits = 4;

template<int Sign, Exponents Range, int Term, typename T>
MDPRIM_INLINE DoubleWord<T> wideOddReciprocals(DoubleWord<T> square)
{
    constexpr int c_wideTerms = Range == Exponents::Small ? 1 : (Sign < 0 ? 10 : 4);
    constexpr DoubleWord<T> c_coefficient =
            DoubleWord<T>(Term % 2 == 0 ? Sign : 1) / (2 * Term + 3);
    if constexpr (Term + 1 == c_wideTerms)
    {
        const T tail = evaluate<OddReciprocalTail<Sign, c_wideTerms>>(square.high());
        const DoubleWord<T> sum = fmaWithError(tail, square.high(), c_coefficient.high());
        return DoubleWord<T>::fromWords(sum.high(), scalar::add(sum.low(), c_coefficient.low()));
    }
    else
    {
        return hornerStep(wideOddReciprocals<Sign, Range, Term + 1>(square), square, c_coefficient);
    }
}

//! Returns atanh(\p a / \p b) if \p Sign is 1 and atan if it is -1, within that series' interval.
template<int Sign, Exponents Range, typename T>
MDPRIM_INLINE DoubleWord<T> wideInverseTangent(DoubleWord<T> a, DoubleWord<T> b)
{
    using namespace scalar;
    using Words = DoubleWord<T>;
    const T t = roughQuotient(a.high(), b.high());
    const Words square = twoProduct(t, t);
    const Words cube = twoProduct(t, square.high());
    // The derivative takes in what the quotient left over.
    const T remainder = add(strict::fma(negate(t), b.high(), a.high()),
                            strict::fma(negate(t), b.low(), a.low()));
    const T slope =
            strict::fma(Sign < 0 ? square.high() : negate(square.high()), b.high(), b.high());
    const T step = Range == Exponents::Small ? multiply(remainder, estimatedReciprocal(slope))
                                             : roughQuotient(remainder, slope);
    return hornerStep(Words::fromWords(cube.high(), strict::fma(t, square.low(), cube.low())),
                      wideOddReciprocals<Sign, Range, 0>(square), Words::fromWords(t, step));
}

//! Returns \p count * \p unit + \p rest, where the product is zero or the larger term.
template<typename T>
MDPRIM_INLINE DoubleWord<T> plusMultiple(DoubleWord<T> rest, T count, DoubleWord<T> unit)
{
    const DoubleWord<T> product = twoProduct(count, unit.high());
    const DoubleWord<T> sum = fastTwoSumOfSettled(product.high(), rest.high());
    return DoubleWord<T>::fromWords(sum.high(),
                                    scalar::add(scalar::add(sum.low(), rest.low()),
                                                strict::fma(count, unit.low(), product.low())));
}

//! Returns the logarithm of \p z, whose fraction has a safe square. Only absolute errors are small.
template<Exponents Range, typename T>
MDPRIM_INLINE Complex<DoubleWord<T>> wideLog(ScaledComplex<T> z)
{
    using namespace scalar;
    using Words = DoubleWord<T>;
    constexpr ThreeWords<T> c_log = logOfTwo<T>();
    constexpr ThreeWords<T> c_quarterTurn = halfPi<T>();
    const T x = z.fraction.real();
    const T y = z.fraction.imag();
    const bool isSteep = less(strict::abs(x), strict::abs(y));
    const T larger = strict::abs(isSteep ? y : x);
    const T smaller = strict::abs(isSteep ? x : y);

    const Words largerSquare = twoProduct(larger, larger);
    const Words sum = fmaWithError(smaller, smaller, largerSquare.high());
    const NearOne<T> square = nearOne(sum.high(), add(sum.low(), largerSquare.low()));
    const Words plusTwo = fastTwoSumOfSettled(T(2), square.high);
    const Words size =
            plusMultiple(wideInverseTangent<1, Range>(
                                 Words::fromWords(square.high, square.low),
                                 Words::fromWords(plusTwo.high(), add(plusTwo.low(), square.low))),
                         static_cast<T>(square.exponent + 2 * z.exponent),
                         Words::fromWords(c_log.high / 2, c_log.middle / 2));

    const Octant<T> octant = octantOf(y, x);
    const Words angle = plusMultiple(
            wideInverseTangent<-1, Range>(
                    Words(octant.numerator),
                    Words::fromWords(octant.denominator, octant.denominatorError)),
            octant.eighths, Words::fromWords(c_quarterTurn.high / 2, c_quarterTurn.middle / 2));
    return { size, Words::fromWords(flipSign(angle.high(), signFlagOf(y)),
                                    flipSign(angle.low(), signFlagOf(y))) };
}

//! Returns log(\p z), where z has a safe square, with the digits for a small power in float.
MDPRIM_INLINE Complex<double> logForFloats(Complex<double> z)
{
    using namespace scalar;
    constexpr int c_digits = Format<float>::c_digits + c_smallExponentBits;
    const auto inverseTangent = [](auto series, double a, double b)
    {
        const double t = roughQuotient(a, b);
        const double square = multiply(t, t);
        return strict::fma(multiply(t, square),
                           evaluate<Coarse<decltype(series), c_digits>>(square), t);
    };
    const NearOne<double> square = nearOne(sumOfSquares(z), 0.0);
    const Octant<double> octant = octantOf(z.imag(), z.real());
    const double angle = strict::fma(
            octant.eighths, halfPi<double>().high / 2,
            inverseTangent(OddReciprocalSeries<-1>(), octant.numerator, octant.denominator));
    return { strict::fma(
                     static_cast<double>(square.exponent), logOfTwo<double>().high / 2,
                     inverseTangent(OddReciprocalSeries<1>(), square.high, add(square.high, 2.0))),
             flipSign(angle, signFlagOf(z.imag())) };
}

} // namespace gmx::prim::detail

#endif
