/*! \libinternal \file
 * \brief DoubleWord and its arithmetic; double_word.h adds limits and streams.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DOUBLE_WORD_ARITHMETIC_H
#define MDPRIM_MATH_DOUBLE_WORD_ARITHMETIC_H

#include <type_traits>

#include "gromacs/math/double_word_type.h"

namespace gmx::prim
{

//! Returns \p x.
template<typename T>
MDPRIM_INLINE constexpr DoubleWord<T> operator+(DoubleWord<T> x)
{
    return x;
}

//! Returns -\p x, exactly.
template<typename T>
MDPRIM_INLINE constexpr DoubleWord<T> operator-(DoubleWord<T> x)
{
    return DoubleWord<T>::fromWords(strict::negate(x.high()), strict::negate(x.low()));
}

namespace detail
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

//! Returns \p x word by word. Around a rare call, it stops g++ from keeping x in memory throughout.
template<typename T>
MDPRIM_INLINE constexpr T apart(T x)
{
    if constexpr (c_isDoubleWord<T>)
    {
        return __builtin_is_constant_evaluated() ? x
                                                 : T::fromWords(opaque(x.high()), opaque(x.low()));
    }
    else
    {
        return __builtin_is_constant_evaluated() ? x : opaque(x);
    }
}

template<typename T>
MDPRIM_INLINE constexpr DoubleWord<T> scaleWords(DoubleWord<T> x, T power)
{
    const T high = strict::multiply(x.high(), power);
    return DoubleWord<T>::fromWords(high, strict::isFinite(high) ? strict::multiply(x.low(), power)
                                                                 : T(0));
}

// Each operation has lead(), its result on the high words, and refine(), which is valid while that
// result is ordinary. The algorithms are those of Joldes, Muller and Popescu (2017), but for the
// sum of two double words, which is Zhang and Aiken's (2025), and their quotient.

struct WordSum
{
    static constexpr bool c_isAdditive = true;

    template<typename T>
    static MDPRIM_INLINE constexpr T lead(T x, T y)
    {
        return strict::add(x, y);
    }
    template<typename T>
    static MDPRIM_INLINE constexpr DoubleWord<T> refine(DoubleWord<T> x, T y, T /*lead*/)
    {
        const DoubleWord<T> highs = twoSum(x.high(), y);
        return fastTwoSum(highs.high(), strict::add(x.low(), highs.low()));
    }
    template<typename T>
    static MDPRIM_INLINE constexpr DoubleWord<T> refine(DoubleWord<T> x, DoubleWord<T> y,
                                                        T /*lead*/)
    {
        const DoubleWord<T> highs = twoSum(x.high(), y.high());
        const DoubleWord<T> lows = twoSum(x.low(), y.low());
        const DoubleWord<T> sum = fastTwoSum(highs.high(), lows.high());
        return fastTwoSum(sum.high(), strict::add(strict::add(highs.low(), lows.low()), sum.low()));
    }
};

struct WordProduct
{
    static constexpr bool c_isAdditive = false;

    template<typename T>
    static MDPRIM_INLINE constexpr T lead(T x, T y)
    {
        return strict::multiply(x, y);
    }
    template<typename T>
    static MDPRIM_INLINE constexpr DoubleWord<T> refine(DoubleWord<T> x, T y, T lead)
    {
        const T error = strict::fma(x.high(), y, strict::negate(lead));
        return fastTwoSum(lead, strict::fma(x.low(), y, error));
    }
    template<typename T>
    static MDPRIM_INLINE constexpr DoubleWord<T> refine(DoubleWord<T> x, DoubleWord<T> y, T lead)
    {
        const T error = strict::fma(x.high(), y.high(), strict::negate(lead));
        const T inner = strict::fma(x.high(), y.low(), strict::multiply(x.low(), y.low()));
        return fastTwoSum(lead, strict::add(error, strict::fma(x.low(), y.high(), inner)));
    }
};

struct WordQuotient
{
    static constexpr bool c_isAdditive = false;

