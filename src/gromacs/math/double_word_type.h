/*! \libinternal \file
 * \brief The DoubleWord class, its conversions and limits, and the error-free operations.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DOUBLE_WORD_TYPE_H
#define MDPRIM_MATH_DOUBLE_WORD_TYPE_H

#include <limits>
#include <type_traits>

#include "gromacs/math/float_format.h"

namespace gmx::prim
{

template<typename T>
class DoubleWord;

//! About 48 bits in two floats.
using DoubleSingle = DoubleWord<float>;
//! About 106 bits in two doubles.
using DoubleDouble = DoubleWord<double>;

namespace detail
{

// These two take settled words.

template<typename T>
MDPRIM_INLINE constexpr DoubleWord<T> fastTwoSumOfSettled(T a, T b)
{
    const T sum = addSettled(a, b);
    return DoubleWord<T>::fromWords(sum, subtractSettled(b, subtractSettled(sum, a)));
}

template<typename T>
MDPRIM_INLINE constexpr DoubleWord<T> twoSumOfSettled(T a, T b)
{
    const T sum = addSettled(a, b);
    const T aPart = subtractSettled(sum, b);
    const T bPart = subtractSettled(sum, aPart);
    return DoubleWord<T>::fromWords(
            sum, addSettled(subtractSettled(a, aPart), subtractSettled(b, bPart)));
}

} // namespace detail

/*! \brief Returns \p a + \p b as the rounded sum and its exact error, in three operations.
 *
 * Needs |a| >= |b| or a == 0, and a finite sum; use twoSum() when the order is unknown.
 */
template<typename T>
MDPRIM_INLINE constexpr DoubleWord<T> fastTwoSum(T a, T b)
{
    return detail::fastTwoSumOfSettled(detail::settled(a), detail::settled(b));
}

/*! \brief Returns \p a + \p b as the rounded sum and its exact error, in six operations.
 *
 * Needs a finite sum, and |a| below the largest finite number. `DoubleWord(a, b)` takes any pair.
 */
template<typename T>
MDPRIM_INLINE constexpr DoubleWord<T> twoSum(T a, T b)
{
    return detail::twoSumOfSettled(detail::settled(a), detail::settled(b));
}

//! Returns \p a * \p b as the rounded product and its error, exact unless either leaves the range.
template<typename T>
MDPRIM_INLINE constexpr DoubleWord<T> twoProduct(T a, T b)
{
    // With no instruction to compile to, the fma keeps a loop from vectorising.
    const T product =
            detail::c_compilesFma ? strict::multiply(a, b) : detail::scalar::multiply(a, b);
    return DoubleWord<T>::fromWords(product, strict::fma(a, b, strict::negate(product)));
}

namespace detail
{

template<typename T>
inline constexpr bool c_isDoubleWord = false;
template<typename T>
inline constexpr bool c_isDoubleWord<DoubleWord<T>> = true;

//! Whether \p T is a built-in number or a double word.
template<typename T>
inline constexpr bool c_isReal = std::is_arithmetic_v<T> || c_isDoubleWord<T>;

//! Returns whichever number next to \p x is odd, unless it is a word; rounding again is then safe.
template<typename T>
MDPRIM_HOST_DEVICE constexpr T roundToOdd(DoubleWord<T> x)
{
    if (strict::isZero(x.low()))
    {
        return x.high();
    }
    const bool isAway = strict::isNegative(x.high()) == strict::isNegative(x.low());
    if (!__builtin_is_constant_evaluated())
    {
        return fromBits<T>((bitsOf(x.high()) - (isAway ? 0U : 1U)) | 1U);
    }
    const int unit = exponentOf(x.high()) - Format<T>::c_digits;
    const auto halves = static_cast<long long>(scaleByPower(strict::abs(x.high()), -unit));
    const bool isPower = halves == 1LL << Format<T>::c_digits;
    const long long odd = isPower && !isAway ? halves - 1 : (halves - (isAway ? 0 : 2)) | 2;
    return scaleByPower(static_cast<T>(x.high() < 0 ? -odd : odd), unit);
}

//! Returns the whole number \p x modulo the range of \p Unsigned, which its magnitude may reach.
template<typename Unsigned, typename T>
MDPRIM_INLINE constexpr Unsigned wrappedInteger(T x)
{
    const T size = strict::abs(x);
    const Unsigned whole = isBelowPower<8 * sizeof(Unsigned) - 1>(size)
                                   ? static_cast<Unsigned>(size)
                                   : 2 * static_cast<Unsigned>(strict::multiply(size, T(0.5)));
    return strict::isNegative(x) ? 0 - whole : whole;
}

//! The unsigned type in which wrappedInteger() serves any word and the integer type \p U.
template<typename U>
using Modular = std::make_unsigned_t<std::common_type_t<U, long long>>;

//! Copies a double word as two numbers. Clang would move one pair, and then not vectorise.
struct WordByWord
{
    template<typename T>
    static MDPRIM_INLINE constexpr T read(const T& x)
    {
        if constexpr (c_isDoubleWord<T>)
        {
            return T::fromWords(x.high_, x.low_);
        }
        else
        {
            return x;
        }
    }
    template<typename T, typename U>
    static MDPRIM_INLINE constexpr T& write(T& target, const U& value)
    {
        const T x(value);
        target.high_ = x.high_;
        target.low_ = x.low_;
        return target;
    }
};

//! Whether \p T is a vector register full of words.
template<typename T>
inline constexpr bool c_isLanes = false;

} // namespace detail

