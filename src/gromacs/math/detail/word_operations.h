/*! \internal \file
 * \brief The sum, product and quotient of double words of one type, for operands of any size.
 *
 * The algorithms are those of Joldes, Muller and Popescu (2017), but for the sum of two double
 * words, which is Zhang and Aiken's (2025), and their quotient. Each finds the excess of its
 * leading result and subtracts it. In a sum no excess is a negative zero, so a zero keeps IEEE's
 * sign.
 *
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DETAIL_WORD_OPERATIONS_H
#define MDPRIM_MATH_DETAIL_WORD_OPERATIONS_H

#include <type_traits>

#include "gromacs/math/double_word_type.h"

namespace gmx::prim::detail
{

template<typename T>
MDPRIM_INLINE constexpr T highOf(T x)
{
    return x;
}
template<typename T>
MDPRIM_INLINE constexpr T highOf(DoubleWord<T> x)
{
    return x.high();
}

template<typename T>
MDPRIM_INLINE constexpr T withHigh(T /*x*/, T high)
{
    return high;
}
template<typename T>
MDPRIM_INLINE constexpr DoubleWord<T> withHigh(DoubleWord<T> x, T high)
{
    return DoubleWord<T>::fromWords(high, x.low());
}

template<typename T>
MDPRIM_INLINE constexpr T negated(T x)
{
    return strict::negate(x);
}
template<typename T>
MDPRIM_INLINE constexpr DoubleWord<T> negated(DoubleWord<T> x)
{
    return DoubleWord<T>::fromWords(strict::negate(x.high()), strict::negate(x.low()));
}

template<typename T>
MDPRIM_INLINE constexpr DoubleWord<T> settled(DoubleWord<T> x)
{
    return DoubleWord<T>::fromWords(settled(x.high()), settled(x.low()));
}

/*! \brief Returns \p x word by word, and no work on the result starts before this call.
 *
 * Around a rare call, it stops g++ from keeping x in memory throughout. After a test, it stops
 * clang from running ahead of the test and raising an exception.
 */
template<typename T>
MDPRIM_INLINE constexpr T apart(T x)
{
    if constexpr (c_isDoubleWord<T>)
    {
        return __builtin_is_constant_evaluated() ? x
                                                 : T::fromWords(pinned(x.high()), pinned(x.low()));
    }
    else
    {
        return __builtin_is_constant_evaluated() ? x : pinned(x);
    }
}

//! Returns \p x * \p power, which must be finite.
template<typename T>
MDPRIM_INLINE constexpr T timesPower(T x, T power)
{
    return strict::multiply(x, power);
}
template<typename T>
MDPRIM_INLINE constexpr DoubleWord<T> timesPower(DoubleWord<T> x, T power)
{
    return DoubleWord<T>::fromWords(timesPower(x.high(), power), timesPower(x.low(), power));
}

//! Returns \p x * 2^\p exponent, for any exponent.
template<typename T>
MDPRIM_HOST_DEVICE constexpr DoubleWord<T> scaleByPower(DoubleWord<T> x, int exponent)
{
    const T high = scaleByPower(x.high(), exponent);
    return strict::isFinite(high) ? DoubleWord<T>(high, scaleByPower(x.low(), exponent)) : high;
}

//! Returns \p lead - \p excess, where the first is the larger.
template<typename T>
MDPRIM_INLINE constexpr DoubleWord<T> lessExcess(T lead, T excess)
{
    const T high = subtractSettled(lead, excess);
    return DoubleWord<T>::fromWords(high, subtractSettled(subtractSettled(lead, high), excess));
}

//! Returns by how much \p sum, which is \p a + \p b rounded, exceeds their exact sum.
template<typename T>
MDPRIM_INLINE constexpr T excessOf(T sum, T a, T b)
{
    const T aPart = subtractSettled(sum, b);
    const T bPart = subtractSettled(sum, aPart);
    return addSettled(subtractSettled(aPart, a), subtractSettled(bPart, b));
}

/*! \brief Whether operations on double words of \p T take the form that vectorises.
 *
 * It costs a scalar loop up to twice the time, which only eight lanes repay.
 */
