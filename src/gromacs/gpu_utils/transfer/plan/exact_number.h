/*! \internal \file
 * \brief Slow integer arithmetic for the few conversions that a double would round twice.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_PLAN_EXACT_NUMBER_H
#define MDPRIM_GPU_UTILS_TRANSFER_PLAN_EXACT_NUMBER_H

#include <cmath>
#include <cstdint>

#include "gromacs/gpu_utils/arrays/wide_integer.h"

namespace gmx::prim::detail
{

__extension__ using WideBits = unsigned __int128;

/*! \brief A finite number with 126 significant bits and any exponent.
 *
 * An operation that loses bits sets the last one, so a later rounding is that of the exact result.
 */
class ExactNumber
{
public:
    //! Is \p whole times 2^\p exponent.
    MDPRIM_HOST_DEVICE explicit ExactNumber(WideInteger whole, int exponent = 0) :
        ExactNumber(whole < 0, static_cast<WideBits>(whole < 0 ? -whole : whole), exponent)
    {}

    MDPRIM_HOST_DEVICE static ExactNumber of(double value)
    {
        const Factor factor(value);
        return { value < 0, factor.digits, factor.exponent };
    }

    //! Multiplies a number of at most 72 bits by the positive \p scale.
    MDPRIM_HOST_DEVICE ExactNumber times(double scale) const
    {
        const Factor factor(scale);
        return { isNegative_, (bits_ >> 54U) * factor.digits, exponent_ + 54 + factor.exponent };
    }

    //! Divides by the positive \p scale.
    MDPRIM_HOST_DEVICE ExactNumber over(double scale) const
    {
        const Factor divisor(scale);
        WideBits quotient = 0;
        std::uint64_t rest = 0;
#ifdef __CUDA_ARCH__
#    pragma unroll 1
#endif
        for (int place = 120; place >= -48; place -= 8) // The rest and a byte fit 64 bits.
        {
            rest = rest << 8U | (place >= 0 ? static_cast<std::uint8_t>(bits_ >> place) : 0U);
            quotient = quotient << 8U | rest / divisor.digits;
            rest %= divisor.digits;
        }
        return { isNegative_, quotient | (rest != 0 ? 1U : 0U), exponent_ - 48 - divisor.exponent };
    }

    MDPRIM_HOST_DEVICE ExactNumber plus(const ExactNumber& other) const
    {
        const int exponent = exponent_ > other.exponent_ ? exponent_ : other.exponent_;
        return ExactNumber(oddMultipleOf(exponent) + other.oddMultipleOf(exponent), exponent);
    }

    //! Rounds to an integer. What no sum with a 64-bit integer brings into range gives +-2^70.
    MDPRIM_HOST_DEVICE WideInteger whole(bool truncates) const
    {
        const auto size = static_cast<WideInteger>(
                exponent_ + c_digits > 70 ? WideBits{ 1 } << 70U : multipleOf(0, truncates));
        return isNegative_ ? -size : size;
    }

    //! Returns the nearest float or double.
    template<typename Real>
    MDPRIM_HOST_DEVICE Real nearest() const
    {
        constexpr int c_kept = sizeof(Real) == 4 ? 24 : 53;
        constexpr int c_leastUnit = sizeof(Real) == 4 ? -149 : -1074;
        const int fullUnit = exponent_ + c_digits - c_kept;
        const int unit = fullUnit > c_leastUnit ? fullUnit : c_leastUnit;
        const double size = std::ldexp(
                static_cast<double>(static_cast<std::uint64_t>(multipleOf(unit, false))), unit);
        return static_cast<Real>(isNegative_ ? -size : size);
    }

private:
    static constexpr int c_digits = 126;

    //! The size of a double, as 53 bits and an exponent.
    struct Factor
    {
        MDPRIM_HOST_DEVICE explicit Factor(double value)
        {
            digits = static_cast<std::uint64_t>(std::frexp(std::fabs(value), &exponent) * 0x1p53);
            exponent -= 53;
        }

        std::uint64_t digits;
        int exponent = 0;
    };

    MDPRIM_HOST_DEVICE ExactNumber(bool isNegative, WideBits bits, int exponent) :
        bits_(bits), exponent_(bits == 0 ? -100000 : exponent), isNegative_(isNegative)
    {
        if (bits_ >> c_digits != 0)
        {
            bits_ = shiftedToOdd(1);
            ++exponent_;
        }
#ifdef __CUDA_ARCH__
#    pragma unroll 1
#endif
        for (int shift = 64; shift > 0; shift /= 2)
        {
            if (bits_ >> (c_digits - shift) == 0)
            {
                bits_ <<= shift;
                exponent_ -= shift;
            }
        }
    }

    MDPRIM_HOST_DEVICE WideBits shiftedToOdd(int places) const
    {
        const int shift = places < 127 ? places : 127;
        return bits_ >> shift | (bits_ >> shift << shift != bits_ ? 1U : 0U);
    }

    MDPRIM_HOST_DEVICE WideInteger oddMultipleOf(int unit) const
    {
        const auto size = static_cast<WideInteger>(shiftedToOdd(unit - exponent_));
        return isNegative_ ? -size : size;
    }

    //! Returns the size in units of 2^\p unit, truncated or else with ties to even.
    MDPRIM_HOST_DEVICE WideBits multipleOf(int unit, bool truncates) const
    {
        const WideBits quarters = shiftedToOdd(unit - 2 - exponent_);
        return (truncates ? quarters : quarters + 1 + (quarters >> 2U & 1U)) >> 2U;
    }

    WideBits bits_;
    int exponent_;
    bool isNegative_;
};

} // namespace gmx::prim::detail

#endif