/*! \libinternal
 * \brief A number held as the unevaluated sum of two floats or two doubles: high, then low.
 *
 * The high word is the value rounded to \p T. An infinity or a NaN has a low word of zero. Results
 * have the same bits on the host and the device, under any compiler flags.
 */
template<typename T>
class alignas(alignof(T) > 8 ? alignof(T) : 8) DoubleWord
{
    static_assert(std::is_floating_point_v<T> || detail::c_isLanes<T>,
                  "A double word is made of floating-point words");

public:
    //! The type of each word.
    using Word = T;

    //! Is zero.
    DoubleWord() = default;

    //! Converts any built-in number, keeping in the low word what the high one cannot hold.
    template<typename U, std::enable_if_t<std::is_arithmetic_v<U>, int> = 0>
    MDPRIM_INLINE constexpr DoubleWord(U value) : DoubleWord(split(value))
    {}

    //! Holds \p a + \p b exactly, whatever their sizes.
    MDPRIM_INLINE constexpr DoubleWord(T a, T b) :
        DoubleWord(strict::less(strict::abs(a), strict::abs(b)) ? ordered(b, a) : ordered(a, b))
    {}

    //! Widens exactly.
    template<typename U, std::enable_if_t<(sizeof(U) < sizeof(T)), int> = 0>
    MDPRIM_INLINE constexpr DoubleWord(DoubleWord<U> other) :
        DoubleWord(ordered(strict::convert<T>(other.high()), strict::convert<T>(other.low())))
    {}

    //! Narrows.
    template<typename U, std::enable_if_t<(sizeof(U) > sizeof(T)), int> = 0>
    MDPRIM_INLINE constexpr explicit DoubleWord(DoubleWord<U> other) :
        DoubleWord(narrowed(other.high(), other.low()))
    {}

    //! Takes the words as they are: \p high must be the rounded sum of the two.
    static MDPRIM_INLINE constexpr DoubleWord fromWords(T high, T low)
    {
        return DoubleWord(high, low, Unchecked{});
    }

    //! Returns the value rounded to \p T.
    MDPRIM_INLINE constexpr T high() const { return high_; }
    //! Returns what high() leaves over.
    MDPRIM_INLINE constexpr T low() const { return low_; }

    //! Converts to a floating-point type, with one rounding.
    template<typename U, std::enable_if_t<std::is_floating_point_v<U>, int> = 0>
    MDPRIM_INLINE constexpr explicit operator U() const
    {
        if constexpr (std::is_same_v<U, T>)
        {
            return high_;
        }
        else if constexpr (sizeof(U) < sizeof(T))
        {
            return strict::convert<U>(detail::roundToOdd(*this));
        }
        else
        {
            return DoubleWord<U>::ordered(strict::convert<U>(high_), strict::convert<U>(low_))
                    .high();
        }
    }

    //! Converts to an integer that can hold the value, exactly and towards zero.
    template<typename U,
             std::enable_if_t<std::is_integral_v<U> && !std::is_same_v<U, bool>, int> = 0>
    MDPRIM_INLINE constexpr explicit operator U() const
    {
        using Unsigned = detail::Modular<U>;
        const bool isNegative = strict::isNegative(high_);
        const T size = strict::abs(high_);
        const T whole = strict::floor(size);
        const T rest = strict::equal(whole, size)
                               ? strict::floor(isNegative ? strict::negate(low_) : low_)
                               : T(0);
        const Unsigned total =
                detail::wrappedInteger<Unsigned>(whole) + detail::wrappedInteger<Unsigned>(rest);
        return static_cast<U>(isNegative ? 0 - total : total);
    }

private:
    template<typename>
    friend class DoubleWord;
    friend struct detail::WordByWord;

    struct Unchecked
    {};

    MDPRIM_INLINE constexpr DoubleWord(T high, T low, Unchecked /*tag*/) : high_(high), low_(low) {}

    //! fastTwoSum(), for sums that may be infinite or a negative zero.
    static MDPRIM_INLINE constexpr DoubleWord ordered(T larger, T smaller)
    {
        if (strict::isZero(smaller))
        {
            return fromWords(larger, 0);
        }
        const T sum = detail::scalar::add(larger, smaller);
        return strict::isFinite(sum)
                       ? fromWords(sum, detail::scalar::subtract(
                                                smaller, detail::scalar::subtract(sum, larger)))
                       : fromWords(sum, 0);
    }

