/*! \internal \file
 * \brief The wide words of a ScatterSum: 124-bit integers that count units of its resolution.
 */
#ifndef MDPRIM_REDUCTION_SCATTER_FIXED_POINT_CELLS_H
#define MDPRIM_REDUCTION_SCATTER_FIXED_POINT_CELLS_H

#include <cstdint>

#include "gromacs/gpu_utils/layout.h"
#include "gromacs/math/detail/exact_sum_words.h"
#include "gromacs/reduction/exact/atomic_word.h"

namespace gmx::prim::detail
{

/*! \brief A cell's total is low + 2^64 (excess >> c_flagBits), with both words signed.
 *
 * The last bits of the excess are flags. Ordinary terms touch only the low word.
 */
struct FixedPointCells
{
    static constexpr int c_flagBits = 4;
    static constexpr std::int64_t c_flagMask = (1 << c_flagBits) - 1;
    //! The other flags are 1 << the SumWord of an infinity or NaN.
    static constexpr std::int64_t c_tooLargeFlag = 1;
    //! A term must be below 2 to this power, in units.
    static constexpr int c_termBits = 96;

    std::int64_t* lows;
    std::int64_t* excesses;
    double unitsPerOne; //!< A power of two.

    //! Returns \p term in units, rounded to nearest; or adds one that is too large, and returns 0.
    template<typename T>
    MDPRIM_INLINE std::int64_t unitsOf(Index cell, T term) const
    {
#ifdef __CUDA_ARCH__
        const T units = strict::multiply(term, static_cast<T>(unitsPerOne));
        if (MDPRIM_LIKELY(isBelowPower<62>(units)))
        {
            return std::is_same_v<T, float> ? __float2ll_rn(static_cast<float>(units))
                                            : __double2ll_rn(units);
        }
#else
        // Each step is exact, so neither the rounding mode nor a trap comes into play.
        const double wide = strict::convert<double>(term);
        if (MDPRIM_LIKELY((leadingBits(wide) & 0x7fffffffU) + leadingBits(unitsPerOne)
                          < leadingBitsOfPower<double>(62) + leadingBitsOfPower<double>(0)))
        {
            const double units = strict::multiply(wide, unitsPerOne);
            const auto whole = static_cast<std::int64_t>(units);
            const std::uint64_t rest = bitsOf(strict::subtract(units, static_cast<double>(whole)));
            const std::int64_t isAway = (rest << 1U) + (whole & 1) > bitCast<std::uint64_t>(0.5)
                                                                             << 1U;
            const std::int64_t sign = static_cast<std::int64_t>(rest) >> 63;
            return whole + ((isAway ^ sign) - sign);
        }
#endif
        addLarge(*this, cell, strict::convert<double>(term));
        return 0;
    }

    //! Adds atomically to each of \p cells that is not negative.
    template<int N>
    MDPRIM_INLINE void addAt(const Index (&cells)[N], const std::int64_t (&units)[N]) const
    {
        std::int64_t before[N];
        for (int i = 0; i < N; ++i)
        {
            before[i] = cells[i] >= 0 ? addToWord(lows + cells[i], units[i]) : 0;
        }
        for (int i = 0; i < N; ++i)
        {
            if (!MDPRIM_LIKELY(!sumWraps(before[i], units[i])))
            {
                carry(excesses + cells[i], units[i] < 0 ? -1 : 1);
            }
        }
    }

    //! Adds atomically to \p N neighbouring cells.
    template<int N>
    MDPRIM_INLINE void add(Index first, const std::int64_t (&units)[N]) const
    {
        Index cells[N];
        for (int i = 0; i < N; ++i)
        {
            cells[i] = first + i;
        }
        addAt(cells, units);
    }

    //! Adds \p wraps times 2^64 to a cell.
    static MDPRIM_OUT_OF_LINE void carry(std::int64_t* excess, std::int64_t wraps)
    {
        const std::int64_t amount = wraps * (1 << c_flagBits);
        if (sumWraps(addToWord(excess, amount), amount))
        {
            setWordBits(excess, c_tooLargeFlag);
        }
    }

private:
    //! Adds a term of at least 2^62 units, which is therefore a whole number of them.
    static MDPRIM_OUT_OF_LINE void addLarge(FixedPointCells cells, Index cell, double value)
    {
        const Term term = termOf(value);
        const int shift = term.exponent + exponentOf(cells.unitsPerOne);
        if (term.specialWord != 0 || shift + Format<double>::c_digits > c_termBits)
        {
            setWordBits(cells.excesses + cell,
                        term.specialWord != 0 ? 1 << term.specialWord : c_tooLargeFlag);
            return;
        }
        const std::int64_t low[1] = { static_cast<std::int64_t>(
                static_cast<std::uint64_t>(term.mantissa) << shift) };
        cells.add(cell, low);
        carry(cells.excesses + cell, (term.mantissa >> (64 - shift)) + (low[0] < 0 ? 1 : 0));
    }
};

} // namespace gmx::prim::detail

#endif
