/*! \internal \file
 * \brief What Vec3 and Complex do alike to their components, whether plain or double words.
 *
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DETAIL_COMPONENTS_H
#define MDPRIM_MATH_DETAIL_COMPONENTS_H

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "gromacs/math/double_word_arithmetic.h"
#include "gromacs/math/element_traits.h"

namespace gmx::prim::detail
{

template<typename V, int N>
struct HasRealComponents
    : std::bool_constant<ElementTraits<V>::c_isVector && ElementTraits<V>::c_components == N
                         && c_isReal<typename ElementTraits<V>::Component>>
{};

//! Whether \p V is a vector of \p N real numbers.
template<typename V, int N>
using IsVectorOf = std::conjunction<std::bool_constant<std::is_class_v<V> || std::extent_v<V> == N>,
                                    std::is_trivially_copyable<V>, HasRealComponents<V, N>>;

template<typename V, int N>
inline constexpr bool c_isVectorOf = IsVectorOf<V, N>::value;

// A foreign class's members may be host functions, so its components are reached as bytes.

template<typename Own, typename Foreign>
MDPRIM_INLINE Own readComponents(const Foreign& foreign)
{
    return bitCast<Own>(foreign);
}

template<typename Foreign, typename Own>
MDPRIM_INLINE void writeComponents(Foreign& foreign, const Own& own)
{
    static_assert(sizeof(Foreign) == sizeof(Own));
    memcpy(static_cast<void*>(&foreign), &own, sizeof(Own));
}

template<typename Foreign, typename Own>
MDPRIM_INLINE Foreign fromComponents(const Own& own)
{
    union Storage
    {
        MDPRIM_INLINE Storage() {} // NOLINT(modernize-use-equals-default): Foreign's must not run.
        Foreign foreign;
    } storage;
    writeComponents(storage.foreign, own);
    return storage.foreign;
}

//! Converts between built-in numbers and double words, with one rounding.
template<typename To, typename From>
MDPRIM_INLINE constexpr To convertReal(From x)
{
    if constexpr (std::is_same_v<To, bool>)
    {
        return x != 0;
    }
    else if constexpr (std::is_floating_point_v<To> && std::is_floating_point_v<From>)
    {
        return strict::convert<To>(x);
    }
    else
    {
        return static_cast<To>(x);
    }
}

//! Whether \p A and \p B are integers of which C++ would make the signed one unsigned.
template<typename A, typename B>
inline constexpr bool c_losesSign =
        std::is_unsigned_v<decltype(A() + B())> && (std::is_signed_v<A> || std::is_signed_v<B>);

//! The type of a sum of an \p A and a \p B, which is signed if either is.
template<typename A, typename B>
using RealSum = std::conditional_t<c_losesSign<A, B>, std::int64_t, decltype(A() + B())>;

//! Returns \p x as a \p T, or as it is where \p T is a double word, which takes any operand.
template<typename T, typename S>
MDPRIM_INLINE constexpr auto asOperandOf(S x)
{
    if constexpr (c_isDoubleWord<T>)
    {
        return x;
    }
    else
    {
        return static_cast<T>(x);
    }
}

//! Returns \p a + \p b, or \p a - \p b.
template<bool Subtracts = false, typename A, typename B>
MDPRIM_INLINE constexpr RealSum<A, B> sumOfReals(A a, B b)
{
    const auto x = asOperandOf<RealSum<A, B>>(a);
    const auto y = asOperandOf<RealSum<A, B>>(b);
    return Subtracts ? x - y : x + y;
}

//! Returns \p a after `a += b`, or after `a -= b`.
template<bool Subtracts = false, typename A, typename B>
MDPRIM_INLINE constexpr A addInto(A a, B b)
{
    static_assert(!std::is_integral_v<A> || std::is_integral_v<B>,
                  "Adding fractions to integers would cut them off; convert first");
    if constexpr (c_isDoubleWord<B> && std::is_floating_point_v<A>)
    {
        return Subtracts ? a -= b : a += b;
    }
    else
    {
        return static_cast<A>(sumOfReals<Subtracts>(a, b));
    }
}

//! Returns whether \p a and \p b are equal, which a negative and an unsigned integer never are.
template<typename A, typename B>
MDPRIM_INLINE constexpr bool areEqual(A a, B b)
{
    if constexpr (c_losesSign<A, B>)
    {
        return (a > 0) == (b > 0) && static_cast<std::uint64_t>(a) == static_cast<std::uint64_t>(b);
    }
    else if constexpr (std::is_arithmetic_v<A> && std::is_arithmetic_v<B>)
    {
        return static_cast<RealSum<A, B>>(a) == static_cast<RealSum<A, B>>(b);
    }
    else
    {
        return a == b;
    }
}

//! Returns \p a / \p b, by a true division under any flags.
template<typename A, typename B>
MDPRIM_INLINE constexpr auto divideReal(A a, B b)
{
    if constexpr (std::is_floating_point_v<A> && std::is_same_v<A, B>)
    {
        return strict::divide(a, b);
    }
    else
    {
        return a / b;
    }
}

//! Returns \p a * \p b, which no flag changes.
template<typename A, typename B>
MDPRIM_INLINE constexpr auto strictProduct(A a, B b)
{
    if constexpr (std::is_floating_point_v<A> && std::is_same_v<A, B>)
    {
        return strict::multiply(a, b);
    }
    else
    {
        return a * b;
    }
}

//! Returns the sum of results of strictProduct(), from left to right, which no flag changes.
template<typename T, typename... Others>
MDPRIM_INLINE constexpr T strictTotal(T total, Others... others)
{
    if constexpr (std::is_floating_point_v<T>)
    {
        ((total = addSettled(total, others)), ...);
    }
    else
    {
        ((total = total + others), ...);
    }
    return total;
}

//! Returns the Euclidean length of components that areOrdinary().
template<typename... Ts>
MDPRIM_INLINE auto lengthOfOrdinary(Ts... components)
{
    if constexpr ((c_isDoubleWord<Ts> && ...))
    {
        return prim::sqrt((... + (components * components)));
    }
    else
    {
        return strict::sqrt(strictTotal(scalar::multiply(components, components)...));
    }
}

//! Whether the sum of the squares neither overflows nor loses digits.
template<typename T, typename... Others>
MDPRIM_INLINE bool areOrdinary(T first, Others... others)
{
    constexpr int c_top = Format<decltype(highOf(first))>::c_maxExponent;
    return allOf(areBelowPower<c_top / 2 - 1>(highOf(first), highOf(others)...),
                 !areBelowPower<-c_top / 4>(highOf(first), highOf(others)...));
}

//! Returns the power of two that brings the largest finite component to [2, 4), if it is not zero.
template<typename... Words>
MDPRIM_HOST_DEVICE constexpr int balancingExponent(Words... words)
{
    std::common_type_t<Words...> largest = 0;
    ((largest = strict::isFinite(words) && strict::less(largest, strict::abs(words))
                        ? strict::abs(words)
                        : largest),
     ...);
    return strict::isZero(largest) ? 0 : 1 - exponentOf(largest);
}

template<typename... Ts>
MDPRIM_OUT_OF_LINE auto lengthAnywhere(Ts... components)
{
    const int exponent = balancingExponent(highOf(components)...);
    return scaleByPower(lengthOfOrdinary(scaleByPower(components, exponent)...), -exponent);
}

//! Returns the Euclidean length, rescaling where the squares are out of range.
template<typename... Ts>
MDPRIM_INLINE auto lengthOf(Ts... components)
{
    return MDPRIM_LIKELY(areOrdinary(components...)) ? lengthOfOrdinary(apart(components)...)
                                                     : lengthAnywhere(components...);
}

} // namespace gmx::prim::detail

#endif
