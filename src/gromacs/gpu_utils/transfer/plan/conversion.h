/*! \internal \file
 * \brief What a transfer does to one scalar. The CPU and CUDA back ends both run this.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_PLAN_CONVERSION_H
#define MDPRIM_GPU_UTILS_TRANSFER_PLAN_CONVERSION_H

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "gromacs/gpu_utils/arrays/wide_integer.h"
#include "gromacs/gpu_utils/transfer/plan/copy_task.h"
#include "gromacs/math/double_word_arithmetic.h"

namespace gmx::prim::detail
{

//! The numbers that a conversion needs besides its operands, copied so that they stay in registers.
struct Scaling
{
    Arithmetic arithmetic;
    double fromScale;
    double toScale;

    MDPRIM_HOST_DEVICE explicit Scaling(const CopyTask& task) :
        arithmetic(task.arithmetic), fromScale(task.from.scale), toScale(task.to.scale)
    {}
};

template<typename T>
MDPRIM_HOST_DEVICE double toDouble(T value, [[maybe_unused]] double scale)
{
    if constexpr (std::is_same_v<T, FixedPoint>)
    {
        return static_cast<double>(value.units) / scale;
    }
    else
    {
        return static_cast<double>(value);
    }
}

//! Truncates \p value. What no 64-bit integer holds gives a number that none holds; NaN gives 0.
MDPRIM_HOST_DEVICE inline WideInteger truncated(double value, bool* fits)
{
    if (std::fabs(value) < 0x1p63)
    {
        return static_cast<std::int64_t>(value);
    }
    if (std::isnan(value))
    {
        *fits = false;
        return 0;
    }
    const double magnitude = std::fabs(value);
    const WideInteger wide =
            magnitude < 0x1p64 ? static_cast<std::uint64_t>(magnitude) : WideInteger{ 1 } << 66;
    return value < 0 ? -wide : wide;
}

//! Returns what a destination that holds \p old becomes. Clears \p fits if it cannot hold that.
template<typename To, typename From>
MDPRIM_HOST_DEVICE To converted(From value, To old, double origin, const Scaling& scaling,
                                [[maybe_unused]] bool* fits)
{
    const Arithmetic& arithmetic = scaling.arithmetic;
    const double plain = toDouble(value, scaling.fromScale);
    const double term = arithmetic.isScaled ? (plain - origin) * arithmetic.factor : plain;
    if constexpr (std::is_same_v<To, FixedPoint>)
    {
        const WideInteger units = truncated(std::rint(term * scaling.toScale), fits);
        return { saturated<std::int64_t>(units + (arithmetic.adds ? old.units : 0), fits) };
    }
    else if constexpr (std::is_integral_v<To>)
    {
        WideInteger whole = 0;
        if constexpr (std::is_integral_v<From>)
        {
            whole = arithmetic.isScaled ? truncated(term, fits) : value;
        }
        else
        {
            whole = truncated(term, fits);
        }
        return saturated<To>(whole + (arithmetic.adds ? old : 0), fits);
    }
    else
    {
        if constexpr (std::is_arithmetic_v<From> && std::is_arithmetic_v<To>)
        {
            if (arithmetic.isNone())
            {
                return static_cast<To>(
                        value); // A 64-bit integer would round twice by way of double.
            }
        }
        return static_cast<To>(arithmetic.adds ? static_cast<double>(old) + term : term);
    }
}

//! A scalar whose type is known only at run time, in the word's first bytes.
struct AnyScalar
{
    std::uint64_t bits;

    template<typename T>
    MDPRIM_HOST_DEVICE static AnyScalar of(T value)
    {
        AnyScalar any{};
        __builtin_memcpy(&any.bits, &value, sizeof(T));
        return any;
    }

    template<typename T>
    MDPRIM_HOST_DEVICE T as() const
    {
        T value;
        __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof(T));
        return value;
    }
};

struct AnyResult
{
    AnyScalar value;
    bool fits;
};

//! Converts to any type from one of the three widest, which keeps the instantiations few.
template<typename Widest>
[[gnu::noinline]] MDPRIM_HOST_DEVICE AnyResult convertedToAny(Widest value, AnyScalar old,
                                                              double origin, const CopyTask& task)
{
    return visitType<ConvertibleTypes>(task.to.type,
                                       [&](auto to)
                                       {
                                           bool fits = true;
                                           const auto result =
                                                   converted(value, old.as<decltype(to)>(), origin,
                                                             Scaling(task), &fits);
                                           return AnyResult{ AnyScalar::of(result), fits };
                                       });
}

//! Does converted() for the types of \p task.
[[gnu::noinline]] MDPRIM_HOST_DEVICE inline AnyResult
convertedAny(AnyScalar value, AnyScalar old, double origin, const CopyTask& task)
{
    if (task.isCopy())
    {
        return { value, true };
    }
    return visitType<ConvertibleTypes>(
            task.from.type,
            [&](auto from)
            {
                using From = decltype(from);
                if constexpr (std::is_integral_v<From>)
                {
                    using Widest =
                            std::conditional_t<std::is_signed_v<From>, std::int64_t, std::uint64_t>;
                    return convertedToAny<Widest>(value.as<From>(), old, origin, task);
                }
                else
                {
                    return convertedToAny(toDouble(value.as<From>(), task.from.scale), old, origin,
                                          task);
                }
            });
}

} // namespace gmx::prim::detail

#endif