template<typename T>
constexpr bool c_vectorisesWords = c_isVectorisable<T> && c_compilesFma && sizeof(T) == 4;

template<typename T>
MDPRIM_INLINE constexpr T wordProduct(T a, T b)
{
    return c_vectorisesWords<T> ? strict::multiply(a, b) : scalar::multiply(a, b);
}

template<typename T>
MDPRIM_INLINE constexpr T wordQuotient(T a, T b)
{
    return c_vectorisesWords<T> ? strict::divide(a, b) : scalar::divide(a, b);
}

// An operation takes settled words. It has:
//   lead()          its result on the high words;
//   refine()        the whole result, for a lead that isRefinable();
//   isOrdinary()    whether the high words promise a lead that is far from overflow;
//   needsRoom()     whether others must be quartered first, lest a finite result overflow.

struct WordSum
{
    static constexpr bool c_isAdditive = true;

    template<typename T>
    static MDPRIM_INLINE constexpr bool isOrdinary(T x, T y)
    {
        return areBelowPower<Format<T>::c_maxExponent - 1>(x, y);
    }
    template<typename T>
    static MDPRIM_INLINE constexpr bool needsRoom(T x, T y)
    {
        return !isOrdinary(x, y);
    }
    template<typename T>
    static MDPRIM_INLINE constexpr bool isRefinable(T lead)
    {
        return strict::isFinite(lead);
    }
    template<typename T>
    static MDPRIM_INLINE constexpr T lead(T x, T y)
    {
        return addSettled(x, y);
    }
    template<typename T>
    static MDPRIM_INLINE constexpr DoubleWord<T> refine(DoubleWord<T> x, T y, T lead)
    {
        return lessExcess(lead, subtractSettled(excessOf(lead, x.high(), y), x.low()));
    }
    template<typename T>
    static MDPRIM_INLINE constexpr DoubleWord<T> refine(DoubleWord<T> x, DoubleWord<T> y, T lead)
    {
        const T lows = addSettled(x.low(), y.low());
        const T excess =
                addSettled(excessOf(lead, x.high(), y.high()), excessOf(lows, x.low(), y.low()));
        // Unlike a negation, this subtraction never gives a negative zero.
        const DoubleWord<T> sum = lessExcess(lead, subtractSettled(T(), lows));
        return lessExcess(sum.high(), subtractSettled(excess, sum.low()));
    }
};

struct WordProduct
{
    static constexpr bool c_isAdditive = false;

    template<typename T>
    static MDPRIM_INLINE constexpr bool isOrdinary(T x, T y)
    {
        return areBelowPower<Format<T>::c_maxExponent / 2>(x, y);
    }
    template<typename T>
    static MDPRIM_INLINE constexpr bool needsRoom(T x, T y)
    {
        return allOf(!isOrdinary(x, y), !isBelowPower<-1>(x), !isBelowPower<-1>(y));
    }
    template<typename T>
    static MDPRIM_INLINE constexpr bool isRefinable(T lead)
    {
        return isBetweenPowers<Format<T>::c_minExponent, Format<T>::c_maxExponent>(lead);
    }
    template<typename T>
    static MDPRIM_INLINE constexpr T lead(T x, T y)
    {
        return wordProduct(x, y);
    }
    template<typename T>
    static MDPRIM_INLINE constexpr DoubleWord<T> refine(DoubleWord<T> x, T y, T lead)
    {
        using strict::fma;
        return lessExcess(lead, fma(negated(x.low()), y, fma(negated(x.high()), y, lead)));
    }
    template<typename T>
    static MDPRIM_INLINE constexpr DoubleWord<T> refine(DoubleWord<T> x, DoubleWord<T> y, T lead)
    {
        using strict::fma;
        const T inner = fma(x.high(), y.low(), wordProduct(x.low(), y.low()));
        return lessExcess(lead, subtractSettled(fma(negated(x.high()), y.high(), lead),
                                                fma(x.low(), y.high(), inner)));
    }
};

struct WordQuotient
{
    static constexpr bool c_isAdditive = false;