    template<typename T>
    static MDPRIM_INLINE constexpr T lead(T x, T y)
    {
        return strict::divide(x, y);
    }
    //! One step of long division. Its four roundings and the divisor's low word cost under 9 u^2.
    template<typename T, typename Divisor>
    static MDPRIM_INLINE constexpr DoubleWord<T> refine(DoubleWord<T> x, Divisor y, T lead)
    {
        T remainder = strict::add(strict::fma(strict::negate(lead), highOf(y), x.high()), x.low());
        if constexpr (c_isDoubleWord<Divisor>)
        {
            remainder = strict::fma(strict::negate(lead), y.low(), remainder);
        }
        return fastTwoSum(lead, strict::divide(remainder, highOf(y)));
    }
};

//! Finishes an operation whose leading result is in the top binade, infinite or NaN.
template<typename Operation, typename T, typename Y>
MDPRIM_OUT_OF_LINE constexpr DoubleWord<T> operateNearOverflow(DoubleWord<T> x, Y y, T lead)
{
    if (!strict::isFinite(x.high()) || !strict::isFinite(highOf(y)) || strict::isZero(highOf(y)))
    {
        return strict::isFinite(lead) ? x : DoubleWord<T>(lead);
    }
    x = scaleWords(x, T(0.25));
    if constexpr (Operation::c_isAdditive && c_isDoubleWord<Y>)
    {
        y = scaleWords(y, T(0.25));
    }
    else if constexpr (Operation::c_isAdditive)
    {
        y = strict::multiply(y, T(0.25));
    }
    const T quarter = Operation::lead(x.high(), highOf(y));
    return isBelowPower<Format<T>::c_maxExponent>(quarter)
                   ? scaleWords(Operation::refine(x, y, quarter), T(4))
                   : DoubleWord<T>(lead);
}

//! Applies \p Operation to \p x and to \p y, which is a \p T or a DoubleWord<T>.
template<typename Operation, typename T, typename Y>
MDPRIM_INLINE constexpr DoubleWord<T> operateOnWords(DoubleWord<T> x, Y y)
{
    constexpr int c_top = Format<T>::c_maxExponent;
    const T lead = Operation::lead(x.high(), highOf(y));
    if (MDPRIM_LIKELY((Operation::c_isAdditive
                               ? isBelowPower<c_top>(lead)
                               : isBetweenPowers<Format<T>::c_minExponent, c_top>(lead))))
    {
        return Operation::refine(x, y, lead);
    }
    if (!Operation::c_isAdditive && isBelowPower<0>(lead))
    {
        return lead;
    }
    return apart(operateNearOverflow<Operation>(apart(x), apart(y), lead));
}

template<typename A, typename B, typename = void>
struct CommonWord
{};
template<typename T, typename U>
struct CommonWord<DoubleWord<T>, DoubleWord<U>>
{
    using Type = std::common_type_t<T, U>;
};
template<typename T, typename B>
struct CommonWord<DoubleWord<T>, B, std::enable_if_t<std::is_arithmetic_v<B>>>
{
    using Type = T;
};
template<typename A, typename T>
struct CommonWord<A, DoubleWord<T>, std::enable_if_t<std::is_arithmetic_v<A>>>
{
    using Type = T;
};

//! The wider double word among \p A and \p B; not a type unless the other is a real number too.
template<typename A, typename B>
using WordResult = DoubleWord<typename CommonWord<A, B>::Type>;

//! Whether every \p U is a \p T.
template<typename U, typename T>
inline constexpr bool c_fitsWord =
        std::is_arithmetic_v<U> && Format<U>::c_digits <= Format<T>::c_digits;

//! Whether every \p U is a DoubleWord<T>.
template<typename U, typename T>
inline constexpr bool c_fitsWords = c_isDoubleWord<U> || sizeof(T) > 4 || sizeof(U) <= 4;

template<typename Operation, typename A, typename B>
MDPRIM_INLINE constexpr WordResult<A, B> operate(A a, B b)
{
    using Result = WordResult<A, B>;
    using T = typename Result::Word;
    if constexpr (!c_isDoubleWord<A> && !std::is_same_v<Operation, WordQuotient>)
    {
        return operate<Operation>(b, a);
    }
    else if constexpr (c_fitsWord<B, T>)
    {
        return operateOnWords<Operation>(Result(a), strict::convert<T>(b));
    }
    else if constexpr (c_fitsWords<A, T> && c_fitsWords<B, T>)
    {
        return operateOnWords<Operation>(Result(a), Result(b));
    }
    else if constexpr (!Operation::c_isAdditive)
    {
        return Operation::lead(static_cast<double>(a), static_cast<double>(b));
    }
    else if constexpr (std::is_same_v<B, double>)
    {
        // Splitting b would drop five bits that cancellation can expose. Here it is exact instead.
        const double highs = strict::add(strict::convert<double>(a.high()), b);
        return strict::add(highs, strict::convert<double>(a.low()));
    }
    else
    {
        return Result(operateOnWords<Operation>(DoubleDouble(a), DoubleDouble(b)));
    }
}

