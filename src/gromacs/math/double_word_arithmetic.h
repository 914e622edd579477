/*! \libinternal \file
 * \brief DoubleWord and its arithmetic; double_word.h adds exp(), log() and streams.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DOUBLE_WORD_ARITHMETIC_H
#define MDPRIM_MATH_DOUBLE_WORD_ARITHMETIC_H

#include <type_traits>

#include "gromacs/math/detail/misuse.h"
#include "gromacs/math/detail/word_operands.h"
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
    return detail::negated(x);
}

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
    return detail::operate<detail::WordSum, /*NegatesSecond=*/true>(a, b);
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
MDPRIM_INLINE constexpr DoubleWord<T>& operator+=(DoubleWord<T>& a, const B& b)
{
    using Copy = detail::WordByWord;
    return Copy::write(a, Copy::read(a) + Copy::read(b));
}

//! Subtracts any real number.
template<typename T, typename B, typename = detail::WordResult<DoubleWord<T>, B>>
MDPRIM_INLINE constexpr DoubleWord<T>& operator-=(DoubleWord<T>& a, const B& b)
{
    using Copy = detail::WordByWord;
    return Copy::write(a, Copy::read(a) - Copy::read(b));
}

//! Multiplies by any real number.
template<typename T, typename B, typename = detail::WordResult<DoubleWord<T>, B>>
MDPRIM_INLINE constexpr DoubleWord<T>& operator*=(DoubleWord<T>& a, const B& b)
{
    using Copy = detail::WordByWord;
    return Copy::write(a, Copy::read(a) * Copy::read(b));
}

//! Divides by any real number.
template<typename T, typename B, typename = detail::WordResult<DoubleWord<T>, B>>
MDPRIM_INLINE constexpr DoubleWord<T>& operator/=(DoubleWord<T>& a, const B& b)
{
    using Copy = detail::WordByWord;
    return Copy::write(a, Copy::read(a) / Copy::read(b));
}

//! Folds \p b into a float or a double, with one rounding.
template<typename A, typename T, std::enable_if_t<std::is_floating_point_v<A>, int> = 0>
MDPRIM_HOST_DEVICE constexpr A& operator+=(A& a, DoubleWord<T> b)
{
    using Wide = std::common_type_t<A, T>;
    const DoubleWord<Wide> addend(b);
    if constexpr (detail::c_isLongDouble<Wide>)
    {
        return a = static_cast<A>((addend + a).high());
    }
    else
    {
        return a = static_cast<A>(detail::sumForRounding(strict::convert<Wide>(a), addend));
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
    return strict::equal(x.high(), y.high()) && strict::equal(x.low(), y.low());
}

//! Compares exactly with any real number.
template<typename A, typename B, typename Both = detail::Comparable<A, B>>
MDPRIM_INLINE constexpr bool operator<(A a, B b)
{
    const Both x(a);
    const Both y(b);
    return strict::equal(x.high(), y.high()) ? strict::less(x.low(), y.low())
                                             : strict::less(x.high(), y.high());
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
    return DoubleWord<T>::fromWords(strict::abs(x.high()), strict::isNegative(x.high())
                                                                   ? strict::negate(x.low())
                                                                   : x.low());
}

//! Returns the greatest whole number that is not above \p x, exactly.
template<typename T>
MDPRIM_INLINE constexpr DoubleWord<T> floor(DoubleWord<T> x)
{
    const T whole = strict::floor(x.high());
    return strict::equal(whole, x.high()) ? DoubleWord<T>(whole, strict::floor(x.low())) : whole;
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
    const T remainder = detail::scalar::add(
            strict::fma(strict::negate(detail::apart(root)), root, x.high()), x.low());
    return detail::fastTwoSumOfSettled(
            root, detail::scalar::divide(remainder, detail::addSettled(root, root)));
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
MDPRIM_INLINE constexpr T difference(const DoubleWord<T>& a, const DoubleWord<T>& b)
{
    return detail::addSettled(strict::subtract(a.high(), b.high()),
                              strict::subtract(a.low(), b.low()));
}

} // namespace gmx::prim

#endif
