/*! \libinternal \file
 * \brief Classifies and scales floating-point numbers, whatever fast-math assumes of them.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_FLOAT_FORMAT_H
#define MDPRIM_MATH_FLOAT_FORMAT_H

#include <cstdint>
#include <limits>
#include <type_traits>

#include "gromacs/math/strict_arithmetic.h"

namespace gmx::prim
{
namespace detail
{

//! What std::numeric_limits says of \p T, as constants that kernels can read.
template<typename T>
struct Format
{
    using Limits = std::numeric_limits<T>;
    static_assert(Limits::is_specialized || !std::is_arithmetic_v<T>,
                  "The standard library does not describe this number type; convert it first");
    static constexpr int c_digits = Limits::digits;
    //! The exponents of the least and the greatest normal power of two.
    static constexpr int c_minExponent = Limits::min_exponent - 1;
    static constexpr int c_maxExponent = Limits::max_exponent - 1;
    static constexpr T c_min = Limits::min();
    static constexpr T c_max = Limits::max();
    static constexpr T c_infinity = Limits::infinity();
    static constexpr T c_nan = Limits::quiet_NaN();
};

template<typename T>
MDPRIM_INLINE Bits<T> bitsOf(T x)
{
    return bitCast<Bits<T>>(fenced(x));
}

template<typename T>
MDPRIM_INLINE T fromBits(Bits<T> bits)
{
    return fenced(bitCast<T>(bits));
}

//! Takes \p bits that are not all zero.
MDPRIM_HOST_DEVICE inline int leadingZeros(std::uint64_t bits)
{
#ifdef __CUDA_ARCH__
    return __clzll(static_cast<long long>(bits));
#else
    return __builtin_clzll(bits);
#endif
}

//! Returns the 32 bits of a float, or the upper 32 of a double.
template<typename T>
MDPRIM_INLINE std::uint32_t leadingBits(T x)
{
#ifdef __CUDA_ARCH__
    if constexpr (std::is_same_v<T, double>)
    {
        return static_cast<std::uint32_t>(__double2hiint(x));
    }
    else
#endif
    {
        return static_cast<std::uint32_t>(bitsOf(x) >> (8 * sizeof(T) - 32));
    }
}

//! Returns leadingBits() of 2^\p exponent.
template<typename T>
MDPRIM_INLINE constexpr std::uint32_t leadingBitsOfPower(int exponent)
{
    return static_cast<std::uint32_t>(exponent + Format<T>::c_maxExponent)
           << (sizeof(T) == 4 ? 23 : 20);
}

template<typename T>
MDPRIM_HOST_DEVICE constexpr T multiplyOutPowerOfTwo(int exponent)
{
    T power = 1;
    T square = exponent > 0 ? T(2) : T(0.5);
    for (int left = exponent; left != 0; left /= 2)
    {
        power *= left % 2 != 0 ? square : T(1);
        square *= left / 2 != 0 ? square : T(1);
    }
    return power;
}

//! 2^\p Exponent.
template<typename T, int Exponent>
inline constexpr T c_powerOfTwo = multiplyOutPowerOfTwo<T>(Exponent);

//! Returns a double that is zero, finite, infinite or NaN, and signed, as \p x is.
template<typename T>
MDPRIM_INLINE double classRepresentative(T x)
{
    return strict::convert<double>(scalar::multiply(x, T(Format<T>::c_min)));
}

} // namespace detail

namespace strict
{

//! Returns whether \p x is a NaN.
template<typename T>
MDPRIM_INLINE constexpr bool isNan(T x)
{
    if (__builtin_is_constant_evaluated())
    {
        return !equal(x, x);
    }
    if constexpr (detail::c_isLongDouble<T>)
    {
        const auto bits = detail::bitsOf(detail::classRepresentative(x));
        return bits << 1U > 0xffe0000000000000U;
    }
    else
    {
        return detail::bitsOf(x) << 1U > ~detail::Bits<T>(0) << detail::Format<T>::c_digits;
    }
}

//! Returns whether \p x is neither infinite nor a NaN.
template<typename T>
MDPRIM_INLINE constexpr bool isFinite(T x)
{
    if (__builtin_is_constant_evaluated())
    {
        return !isNan(x) && abs(x) <= detail::Format<T>::c_max;
    }
    if constexpr (detail::c_isLongDouble<T>)
    {
        return detail::leadingBits(detail::classRepresentative(x)) << 1U < 0xffe00000U;
    }
    else
    {
        return detail::leadingBits(x) << 1U
               < detail::leadingBitsOfPower<T>(detail::Format<T>::c_maxExponent + 1) << 1U;
    }
}

//! Returns whether \p x is an infinity.
template<typename T>
MDPRIM_INLINE constexpr bool isInfinite(T x)
{
#ifdef __CUDA_ARCH__
    return abs(x) == detail::Format<T>::c_infinity;
#else
    return !isFinite(x) && !isNan(x);
#endif
}

//! Returns whether \p x is a zero.
template<typename T>
MDPRIM_INLINE constexpr bool isZero(T x)
{
    return equal(x, T(0));
}

//! Returns whether the sign bit of \p x is set. A constant expression cannot see that of a zero.
template<typename T>
MDPRIM_INLINE constexpr bool isNegative(T x)
{
    if (__builtin_is_constant_evaluated())
    {
        return x < 0;
    }
    if constexpr (detail::c_isLongDouble<T>)
    {
        return detail::leadingBits(detail::classRepresentative(x)) >> 31U != 0;
    }
    else
    {
        return detail::leadingBits(x) >> 31U != 0;
    }
}

//! Returns \p magnitude with the sign of \p sign.
template<typename T>
MDPRIM_INLINE T copySign(T magnitude, T sign)
{
    if constexpr (detail::c_isLongDouble<T>)
    {
        return isNegative(sign) ? negate(abs(magnitude)) : abs(magnitude);
    }
    else if constexpr (std::is_same_v<T, float>)
    {
        return __builtin_copysignf(detail::fenced(magnitude), detail::fenced(sign));
    }
    else
    {
        return __builtin_copysign(detail::fenced(magnitude), detail::fenced(sign));
    }
}

//! Returns the greatest whole number that is not above \p x.
template<typename T>
MDPRIM_INLINE constexpr T floor(T x)
{
    // From this size on every number is whole, so adding it rounds a smaller one.
    constexpr T c_whole = detail::c_powerOfTwo<T, detail::Format<T>::c_digits - 1>;
    if (!less(abs(x), c_whole) || isZero(x))
    {
        return x;
    }
    const T shift = isNegative(x) ? -c_whole : c_whole;
    const T nearest = subtract(add(x, shift), shift);
    return less(x, nearest) ? subtract(nearest, T(1)) : nearest;
}

} // namespace strict

namespace detail
{

//! Like &&, but with no branches between the conditions.
template<typename... Conditions>
MDPRIM_INLINE constexpr bool allOf(Conditions... conditions)
{
    return (static_cast<int>(conditions) & ...) != 0;
}

//! Returns whether |\p x| < 2^\p High, which a NaN is not.
template<int High, typename T>
MDPRIM_INLINE constexpr bool isBelowPower(T x)
{
    if constexpr (!c_isLongDouble<T>)
    {
        if (!__builtin_is_constant_evaluated())
        {
#ifdef __CUDA_ARCH__
            // Magnitudes order alike as bits and as floats, and that comparison drops the sign
            // free.
            constexpr std::uint32_t c_bound = leadingBitsOfPower<T>(High);
            if constexpr (c_bound >= 0x00800000U && c_bound <= 0x7f800000U)
            {
                return __builtin_fabsf(bitCast<float>(leadingBits(x))) < __uint_as_float(c_bound);
            }
            else
            {
                return leadingBits(x) << 1U < c_bound << 1U;
            }
#else
            return bitsOf(x) << 1U < Bits<T>(leadingBitsOfPower<T>(High)) << (8 * sizeof(T) - 31);
#endif
        }
    }
    return (!c_isLongDouble<T> || strict::isFinite(x))
           && strict::less(strict::abs(x), T(c_powerOfTwo<T, High>));
}

//! isBelowPower() for several numbers.
template<int High, typename... Numbers>
MDPRIM_INLINE constexpr bool areBelowPower(Numbers... numbers)
{
#ifdef __CUDA_ARCH__
    return allOf(isBelowPower<High>(numbers)...);
#else
    return (MDPRIM_LIKELY(isBelowPower<High>(numbers)) && ...);
#endif
}

//! Returns whether 2^\p Low <= |\p x| < 2^\p High.
template<int Low, int High, typename T>
MDPRIM_INLINE constexpr bool isBetweenPowers(T x)
{
    if constexpr (!c_isLongDouble<T>)
    {
        if (!__builtin_is_constant_evaluated())
        {
            constexpr std::uint32_t c_low = leadingBitsOfPower<T>(Low) << 1U;
            return (leadingBits(x) << 1U) - c_low < (leadingBitsOfPower<T>(High) << 1U) - c_low;
        }
    }
    return isBelowPower<High>(x) && !isBelowPower<Low>(x);
}

//! isBetweenPowers() for several numbers, with one comparison.
template<int Low, int High, typename T, typename... Others>
MDPRIM_INLINE bool areBetweenPowers(T first, Others... others)
{
    if constexpr (c_isLongDouble<T>)
    {
        return (isBetweenPowers<Low, High>(first) && ... && isBetweenPowers<Low, High>(others));
    }
    else
    {
        constexpr std::uint32_t c_low = leadingBitsOfPower<T>(Low) << 1U;
        const std::uint32_t offsets[] = { (leadingBits(others) << 1U) - c_low... };
        std::uint32_t largest = (leadingBits(first) << 1U) - c_low;
        for (const std::uint32_t offset : offsets)
        {
            largest = offset > largest ? offset : largest;
        }
        return largest < (leadingBitsOfPower<T>(High) << 1U) - c_low;
    }
}

//! Returns 2^\p exponent, which must be normal.
template<typename T>
MDPRIM_INLINE constexpr T powerOfTwo(int exponent)
{
    if constexpr (!c_isLongDouble<T>)
    {
        if (!__builtin_is_constant_evaluated())
        {
            return fromBits<T>(Bits<T>(leadingBitsOfPower<T>(exponent)) << (8 * sizeof(T) - 32));
        }
    }
    return multiplyOutPowerOfTwo<T>(exponent);
}

//! Returns \p x * 2^\p exponent, for any exponent.
template<typename T>
MDPRIM_HOST_DEVICE constexpr T scaleByPower(T x, int exponent)
{
    // Downwards the odd part goes first, so that only the last step can round.
    constexpr int c_step = -Format<T>::c_minExponent;
    const int bounded =
            exponent > 3 * c_step ? 3 * c_step : (exponent < -3 * c_step ? -3 * c_step : exponent);
    x = scalar::multiply(x, powerOfTwo<T>(bounded % c_step));
    for (int steps = bounded / c_step; steps != 0; steps += steps > 0 ? -1 : 1)
    {
        x = scalar::multiply(x, powerOfTwo<T>(steps > 0 ? c_step : -c_step));
    }
    return x;
}

//! Returns floor(log2 |\p x|) for a finite \p x that is not zero.
template<typename T>
MDPRIM_HOST_DEVICE constexpr int exponentOf(T x)
{
    constexpr int c_digits = Format<T>::c_digits;
    const bool isSubnormal = isBelowPower<Format<T>::c_minExponent>(x);
    x = strict::abs(isSubnormal ? scalar::multiply(x, T(c_powerOfTwo<T, c_digits>)) : x);
    const int offset = isSubnormal ? -c_digits : 0;
    if constexpr (!c_isLongDouble<T>)
    {
        if (!__builtin_is_constant_evaluated())
        {
            return static_cast<int>(bitsOf(x) >> (c_digits - 1)) - Format<T>::c_maxExponent
                   + offset;
        }
    }
    int low = Format<T>::c_minExponent;
    for (int high = Format<T>::c_maxExponent; low < high;)
    {
        const int middle = low + (high - low + 1) / 2;
        if (strict::less(x, powerOfTwo<T>(middle)))
        {
            high = middle - 1;
        }
        else
        {
            low = middle;
        }
    }
    return low + offset;
}

} // namespace detail
} // namespace gmx::prim

#endif