//! Returns -\p x in a type that holds it.
template<typename U>
MDPRIM_INLINE constexpr auto negated(U x)
{
    if constexpr (std::is_floating_point_v<U>)
    {
        return strict::negate(x);
    }
    else
    {
        return -x;
    }
}

//! A double word that holds both operands of a comparison exactly.
template<typename A, typename B, typename T = typename CommonWord<A, B>::Type>
using Comparable =
        DoubleWord<std::conditional_t<c_fitsWords<A, T> && c_fitsWords<B, T>, T, double>>;

template<typename T>
MDPRIM_INLINE constexpr bool areOrdered(DoubleWord<T> x, DoubleWord<T> y)
{
    return !strict::isNan(x.high()) && !strict::isNan(y.high());
}

} // namespace detail

//! Adds, within 3 u^2, or 2 u^2 where one operand is a plain number.
template<typename A, typename B>
MDPRIM_INLINE constexpr detail::WordResult<A, B> operator+(A a, B b)
{
    return detail::operate<detail::WordSum>(a, b);
}

//! Subtracts, within 3 u^2, or 2 u^2 where one operand is a plain number.
template<typename A, typename B>
MDPRIM_INLINE constexpr detail::WordResult<A, B> operator-(A a, B b)
{
    if constexpr (std::is_integral_v<B>)
    {
        return -(-a + b) + 0.0F; // The last term makes a zero positive.
    }
    else
    {
        return a + detail::negated(b);
    }
}

//! Multiplies, within 4 u^2, or 2 u^2 where one operand is a plain number.
template<typename A, typename B>
MDPRIM_INLINE constexpr detail::WordResult<A, B> operator*(A a, B b)
{
    return detail::operate<detail::WordProduct>(a, b);
}

//! Divides, within 9.8 u^2, or 3 u^2 where the divisor is a plain number.
template<typename A, typename B>
MDPRIM_INLINE constexpr detail::WordResult<A, B> operator/(A a, B b)
{
    return detail::operate<detail::WordQuotient>(a, b);
}

//! Adds any real number.
template<typename T, typename B, typename = detail::WordResult<DoubleWord<T>, B>>
MDPRIM_INLINE constexpr DoubleWord<T>& operator+=(DoubleWord<T>& a, B b)
{
    return a = DoubleWord<T>(a + b);
}

//! Subtracts any real number.
template<typename T, typename B, typename = detail::WordResult<DoubleWord<T>, B>>
MDPRIM_INLINE constexpr DoubleWord<T>& operator-=(DoubleWord<T>& a, B b)
{
    return a = DoubleWord<T>(a - b);
}

//! Multiplies by any real number.
template<typename T, typename B, typename = detail::WordResult<DoubleWord<T>, B>>
MDPRIM_INLINE constexpr DoubleWord<T>& operator*=(DoubleWord<T>& a, B b)
{
    return a = DoubleWord<T>(a * b);
}

//! Divides by any real number.
template<typename T, typename B, typename = detail::WordResult<DoubleWord<T>, B>>
MDPRIM_INLINE constexpr DoubleWord<T>& operator/=(DoubleWord<T>& a, B b)
{
    return a = DoubleWord<T>(a / b);
}

//! Folds \p b into a float or a double, with one rounding.
template<typename A, typename T, std::enable_if_t<std::is_floating_point_v<A>, int> = 0>
MDPRIM_HOST_DEVICE constexpr A& operator+=(A& a, DoubleWord<T> b)
{
    using Wide = std::common_type_t<A, T>;
    const DoubleWord<Wide> addend(b);
    const DoubleWord<Wide> highs(strict::convert<Wide>(a), addend.high());
    if constexpr (detail::c_isLongDouble<Wide>)
    {
        return a = (addend + a).high();
    }
    else
    {
        // Boldo and Melquiond's correctly rounded sum of three.
        const Wide rest = detail::roundToOdd(twoSum(highs.low(), addend.low()));
        return a = static_cast<A>(DoubleWord<Wide>(highs.high(), rest));
    }
}

