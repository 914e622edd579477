/*! \libinternal \file
 * \brief DoubleWord with its arithmetic, limits and stream output.
 *
 * double_word_arithmetic.h compiles faster where the arithmetic is enough.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DOUBLE_WORD_H
#define MDPRIM_MATH_DOUBLE_WORD_H

#include <limits>
#include <ostream>

#include "gromacs/math/decimal.h"
#include "gromacs/math/double_word_arithmetic.h"

//! The limits of a double word. Below min() the low word is subnormal, and precision fades.
template<typename T>
struct std::numeric_limits<gmx::prim::DoubleWord<T>> : std::numeric_limits<T>
{
    //! \cond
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
    static MDPRIM_HOST_DEVICE constexpr Words lowest() noexcept { return -max(); }
    static MDPRIM_HOST_DEVICE constexpr Words epsilon() noexcept { return c_power<1 - digits>; }
    static MDPRIM_HOST_DEVICE constexpr Words round_error() noexcept { return 5; }
    static MDPRIM_HOST_DEVICE constexpr Words infinity() noexcept { return Word::c_infinity; }
    static MDPRIM_HOST_DEVICE constexpr Words quiet_NaN() noexcept { return Word::c_nan; }
    static MDPRIM_HOST_DEVICE constexpr Words signaling_NaN() noexcept { return c_signalingNan; }
    static MDPRIM_HOST_DEVICE constexpr Words denorm_min() noexcept
    {
        return c_power<Word::c_minExponent - Word::c_digits + 1>;
    }
    //! \endcond
};

namespace gmx::prim
{

/*! \brief Writes \p x in decimal, correctly rounded.
 *
 * A stream as it comes gets `max_digits10` digits. Any other precision, `fixed` and `scientific`
 * work as for a double; `hexfloat` writes the two words.
 */
template<typename Char, typename Traits, typename T>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& stream,
                                             DoubleWord<T> x)
{
    const auto notation = stream.flags() & std::ios_base::floatfield;
    if (!isfinite(x))
    {
        return stream << x.high();
    }
    if (notation == std::ios_base::floatfield)
    {
        return stream << x.high() << (strict::isNegative(x.low()) ? " - " : " + ")
                      << strict::abs(x.low());
    }
    constexpr int c_defaultPrecision = 6;
    const int asked =
            stream.precision() < 0 ? c_defaultPrecision : static_cast<int>(stream.precision());
    const int precision = notation == 0 && asked == c_defaultPrecision
                                  ? std::numeric_limits<DoubleWord<T>>::max_digits10
                                  : asked;
    return stream << detail::Decimal(x).format(stream.flags(), precision).c_str();
}

#ifdef _OPENMP
// clang-format off
#    pragma omp declare reduction(+ : DoubleSingle, DoubleDouble : omp_out += omp_in)
// clang-format on
#endif

} // namespace gmx::prim

#endif