    //! Joins a rounded number and its rounded error, which may have become a tie.
    static MDPRIM_INLINE constexpr DoubleWord withError(T high, T error)
    {
        constexpr T c_max = detail::Format<T>::c_max;
        if (strict::equal(strict::abs(high), c_max))
        {
            // There is no number to give way to.
            constexpr T c_limit = c_max * detail::c_powerOfTwo<T, -detail::Format<T>::c_digits - 1>;
            const bool isTie = strict::less(c_limit, strict::abs(error));
            return fromWords(high,
                             isTie ? (strict::isNegative(error) ? -c_limit : c_limit) : error);
        }
        const T sum = detail::scalar::add(high, error);
        return strict::equal(sum, high) ? fromWords(high, error)
                                        : fromWords(sum, strict::negate(error));
    }

    //! Rounds the sum of \p high and any \p low word, which are wider than \p T.
    template<typename U, typename... Low>
    static MDPRIM_INLINE constexpr DoubleWord narrowed(U high, Low... low)
    {
        const T rounded = strict::convert<T>(high);
        if (!strict::isFinite(rounded))
        {
            return fromWords(rounded, 0);
        }
        U error = detail::scalar::subtract(high, strict::convert<U>(rounded));
        ((error = strict::add(error, low)), ...);
        return withError(rounded, strict::convert<T>(error));
    }

    template<typename U>
    static MDPRIM_INLINE constexpr DoubleWord split(U value)
    {
        if constexpr (detail::Format<U>::c_digits <= detail::Format<T>::c_digits)
        {
            return fromWords(strict::convert<T>(value), 0);
        }
        else if constexpr (std::is_integral_v<U> && sizeof(U) <= 4)
        {
            // Each half fits a float.
            const U lower = value % (U(1) << 16U);
            return fastTwoSum(static_cast<T>(value - lower), static_cast<T>(lower));
        }
        else if constexpr (std::is_integral_v<U>)
        {
            using Unsigned = detail::Modular<U>;
            const auto high = static_cast<T>(value);
            if (sizeof(U) > 8 && !strict::isFinite(high))
            {
                return fromWords(high, 0);
            }
            const Unsigned error =
                    static_cast<Unsigned>(value) - detail::wrappedInteger<Unsigned>(high);
            return withError(high,
                             static_cast<T>(static_cast<std::make_signed_t<Unsigned>>(error)));
        }
        else
        {
            return narrowed(value);
        }
    }

    T high_ = T();
    T low_ = T();
};

} // namespace gmx::prim

//! \cond
// It stands beside the class, so that no file can instantiate the general template in its place.
// Below min() the low word is subnormal, and precision fades.
template<typename T>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): the standard allows this one.
struct std::numeric_limits<gmx::prim::DoubleWord<T>> : std::numeric_limits<T>
{
private:
    using Words = gmx::prim::DoubleWord<T>;
    using Word = gmx::prim::detail::Format<T>;
    template<int Exponent>
    static constexpr T c_power = gmx::prim::detail::c_powerOfTwo<T, Exponent>;
    static constexpr T c_signalingNan = numeric_limits<T>::signaling_NaN();

public:
    static constexpr bool is_iec559 = false;
    static constexpr float_round_style round_style = round_indeterminate;
    static constexpr int digits = 2 * Word::c_digits;
    static constexpr int digits10 = (digits - 1) * 30103 / 100000;
    static constexpr int max_digits10 = (digits + 1) * 30103 / 100000 + 2;
    static constexpr int min_exponent = numeric_limits<T>::min_exponent + Word::c_digits;
    static constexpr int min_exponent10 = (min_exponent - 1) * 30103 / 100000;

    static MDPRIM_HOST_DEVICE constexpr Words min() noexcept { return c_power<min_exponent - 1>; }
    static MDPRIM_HOST_DEVICE constexpr Words max() noexcept
    {
        return Words::fromWords(Word::c_max, Word::c_max * c_power<-Word::c_digits - 1>);
    }
    static MDPRIM_HOST_DEVICE constexpr Words lowest() noexcept
    {
        return Words::fromWords(-max().high(), -max().low());
    }
    static MDPRIM_HOST_DEVICE constexpr Words epsilon() noexcept { return c_power<1 - digits>; }
    static MDPRIM_HOST_DEVICE constexpr Words round_error() noexcept { return 5; }
    static MDPRIM_HOST_DEVICE constexpr Words infinity() noexcept { return Word::c_infinity; }
    static MDPRIM_HOST_DEVICE constexpr Words quiet_NaN() noexcept { return Word::c_nan; }
    static MDPRIM_HOST_DEVICE constexpr Words signaling_NaN() noexcept { return c_signalingNan; }
    static MDPRIM_HOST_DEVICE constexpr Words denorm_min() noexcept
    {
        return c_power<Word::c_minExponent - Word::c_digits + 1>;
    }
};
//! \endcond

#endif