    template<typename T>
    static MDPRIM_INLINE constexpr bool isOrdinary(T x, T y)
    {
        constexpr int c_limit = Format<T>::c_maxExponent / 2;
        return allOf(isBelowPower<c_limit>(x), isBetweenPowers<-c_limit, c_limit>(y));
    }
    template<typename T>
    static MDPRIM_INLINE constexpr bool needsRoom(T x, T y)
    {
        return allOf(!isOrdinary(x, y), !isBelowPower<-Format<T>::c_digits>(x), isBelowPower<1>(y));
    }
    template<typename T>
    static MDPRIM_INLINE constexpr bool isRefinable(T lead)
    {
        return isBetweenPowers<Format<T>::c_minExponent, Format<T>::c_maxExponent>(lead);
    }
    template<typename T>
    static MDPRIM_INLINE constexpr T lead(T x, T y)
    {
        return wordQuotient(x, y);
    }
    //! One step of long division. Its four roundings and the divisor's low word cost under 9 u^2.
    template<typename T, typename Y>
    static MDPRIM_INLINE constexpr DoubleWord<T> refine(DoubleWord<T> x, Y y, T lead)
    {
        T excess = subtractSettled(strict::fma(lead, highOf(y), negated(x.high())), x.low());
        if constexpr (c_isDoubleWord<Y>)
        {
            excess = strict::fma(lead, y.low(), excess);
        }
        return lessExcess(lead, wordQuotient(excess, highOf(y)));
    }
};

//! Returns \p lead - \p excess - \p rest, in falling sizes, with one rounding that counts.
template<typename T>
MDPRIM_INLINE constexpr DoubleWord<T> lessExcess(T lead, T excess, T rest)
{
    const DoubleWord<T> upper = lessExcess(lead, excess);
    return lessExcess(upper.high(), subtractSettled(rest, upper.low()));
}

//! The product within about u^2, for a plain factor that needs two words.
struct FineProduct : WordProduct
{
    template<typename T>
    static MDPRIM_HOST_DEVICE constexpr DoubleWord<T> refine(DoubleWord<T> x, DoubleWord<T> y,
                                                             T lead)
    {
        const DoubleWord<T> first = twoProduct(x.high(), y.low());
        const DoubleWord<T> second = twoProduct(x.low(), y.high());
        const DoubleWord<T> cross = twoSumOfSettled(first.high(), second.high());
        const DoubleWord<T> excess =
                twoSum(strict::fma(negated(x.high()), y.high(), lead), negated(cross.high()));
        const T small = addSettled(addSettled(first.low(), second.low()),
                                   strict::fma(x.low(), y.low(), cross.low()));
        return lessExcess(lead, excess.high(), subtractSettled(excess.low(), small));
    }
};

//! The quotient within about u^2, by two steps of long division.
struct FineQuotient : WordQuotient
{
    template<typename T>
    static MDPRIM_HOST_DEVICE constexpr DoubleWord<T> refine(DoubleWord<T> x, DoubleWord<T> y,
                                                             T lead)
    {
        const DoubleWord<T> highs =
                twoSum(strict::fma(lead, y.high(), negated(x.high())), negated(x.low()));
        const DoubleWord<T> lows = twoProduct(lead, y.low());
        const DoubleWord<T> excess =
                WordSum::refine(highs, lows, addSettled(highs.high(), lows.high()));
        const T step = strict::divide(excess.high(), y.high());
        const T rest = strict::fma(
                negated(step), y.low(),
                addSettled(strict::fma(negated(step), y.high(), excess.high()), excess.low()));
        return lessExcess(lead, step, strict::divide(rest, y.high()));
    }
};

template<typename T>
MDPRIM_INLINE constexpr T hiddenConstant(T value)
{
    return __builtin_is_constant_evaluated() ? value : unknownConstant(value);
}

/*! \brief Applies \p Operation to any operands, and raises no exception that the result does not.
 *
 * Its branches only choose among values, and the optimiser knows none of those, so it can move no
 * arithmetic into a branch. That is what lets a loop vectorise.
 */
