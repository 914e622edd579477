/*! \internal \file
 * \brief The real functions beneath those of complex numbers and double words.
 *
 * The C library's would round away the digits that the complex bounds need, and in kernels
 * `--use_fast_math` replaces them with estimates.
 *
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DETAIL_REAL_FUNCTIONS_H
#define MDPRIM_MATH_DETAIL_REAL_FUNCTIONS_H

#include "gromacs/math/detail/polynomial.h"
#include "gromacs/math/detail/quick_arithmetic.h"
#include "gromacs/math/detail/word_operations.h"
#include "gromacs/math/double_word_type.h"

namespace gmx::prim::detail
{

//! A constant as the sum of three numbers of falling size.
template<typename T>
struct ThreeWords
{
    T high, middle, low;
};

template<typename T>
MDPRIM_HOST_DEVICE constexpr ThreeWords<T> constantOf(double a, double b, double c)
{
    using Wide = std::common_type_t<T, double>;
    const auto high = static_cast<T>(a + (Wide(b) + c));
    const Wide rest = Wide(a) - high;
    const auto middle = static_cast<T>(rest + b + c);
    // Whichever term cancels the rest goes first, and then nothing rounds.
    return { high, middle,
             static_cast<T>((sizeof(T) > sizeof(double) ? rest + b - middle : rest - middle + b)
                            + c) };
}

template<typename T>
MDPRIM_INLINE constexpr ThreeWords<T> halfPi()
{
    constexpr ThreeWords<T> c_value =
            constantOf<T>(0x1.921fb54442d18p0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110);
    return c_value;
}

template<typename T>
MDPRIM_INLINE constexpr ThreeWords<T> logOfTwo()
{
    constexpr ThreeWords<T> c_value =
            constantOf<T>(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56, 0x1.7b57a079a1934p-111);
    return c_value;
}

template<typename T>
MDPRIM_INLINE constexpr ThreeWords<T> decimalLogOfE()
{
    constexpr ThreeWords<T> c_value =
            constantOf<T>(0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57, 0x1.ee191f71a3012p-112);
    return c_value;
}

//! The terms Sign^(k + 1) x^k / (2 k + First)!: a sine or cosine, circular or not, less its start.
template<int First, int Sign>
struct FactorialSeries
{
    static constexpr double c_limit = Sign < 0 ? 0.625 : 0.1202;

    template<typename T>
    static MDPRIM_HOST_DEVICE constexpr T coefficient(int k)
    {
        T factorial = 1;
        for (int i = 2; i <= 2 * k + First; ++i)
        {
            factorial *= i;
        }
        return (k % 2 == 0 ? Sign : 1) / factorial;
    }
};

//! The terms Sign^(k + 1) x^k / (2 k + 3): an inverse tangent, circular or not, less its start.
template<int Sign>
struct OddReciprocalSeries
{
    static constexpr double c_limit = Sign < 0 ? 0.25 : 0.0295;

    template<typename T>
    static MDPRIM_HOST_DEVICE constexpr T coefficient(int k)
    {
        return T(k % 2 == 0 ? Sign : 1) / (2 * k + 3);
    }
};

template<typename T>
struct NearestInteger
{
    T real;
    int value;
};

//! Returns the integer nearest to \p x * \p factor.
template<typename T>
MDPRIM_INLINE NearestInteger<T> nearestInteger(T x, T factor)
{
    constexpr T c_shifter = 3 * c_powerOfTwo<T, Format<T>::c_digits - 2>;
    const T shifted = strict::fma(x, factor, c_shifter);
    const T rounded = scalar::subtract(shifted, c_shifter);
    if constexpr (c_isLongDouble<T>)
    {
        return { rounded, static_cast<int>(rounded) };
    }
    else
    {
        auto lowBits = static_cast<std::uint32_t>(bitsOf(shifted));
#ifdef __CUDA_ARCH__
        asm("" : "+r"(lowBits)); // Or nvcc would carry on in 64 bits.
#endif
        return { rounded, static_cast<int>(lowBits - (sizeof(T) == 4 ? 0x4b400000U : 0U)) };
    }
}

//! Returns \p a * \p b + \p c and its rounding error, where \p c is the larger term.
template<typename T>
MDPRIM_INLINE DoubleWord<T> fmaWithError(T a, T b, T c)
{
    const T high = strict::fma(a, b, c);
    return DoubleWord<T>::fromWords(high, strict::fma(a, b, scalar::subtract(c, high)));
}

//! Returns \p a * \p b + \p c, where c is the larger term and nothing is near the range's ends.
template<typename T>
MDPRIM_INLINE DoubleWord<T> hornerStep(DoubleWord<T> a, DoubleWord<T> b, DoubleWord<T> c)
{
    const DoubleWord<T> sum = fmaWithError(a.high(), b.high(), c.high());
    const T cross = strict::fma(a.low(), b.high(), strict::fma(a.high(), b.low(), c.low()));
    return DoubleWord<T>::fromWords(sum.high(), scalar::add(sum.low(), cross));
}

//! Returns \p x, with its sign flipped if the top bit of \p flag is set.
template<typename T>
MDPRIM_INLINE T flipSign(T x, std::uint32_t flag)
{
    if constexpr (c_isLongDouble<T>)
    {
        return flag >> 31U != 0 ? strict::negate(x) : x;
    }
    else
    {
        return fromBits<T>(bitsOf(x) ^ Bits<T>(flag & 0x80000000U) << (8 * sizeof(T) - 32));
    }
}

//! A sine and a cosine. The low words hold most of the rounding errors, and cost nothing unused.
template<typename T>
struct SinCos
{
    DoubleWord<T> sin, cos;
};

#ifndef __CUDA_ARCH__
// Under other names, since fast-math would put the x87's coarse instructions in their place.
double librarySin(double) noexcept MDPRIM_C_SYMBOL("sin");
double libraryCos(double) noexcept MDPRIM_C_SYMBOL("cos");
long double librarySin(long double) noexcept MDPRIM_C_SYMBOL("sinl");
long double libraryCos(long double) noexcept MDPRIM_C_SYMBOL("cosl");
#endif

//! Leaves an angle that needs many digits of pi to the library, in double precision or more.
template<typename T>
MDPRIM_OUT_OF_LINE SinCos<T> sinCosOfAnyAngle(T angle)
{
#ifdef __CUDA_ARCH__
    double sine = 0;
    double cosine = 0;
    ::sincos(strict::convert<double>(angle), &sine, &cosine);
    return { sine, cosine };
#else
    const auto wide = strict::convert<std::common_type_t<T, double>>(angle);
    if constexpr (std::is_same_v<T, double>)
    {
        return { librarySin(strict::convert<long double>(wide)),
                 libraryCos(strict::convert<long double>(wide)) };
    }
    else
    {
        return { librarySin(wide), libraryCos(wide) };
    }
#endif
}

template<typename T>
MDPRIM_INLINE bool isSmallAngle(T angle)
{
    constexpr int c_limit = sizeof(T) == 4 ? 15 : 30;
    // Three doubles do not hold enough of pi for a long double.
    return !c_isLongDouble<T> && isBelowPower<c_limit>(angle);
}

//! An angle as quarter turns and a rest, which is mirrored if the top bit of `sign` is set.
template<typename T>
struct ReducedAngle
{
    SinCos<T> rest;
    std::uint32_t quadrant, sign;
};

template<typename T>
MDPRIM_INLINE std::uint32_t signFlagOf(T x)
{
    if constexpr (c_isLongDouble<T>)
    {
        return strict::isNegative(x) ? 0x80000000U : 0U;
    }
    else
    {
        return leadingBits(x);
    }
}

template<typename T>
MDPRIM_INLINE ReducedAngle<T> reduceSmallAngle(T angle)
{
    using namespace scalar;
    using Words = DoubleWord<T>;
    constexpr ThreeWords<T> c_quarterTurn = halfPi<T>();
    const T magnitude = strict::abs(angle);
    const NearestInteger<T> turns = nearestInteger(magnitude, 1 / c_quarterTurn.high);
    const Words reduced = fmaWithError(turns.real, -c_quarterTurn.middle,
                                       strict::fma(turns.real, -c_quarterTurn.high, magnitude));
    const T r = strict::fma(turns.real, -c_quarterTurn.low, reduced.high());
    const T square = multiply(r, r);
    const Words s = fmaWithError(multiply(r, square), evaluate<FactorialSeries<3, -1>>(square), r);
    const Words c = fmaWithError(square, evaluate<FactorialSeries<2, -1>>(square), T(1));
    // Where the reduction cancels, its error term is not valid.
    const T rLow = isBelowPower<-6>(r) ? T(0) : reduced.low();
    const T sLow = strict::fma(rLow, c.high(), s.low());
    const T cLow = strict::fma(negate(rLow), s.high(), c.low());
    return { { Words::fromWords(s.high(), sLow), Words::fromWords(c.high(), cLow) },
             static_cast<std::uint32_t>(turns.value),
             signFlagOf(angle) };
}

//! Returns the sine and the cosine, with no low words.
template<typename T>
MDPRIM_INLINE SinCos<T> sinCosOfSmallAngle(T angle)
{
    const ReducedAngle<T> reduced = reduceSmallAngle(angle);
    const T s = reduced.rest.sin.high();
    const T c = reduced.rest.cos.high();
    const bool swaps = (reduced.quadrant & 1U) != 0;
    return { flipSign(swaps ? c : s, (reduced.quadrant << 30U) ^ reduced.sign),
             flipSign(swaps ? s : c, (reduced.quadrant + 1) << 30U) };
}

template<typename T>
MDPRIM_INLINE SinCos<T> sinCos(T angle)
{
    return MDPRIM_LIKELY(isSmallAngle(angle)) ? sinCosOfSmallAngle(angle) : sinCosOfAnyAngle(angle);
}

//! Below 2 to this power, x has exp(x) and exp(-x) well inside the range.
template<typename T>
inline constexpr int c_expLimit = sizeof(T) == 4 ? 6 : (Format<T>::c_maxExponent < 1024 ? 9 : 13);

//! exp(x) = 2^exponent * exp(r), where cosh(r) = 1 + square * even, sinh(r) = r + r * square * odd.
template<typename T>
struct Exponential
{
    int exponent;
    T r, square, even, odd;

    //! Returns exp(r) - 1.
    MDPRIM_INLINE T excess() const { return strict::fma(square, strict::fma(r, odd, even), r); }
};

//! Takes the exponent \p x apart; it may be up to four times the limit.
template<typename T>
MDPRIM_INLINE Exponential<T> exponentialOf(T x)
{
    constexpr ThreeWords<T> c_log = logOfTwo<T>();
    const NearestInteger<T> k = nearestInteger(x, 1 / c_log.high);
    const T r = strict::fma(k.real, -c_log.middle, strict::fma(k.real, -c_log.high, x));
    const T square = scalar::multiply(r, r);
    return { k.value, r, square, evaluate<FactorialSeries<2, 1>>(square),
             evaluate<FactorialSeries<3, 1>>(square) };
}

//! Returns sinh and cosh of an \p x that is not negative and below the limit, with no division.
template<typename T>
MDPRIM_INLINE SinCos<T> sinhCosh(T x)
{
    using namespace scalar;
    const Exponential<T> e = exponentialOf(x);
    const T up = powerOfTwo<T>(e.exponent - 1);
    const T down = powerOfTwo<T>(-e.exponent - 1);
    const T sinhStep = subtract(up, down);
    const T coshStep = add(up, down);
    const T odd = multiply(e.r, e.odd);
    const auto combine = [&](T own, T other)
    {
        const DoubleWord<T> linear = fmaWithError(other, e.r, own);
        const DoubleWord<T> all = fmaWithError(
                e.square, strict::fma(own, e.even, multiply(other, odd)), linear.high());
        return DoubleWord<T>::fromWords(all.high(), add(all.low(), linear.low()));
    };
    return { combine(sinhStep, coshStep), combine(coshStep, sinhStep) };
}

//! A positive number as 2^exponent * (1 + high + low), between sqrt(1/2) and sqrt(2) times that.
template<typename T>
struct NearOne
{
    int exponent;
    T high, low;
};

//! Takes apart \p high + \p low, which is positive and a few binades inside the normal range.
template<typename T>
MDPRIM_INLINE NearOne<T> nearOne(T high, T low)
{
    int exponent = 0;
    if constexpr (c_isLongDouble<T>)
    {
        exponent = exponentOf(scalar::multiply(high, T(1.41421356)));
    }
    else
    {
        constexpr std::uint32_t c_rootOfHalf = sizeof(T) == 4 ? 0x3f3504f3U : 0x3fe6a09eU;
        exponent = static_cast<std::int32_t>(leadingBits(high) - c_rootOfHalf)
                   >> (sizeof(T) == 4 ? 23 : 20);
    }
    const T scale = powerOfTwo<T>(-exponent);
    return { exponent, strict::fma(high, scale, T(-1)), scalar::multiply(low, scale) };
}

template<typename T>
MDPRIM_INLINE T logOf(NearOne<T> x)
{
    using namespace scalar;
    constexpr ThreeWords<T> c_log = logOfTwo<T>();
    // With s = f / (2 + f), log(1 + f) = 2 atanh(s), and 2 s = f - s f.
    const T f = x.high;
    const T s = roughQuotient(f, add(f, T(2)));
    const T square = multiply(s, s);
    const T half = strict::fma(square, evaluate<OddReciprocalSeries<1>>(square), negate(x.low));
    const auto k = static_cast<T>(x.exponent);
    const T tail =
            strict::fma(s, strict::fma(half, T(2), negate(f)), strict::fma(k, c_log.middle, x.low));
    return strict::fma(k, c_log.high, add(f, tail));
}

//! Returns log(1 + \p x) for an \p x that is not negative, and well below overflow.
template<typename T>
MDPRIM_INLINE T logOnePlus(T x)
{
    // The error is exact until x is so large that it no longer matters.
    const DoubleWord<T> sum = fastTwoSumOfSettled(T(1), x);
    return logOf(nearOne(sum.high(), sum.low()));
}

//! The angle eighths * pi / 4 + atan(numerator / denominator), with that ratio within one half.
template<typename T>
struct Octant
{
    T eighths, numerator, denominator;
    //! What rounding took from the denominator. It costs nothing unused.
    T denominatorError;
};

//! Reduces the angle of (\p x, |\p y|), whose parts are finite and can be added.
template<typename T>
MDPRIM_INLINE Octant<T> octantOf(T y, T x)
{
    using namespace scalar;
    const bool isSteep = less(strict::abs(x), strict::abs(y));
    const T larger = strict::abs(isSteep ? y : x);
    const T smaller = strict::abs(isSteep ? x : y);
    const bool isDiagonal = less(larger, add(smaller, smaller));
    const T diagonal = isDiagonal ? T(1) : T(0);
    const T right = isDiagonal ? T(1) : (isSteep ? T(2) : T(0));
    const T numerator = strict::fma(negate(diagonal), larger, smaller);
    const T side = strict::copySign(T(1), x);
    const DoubleWord<T> denominator = fmaWithError(diagonal, smaller, larger);
    return { strict::fma(side, subtract(right, T(2)), T(2)),
             multiply(numerator, isSteep ? negate(side) : side), denominator.high(),
             denominator.low() };
}

template<typename T>
MDPRIM_INLINE T angleOf(T eighths, T tangent)
{
    using namespace scalar;
    constexpr ThreeWords<T> c_quarterTurn = halfPi<T>();
    const T square = multiply(tangent, tangent);
    const T tail = strict::fma(multiply(tangent, square), evaluate<OddReciprocalSeries<-1>>(square),
                               multiply(eighths, c_quarterTurn.middle / 2));
    return strict::fma(eighths, c_quarterTurn.high / 2, add(tangent, tail));
}

template<typename T>
MDPRIM_OUT_OF_LINE T arcTangentAnywhere(T y, T x)
{
    using namespace scalar;
    if (strict::isNan(x) || strict::isNan(y))
    {
        return Format<T>::c_nan;
    }
    T scale = 1;
    if (!strict::isFinite(x) || !strict::isFinite(y))
    {
        x = strict::copySign(T(strict::isFinite(x) ? 0 : 1), x);
        y = strict::copySign(T(strict::isFinite(y) ? 0 : 1), y);
    }
    else if (strict::isZero(y))
    {
        x = strict::copySign(T(1), x);
    }
    else if (isBelowPower<0>(x) && isBelowPower<0>(y))
    {
        scale = c_powerOfTwo<T, 2 * Format<T>::c_digits>;
    }
    else if (!isBelowPower<0>(x) && !isBelowPower<0>(y))
    {
        scale = T(0.25);
    }
    const Octant<T> octant = octantOf(multiply(y, scale), multiply(x, scale));
    return strict::copySign(angleOf(octant.eighths, divide(octant.numerator, octant.denominator)),
                            y);
}

//! Returns atan2(\p y, \p x), where the larger of the two is of ordinary size.
template<typename T>
MDPRIM_INLINE T arcTangentOfOrdinary(T y, T x)
{
    const Octant<T> octant = octantOf(y, x);
    return strict::copySign(
            angleOf(octant.eighths, octant.numerator / divisorOf(octant.denominator)), y);
}

//! Returns atan2(\p y, \p x).
template<typename T>
MDPRIM_INLINE T arcTangent(T y, T x)
{
    constexpr int c_limit = Format<T>::c_maxExponent / 2;
    const T size = roughSize(x, y);
    return MDPRIM_LIKELY(allOf(isBetweenPowers<-c_limit, c_limit>(size), isSafeNumerator(y)))
                   ? arcTangentOfOrdinary(apart(y), apart(x))
                   : arcTangentAnywhere(y, x);
}

} // namespace gmx::prim::detail

#endif
