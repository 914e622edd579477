/*! \libinternal \file
 * \brief Writes a DoubleWord to a stream.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DOUBLE_WORD_OUTPUT_H
#define MDPRIM_MATH_DOUBLE_WORD_OUTPUT_H

#include <limits>
#include <ostream>

#include "gromacs/math/detail/decimal.h"
#include "gromacs/math/double_word_type.h"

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
    if (!strict::isFinite(x.high()))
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

} // namespace gmx::prim

#endif
