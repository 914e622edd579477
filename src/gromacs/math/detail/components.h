/*! \internal \file
 * \brief What Vec3 and Complex do alike to their components, whether plain or double words.
 *
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DETAIL_COMPONENTS_H
#define MDPRIM_MATH_DETAIL_COMPONENTS_H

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
    if constexpr (std::is_integral_v<To> && c_isDoubleWord<From>)
    {
        return static_cast<To>(roundToOdd(DoubleDouble(x)));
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

//! Returns \p a after `a += b`.
template<typename A, typename B>
MDPRIM_INLINE constexpr A addInto(A a, B b)
{
    if constexpr (c_isDoubleWord<A> || c_isDoubleWord<B>)
    {
        return a += b;
    }
    else
    {
        static_assert(std::is_floating_point_v<A> || std::is_integral_v<B>,
                      "Adding fractions to integers would cut them off; convert first");
        using Common = std::common_type_t<A, B>;
        return static_cast<A>(static_cast<Common>(a) + static_cast<Common>(b));
    }
}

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

template<typename T>
MDPRIM_INLINE T squareRoot(T x)
{
    if constexpr (c_isDoubleWord<T>)
    {
        return sqrt(x);
    }
    else
    {
        return strict::sqrt(x);
    }
}

template<typename T>
MDPRIM_INLINE T scaleReal(T x, decltype(highOf(x)) power)
{
    if constexpr (c_isDoubleWord<T>)
    {
        return scaleWords(x, power);
    }
    else
    {
        return strict::multiply(x, power);
    }
}

//! Returns the Euclidean length, rescaling where the squares are out of range.
template<typename T, typename... Others>
MDPRIM_INLINE T lengthOf(T first, Others... others)
{
    using Word = decltype(highOf(first));
    constexpr int c_top = Format<Word>::c_maxExponent;
    // Fast-math may assume that the square of a known number does not overflow.
    const T square = ((apart(first) * first) + ... + (apart(others) * others));
    if (MDPRIM_LIKELY((isBetweenPowers<-c_top / 2, c_top>(highOf(square)))))
    {
        return squareRoot(square);
    }
    constexpr int c_shift = 3 * c_top / 4;
    const bool isSmall = isBelowPower<0>(highOf(square));
    const Word power = powerOfTwo<Word>(isSmall ? c_shift : -c_shift);
    const T scaled = ((scaleReal(first, power) * scaleReal(first, power)) + ...
                      + (scaleReal(others, power) * scaleReal(others, power)));
    return scaleReal(squareRoot(scaled), powerOfTwo<Word>(isSmall ? -c_shift : c_shift));
}

} // namespace gmx::prim::detail

#endif