//! Takes \p b from a float or a double, with one rounding.
template<typename A, typename T, std::enable_if_t<std::is_floating_point_v<A>, int> = 0>
MDPRIM_INLINE constexpr A& operator-=(A& a, DoubleWord<T> b)
{
    return a += -b;
}

//! Compares exactly with any real number.
template<typename A, typename B, typename Both = detail::Comparable<A, B>>
MDPRIM_INLINE constexpr bool operator==(A a, B b)
{
    const Both x(a);
    const Both y(b);
    return strict::equal(x.high(), y.high()) && strict::equal(x.low(), y.low())
           && detail::areOrdered(x, y);
}

//! Compares exactly with any real number.
template<typename A, typename B, typename Both = detail::Comparable<A, B>>
MDPRIM_INLINE constexpr bool operator<(A a, B b)
{
    const Both x(a);
    const Both y(b);
    return (strict::equal(x.high(), y.high()) ? strict::less(x.low(), y.low())
                                              : strict::less(x.high(), y.high()))
           && detail::areOrdered(x, y);
}

//! Compares exactly with any real number.
template<typename A, typename B, typename = detail::Comparable<A, B>>
MDPRIM_INLINE constexpr bool operator!=(A a, B b)
{
    return !(a == b);
}

//! Compares exactly with any real number.
template<typename A, typename B, typename = detail::Comparable<A, B>>
MDPRIM_INLINE constexpr bool operator>(A a, B b)
{
    return b < a;
}

//! Compares exactly with any real number.
template<typename A, typename B, typename = detail::Comparable<A, B>>
MDPRIM_INLINE constexpr bool operator<=(A a, B b)
{
    return a < b || a == b;
}

//! Compares exactly with any real number.
template<typename A, typename B, typename = detail::Comparable<A, B>>
MDPRIM_INLINE constexpr bool operator>=(A a, B b)
{
    return b <= a;
}

//! Returns the magnitude of \p x, exactly.
template<typename T>
MDPRIM_INLINE constexpr DoubleWord<T> abs(DoubleWord<T> x)
{
    return strict::isNegative(x.high()) ? -x : x;
}

//! Returns the square root of \p x, within 25/8 u^2.
template<typename T>
MDPRIM_INLINE DoubleWord<T> sqrt(DoubleWord<T> x)
{
    const T root = strict::sqrt(x.high());
    if (!MDPRIM_LIKELY((detail::isBetweenPowers<detail::Format<T>::c_minExponent,
                                                detail::Format<T>::c_maxExponent>(root))))
    {
        return root;
    }
    const T remainder = strict::add(strict::fma(strict::negate(root), root, x.high()), x.low());
    return fastTwoSum(root, strict::divide(remainder, strict::add(root, root)));
}

//! Returns whether \p x is neither infinite nor a NaN.
template<typename T>
MDPRIM_INLINE constexpr bool isfinite(DoubleWord<T> x)
{
    return strict::isFinite(x.high());
}

//! Returns whether \p x is an infinity.
template<typename T>
MDPRIM_INLINE constexpr bool isinf(DoubleWord<T> x)
{
    return strict::isInfinite(x.high());
}

//! Returns whether \p x is a NaN.
template<typename T>
MDPRIM_INLINE constexpr bool isnan(DoubleWord<T> x)
{
    return strict::isNan(x.high());
}

/*! \brief Returns \p a - \p b as one word, in three operations, for pair kernels.
 *
 * The error is at most 2 u of the result plus 2 u^2 of the larger operand, so close positions far
 * from the origin keep their distance.
 */
template<typename T>
MDPRIM_INLINE constexpr T difference(DoubleWord<T> a, DoubleWord<T> b)
{
    return strict::add(strict::subtract(a.high(), b.high()), strict::subtract(a.low(), b.low()));
}

} // namespace gmx::prim

#endif
