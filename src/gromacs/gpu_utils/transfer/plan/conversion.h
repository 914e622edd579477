/*! \internal \file
 * \brief What a transfer does to one scalar. The CPU and CUDA back ends both run this.
 *
 * A scalar is widened to a double and narrowed again, with no branch, so that loops vectorise. Both
 * steps tell when they may be wrong, and such a scalar is done again in exact arithmetic.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_PLAN_CONVERSION_H
#define MDPRIM_GPU_UTILS_TRANSFER_PLAN_CONVERSION_H

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "gromacs/gpu_utils/transfer/plan/copy_task.h"
#include "gromacs/gpu_utils/transfer/plan/exact_number.h"
#include "gromacs/math/double_word_arithmetic.h"

namespace gmx::prim::detail
{

//! What a task does to each scalar, in few enough bytes to stay in registers.
struct Conversion
{
    Conversion() = default;
    explicit Conversion(const CopyTask& task) :
        arithmetic(task.arithmetic), fromScale(task.from.scale), toScale(task.to.scale),
        fromUnit(isPowerOfTwo(fromScale) ? 1 / fromScale : 0), from(task.from.type),
        to(task.to.type), isCopy(task.isCopy()), isConstant(task.isConstant()),
        scalesExactly(isPowerOfTwo(toScale))
    {}

    //! Whether multiplying any float or integer by \p scale, or dividing it, is exact.
    static bool isPowerOfTwo(double scale)
    {
        std::uint64_t bits = 0;
        __builtin_memcpy(&bits, &scale, sizeof(bits));
        return bits << 12U == 0 && scale >= 0x1p-512 && scale <= 0x1p512;
    }

    Arithmetic arithmetic;
    double fromScale;
    double toScale;
    //! 1 / fromScale if that is a power of two, and otherwise 0.
    double fromUnit;
    ScalarType from;
    ScalarType to;
    bool isCopy;
    bool isConstant;
    //! Whether toScale is a power of two.
    bool scalesExactly;
};

//! A scalar whose type is known only at run time, in the word's first bytes.
struct AnyScalar
{
    std::uint64_t bits;

    template<typename T>
    static MDPRIM_INLINE AnyScalar of(T value)
    {
        AnyScalar any{};
        __builtin_memcpy(&any.bits, &value, sizeof(T));
        return any;
    }

    template<typename T>
    MDPRIM_INLINE T as() const
    {
        T value;
        __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof(T));
        return value;
    }
};

//! Flags as wide as a double, which a vector loop gathers with `|`.
using Doubts = std::uint64_t;
//! The double is the nearest one to the source, but may differ from it.
constexpr Doubts c_rounded = 1;
//! Any of these says that the result may be wrong, or out of range.
constexpr Doubts c_unsure = ~c_rounded;

MDPRIM_INLINE void doubt(Doubts* doubts, bool holds, Doubts flag = c_unsure)
{
    *doubts |= holds ? flag : 0;
}

// Few SIMD levels convert between doubles and 64-bit integers, and a compiler will not vectorise a
// cast that needs a guard. But the last bits of this number plus a small whole one are that
// integer.
constexpr double c_carrier = 0x1.8p52;

//! Returns the nearest integer to \p value if that is below 2^51 in size, and else a larger one.
MDPRIM_INLINE std::uint64_t smallInteger(double value)
{
    return AnyScalar::of(value + c_carrier).bits - AnyScalar::of(c_carrier).bits;
}

template<typename Integer>
MDPRIM_INLINE double nearestDouble(Integer value)
{
    constexpr std::uint64_t c_bias = std::is_signed_v<Integer> ? 1U << 31U : 0;
    const auto bits = static_cast<std::uint64_t>(value);
    const auto carried = [](std::uint64_t small)
    { return AnyScalar{ AnyScalar::of(c_carrier).bits | small }.as<double>(); };
    return (carried(bits >> 32U ^ c_bias) - (c_carrier + c_bias)) * 0x1p32
           + (carried(bits & UINT32_MAX) - c_carrier);
}

template<typename From>
MDPRIM_INLINE double widened(From value, [[maybe_unused]] const Conversion& conversion,
                             [[maybe_unused]] Doubts* doubts)
{
    if constexpr (std::is_same_v<From, FixedPoint>)
    {
        const double units = nearestDouble(value.units);
        if (conversion.fromUnit != 0)
        {
            doubt(doubts, std::fabs(units) >= 0x1p53, c_rounded);
            return units * conversion.fromUnit;
        }
        *doubts |= std::fabs(units) >= 0x1p53 ? c_unsure : c_rounded;
        return units / conversion.fromScale;
    }
    else if constexpr (std::is_same_v<From, DoubleSingle>)
    {
        const double high = value.high();
        const double low = value.low();
        const double sum = low == 0 ? high : high + low;
        doubt(doubts, (sum - high != low) | (sum - low != high), c_rounded);
        return sum;
    }
    else if constexpr (std::is_integral_v<From> && sizeof(From) == 8)
    {
        const double wide = nearestDouble(value);
        doubt(doubts, std::fabs(wide) >= 0x1p53, c_rounded);
        return wide;
    }
    else
    {
        return static_cast<double>(value);
    }
}

//! Joins the nearest float to a number and the nearest float to what that lost.
MDPRIM_INLINE DoubleSingle joinedWords(float high, float low)
{
    // The low word can round up to a tie that the high word then has to give way to.
    const float sum = high + low;
    const bool givesWay = (std::fabs(high) < FLT_MAX) & (sum != high);
    const float finiteLow = std::fabs(high) <= FLT_MAX ? low : 0;
    return DoubleSingle::fromWords(givesWay ? sum : high, givesWay ? -low : finiteLow);
}

//! Returns \p old plus the whole number \p term.
template<typename Integer>
MDPRIM_INLINE Integer sumOfWholes(Integer old, double term, Doubts* doubts)
{
    constexpr unsigned c_bits = 8 * sizeof(Integer);
    constexpr std::uint64_t c_half = std::uint64_t{ 1 } << (c_bits - 1);
    const auto before = static_cast<std::uint64_t>(old); // NOLINT(bugprone-signed-char-misuse)
    if constexpr (c_bits < 64)
    {
        const std::uint64_t sum = before + smallInteger(term);
        *doubts |= (sum + (std::is_signed_v<Integer> ? c_half : 0)) & ~(2 * c_half - 1);
        return static_cast<Integer>(sum);
    }
    else
    {
        const double upper = term * 0x1p-32;
        const std::uint64_t whole = (smallInteger(upper) << 32U)
                                    + smallInteger(term - (upper + c_carrier - c_carrier) * 0x1p32);
        const std::uint64_t sum = before + whole;
        doubt(doubts, !(std::fabs(term) < 0x1p63));
        *doubts |=
                (before ^ sum) & (whole ^ sum ^ (std::is_signed_v<Integer> ? 0 : c_half)) & c_half;
        return static_cast<Integer>(sum);
    }
}

//! Returns what a destination that holds \p old becomes.
template<typename To>
MDPRIM_INLINE To narrowed(double term, To old, const Conversion& conversion,
                          [[maybe_unused]] Doubts* doubts)
{
    const bool adds = conversion.arithmetic.adds;
    if constexpr (std::is_same_v<To, FixedPoint>)
    {
        return { sumOfWholes<std::int64_t>(adds ? old.units : 0,
                                           std::rint(term * conversion.toScale), doubts) };
    }
    else if constexpr (std::is_integral_v<To>)
    {
        return sumOfWholes<To>(adds ? old : 0, std::trunc(term), doubts);
    }
    else
    {
        Doubts ignored = 0;
        const double sum = adds ? widened(old, conversion, &ignored) + term : term;
        if constexpr (std::is_same_v<To, DoubleSingle>)
        {
            const auto high = static_cast<float>(sum);
            return joinedWords(high, static_cast<float>(sum - high));
        }
        else
        {
            return static_cast<To>(sum);
        }
    }
}

//! Returns whether narrowed() rounds a number that has been rounded before, given the source's \p
//! doubts.
MDPRIM_INLINE bool roundsTwice(const Conversion& conversion, Doubts doubts)
{
    const bool isWhole = conversion.to == ScalarType::FixedPoint || isInteger(conversion.to);
    const bool needsMore =
            isWhole || (!conversion.arithmetic.adds && conversion.to != ScalarType::Double);
    return !conversion.scalesExactly
           || (needsMore && !conversion.arithmetic.isScaled && (doubts & c_rounded) != 0);
}

//! Doubts a \p term that roundsTwice(), if it lies where that can matter to a \p To.
template<typename To>
MDPRIM_INLINE void doubtBoundary([[maybe_unused]] double term,
                                 [[maybe_unused]] const Conversion& conversion, Doubts* doubts)
{
    if constexpr (std::is_same_v<To, FixedPoint>)
    {
        const double product = term * conversion.toScale;
        doubt(doubts,
              0.5 - std::fabs(product - std::rint(product)) <= std::fabs(product) * 0x1p-51);
    }
    else if constexpr (std::is_integral_v<To>)
    {
        doubt(doubts, (std::trunc(term) == term) & (term != 0));
    }
    else if constexpr (std::is_same_v<To, float>)
    {
        doubt(doubts, AnyScalar::of(term).bits << 35U == std::uint64_t{ 1 } << 63U);
        doubt(doubts, (std::fabs(term) < FLT_MIN) & (term != 0));
    }
    else
    {
        doubt(doubts, true);
    }
}

MDPRIM_INLINE double scaled(double value, double origin, const Conversion& conversion)
{
    return (value - origin) * conversion.arithmetic.factor;
}

struct AnyResult
{
    AnyScalar value;
    bool fits;
};

//! Returns \p value, which widens to the finite \p wide, times \p scale.
MDPRIM_HOST_DEVICE inline ExactNumber exactProduct(AnyScalar value, double wide, ScalarType type,
                                                   double scale)
{
    const bool hasWords = type == ScalarType::DoubleSingle;
    const auto words = value.as<DoubleSingle>();
    const ExactNumber first = type == ScalarType::UInt64 ? ExactNumber(value.bits)
                              : type == ScalarType::Int64 || type == ScalarType::FixedPoint
                                      ? ExactNumber(value.as<std::int64_t>())
                                      : ExactNumber::of(hasWords ? words.high() : wide);
    return first.times(scale).plus(ExactNumber::of(hasWords ? words.low() : 0).times(scale));
}

//! Converts a scalar that is c_unsure, and that widens to \p wide.
[[gnu::noinline, gnu::cold]] MDPRIM_HOST_DEVICE inline AnyResult
convertedExactly(AnyScalar value, double wide, AnyScalar old, double origin, Conversion conversion)
{
    const Arithmetic& arithmetic = conversion.arithmetic;
    const bool isFixed = conversion.to == ScalarType::FixedPoint;
    const bool isWhole = isFixed || isInteger(conversion.to);
    const bool isFinite = conversion.from == ScalarType::FixedPoint || std::fabs(wide) <= DBL_MAX;
    const bool passesDouble = arithmetic.isScaled || !isFinite || (arithmetic.adds && !isWhole);

    ExactNumber number(0);
    if (isFinite)
    {
        number = exactProduct(value, wide, conversion.from, passesDouble ? 1 : conversion.toScale);
        if (conversion.from == ScalarType::FixedPoint)
        {
            number = number.over(conversion.fromScale);
            wide = number.nearest<double>();
        }
    }
    const double term = arithmetic.isScaled ? scaled(wide, origin, conversion) : wide;
    if (isWhole)
    {
        bool fits = !std::isnan(term);
        if (passesDouble)
        {
            number = std::isinf(term) ? ExactNumber(term < 0 ? -1 : 1, 100)
                                      : ExactNumber::of(fits ? term : 0).times(conversion.toScale);
        }
        const WideInteger whole = number.whole(!isFixed);
        return visitType<IntegerTypes>(
                isFixed ? ScalarType::Int64 : conversion.to,
                [&](auto to)
                {
                    using To = decltype(to);
                    const To sum =
                            saturated<To>(whole + (arithmetic.adds ? old.as<To>() : 0), &fits);
                    return AnyResult{ AnyScalar::of(sum), fits };
                });
    }
    if (passesDouble || conversion.to == ScalarType::Double)
    {
        Doubts none = 0;
        return visitType<RealTypes::With<DoubleSingle>>(
                conversion.to,
                [&](auto to)
                {
                    const auto sum = narrowed(term, old.as<decltype(to)>(), conversion, &none);
                    return AnyResult{ AnyScalar::of(sum), true };
                });
    }
    const auto high = number.nearest<float>();
    const float low = std::isinf(high) ? 0 : number.plus(ExactNumber::of(-high)).nearest<float>();
    return { conversion.to == ScalarType::Float ? AnyScalar::of(high)
                                                : AnyScalar::of(joinedWords(high, low)),
             true };
}

//! Returns what a destination of any type that holds \p old becomes, and whether it can hold that.
[[gnu::noinline]] MDPRIM_HOST_DEVICE inline AnyResult
convertedAny(AnyScalar value, AnyScalar old, double origin, const Conversion& conversion)
{
    if (conversion.isCopy)
    {
        return { value, true };
    }
    Doubts doubts = 0;
    const double wide = visitType<ConvertibleTypes>(
            conversion.from,
            [&](auto from) { return widened(value.as<decltype(from)>(), conversion, &doubts); });
    const bool isScaled = conversion.arithmetic.isScaled;
    const double term = isScaled ? scaled(wide, origin, conversion) : wide;
    const AnyScalar result = visitType<ConvertibleTypes>(
            conversion.to,
            [&](auto to)
            {
                if (roundsTwice(conversion, doubts))
                {
                    doubtBoundary<decltype(to)>(term, conversion, &doubts);
                }
                return AnyScalar::of(narrowed(term, old.as<decltype(to)>(), conversion, &doubts));
            });
    return (doubts & c_unsure) == 0 ? AnyResult{ result, true }
                                    : convertedExactly(value, wide, old, origin, conversion);
}

} // namespace gmx::prim::detail

#endif