template<typename Operation, typename T, typename Y>
MDPRIM_INLINE constexpr DoubleWord<T> operateAnywhere(DoubleWord<T> x, Y y)
{
    const T zero = hiddenConstant(T(0));
    const T one = hiddenConstant(T(1));
    const T quarter = hiddenConstant(T(0.25));
    const T four = hiddenConstant(T(4));
    const T negativeZero = negated(zero);

    const bool hasRoom = MDPRIM_LIKELY(!Operation::needsRoom(x.high(), highOf(y)));
    const T down = hasRoom ? one : quarter;
    const T up = hasRoom ? one : four;
    y = Operation::c_isAdditive ? timesPower(y, down) : settled(y);
    T xHigh = timesPower(x.high(), down);
    T lowFactor = down;
    T yHigh = highOf(y);

    // A lead that cannot be refined is the result. Harmless operands take its place meanwhile.
    T lead = Operation::lead(xHigh, yHigh);
    T unrefined = negativeZero;
    if (!MDPRIM_LIKELY(Operation::isRefinable(lead)))
    {
        unrefined = lead;
        lead = zero;
        xHigh = zero;
        lowFactor = zero;
        yHigh = one;
    }
    x = DoubleWord<T>::fromWords(xHigh, timesPower(x.low(), lowFactor));
    const DoubleWord<T> refined = Operation::refine(x, withHigh(y, yHigh), lead);
    // A refined product or quotient is zero only for those harmless operands, with either sign.
    const T joined = Operation::c_isAdditive
                             ? addSettled(refined.high(), unrefined)
                             : subtractSettled(unrefined, subtractSettled(zero, refined.high()));
    const T high = strict::multiply(joined, up);
    return DoubleWord<T>::fromWords(
            high,
            strict::multiply(refined.low(), MDPRIM_LIKELY(strict::isFinite(high)) ? up : zero));
}

template<typename Operation, typename T, typename Y>
MDPRIM_OUT_OF_LINE constexpr DoubleWord<T> operateRarely(DoubleWord<T> x, Y y)
{
    return operateAnywhere<Operation>(x, y);
}

//! Applies \p Operation to \p x and to \p y, which is a \p T or a DoubleWord<T>.
template<typename Operation, typename T, typename Y>
MDPRIM_INLINE constexpr DoubleWord<T> operateOnWords(DoubleWord<T> x, Y y)
{
    if constexpr (c_vectorisesWords<T>)
    {
        return operateAnywhere<Operation>(x, y);
    }
    else
    {
        if (MDPRIM_LIKELY(Operation::isOrdinary(x.high(), highOf(y))))
        {
            x = apart(x);
            y = apart(y);
            const T lead = Operation::lead(x.high(), highOf(y));
            return MDPRIM_LIKELY(Operation::c_isAdditive
                                 || !isBelowPower<Format<T>::c_minExponent>(lead))
                           ? Operation::refine(x, y, lead)
                           : lead;
        }
        return apart(operateRarely<Operation>(apart(x), apart(y)));
    }
}

//! Returns a double word that rounds as \p a + \p b does, by Boldo and Melquiond's sum of three.
template<typename T>
MDPRIM_INLINE constexpr DoubleWord<T> sumForRounding(T a, DoubleWord<T> b)
{
    if (strict::isZero(b.high()))
    {
        return strict::add(a, b.high());
    }
    // The high words' sum may overflow where the whole does not. Both are large then.
    constexpr int c_top = Format<T>::c_maxExponent;
    if (!areBelowPower<c_top>(a, b.high()) && !isBelowPower<0>(a) && !isBelowPower<0>(b.high()))
    {
        const DoubleWord<T> halves(timesPower(a, T(0.5)), timesPower(b.high(), T(0.5)));
        const T rest = roundToOdd(twoSum(timesPower(halves.low(), T(2)), b.low()));
        // Unless the high words cancelled, a rest too small to halve does not count.
        return isBelowPower<c_top - 1>(halves.high())
                       ? DoubleWord<T>(timesPower(apart(halves.high()), T(2)), rest)
                       : scaleByPower(DoubleWord<T>(halves.high(), timesPower(rest, T(0.5))), 1);
    }
    const DoubleWord<T> highs(a, b.high());
    return { highs.high(), roundToOdd(twoSum(highs.low(), b.low())) };
}

} // namespace gmx::prim::detail

#endif
