/*! \internal \file
 * \brief The exact decimal digits of a double word.
 *
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DETAIL_DECIMAL_H
#define MDPRIM_MATH_DETAIL_DECIMAL_H

#include <charconv>
#include <ios>
#include <string>

#include "gromacs/math/double_word_type.h"

namespace gmx::prim::detail
{

//! A finite double-double in fixed point, wide enough to hold any of them exactly.
class Decimal
{
public:
    explicit Decimal(DoubleDouble x) :
        digits_(digitsOf(x.high())), isNegative_(strict::isNegative(x.high()))
    {
        const std::string low = digitsOf(x.low());
        const int sign = strict::isNegative(x.low()) == isNegative_ ? 1 : -1;
        int carry = 0;
        for (std::size_t i = digits_.size(); i-- > 0;)
        {
            const int sum = digits_[i] - '0' + sign * (low[i] - '0') + carry + 10;
            digits_[i] = static_cast<char>('0' + sum % 10);
            carry = sum / 10 - 1;
        }
    }

    //! Rounds and writes the number as a stream with these settings writes a double.
    std::string format(std::ios_base::fmtflags flags, int precision)
    {
        using std::ios_base;
        const auto has = [flags](ios_base::fmtflags flag) { return (flags & flag) != 0; };
        const bool isGeneral = !has(ios_base::floatfield);
        const int significant = isGeneral && precision > 0 ? precision : precision + 1;
        const int end = has(ios_base::fixed) ? c_units + 1 + precision : first() + significant;
        roundAt(static_cast<std::size_t>(end));

        const int exponent = c_units - first();
        const bool isScientific =
                isGeneral ? exponent < -4 || exponent >= significant : has(ios_base::scientific);
        const int begin = isScientific || exponent > 0 ? first() : c_units;
        const int point = 1 + (isScientific ? first() : c_units);
        std::string fraction =
                "." + between(point, has(ios_base::fixed) ? end : first() + significant);
        if (!has(ios_base::showpoint))
        {
            fraction.resize(isGeneral ? fraction.find_last_not_of('0') + 1 : fraction.size());
            fraction.resize(fraction.size() == 1 ? 0 : fraction.size());
        }
        std::string text = isNegative_ ? "-" : (has(ios_base::showpos) ? "+" : "");
        text += between(begin, point) + fraction;
        if (isScientific)
        {
            const int size = exponent < 0 ? -exponent : exponent;
            text += has(ios_base::uppercase) ? 'E' : 'e';
            text += exponent < 0 ? '-' : '+';
            text += (size < 10 ? "0" : "") + std::to_string(size);
        }
        return text;
    }

private:
    //! The index of the units digit, and how many digits follow it.
    static constexpr int c_units = 310;
    static constexpr int c_decimals = 1074;

    static std::string digitsOf(double x)
    {
        char text[c_units + c_decimals + 2];
        char* end = std::to_chars(text, text + sizeof(text), strict::abs(x),
                                  std::chars_format::fixed, c_decimals)
                            .ptr;
        std::string digits(text, end);
        digits.erase(digits.find('.'), 1);
        return digits.insert(0, c_units + 1 + c_decimals - digits.size(), '0');
    }

    std::string between(int begin, int end) const
    {
        return digits_.substr(static_cast<std::size_t>(begin),
                              static_cast<std::size_t>(end - begin));
    }

    //! Returns the index of the leading digit.
    int first() const
    {
        const std::size_t index = digits_.find_first_not_of('0');
        return index == std::string::npos ? c_units : static_cast<int>(index);
    }

    //! Keeps the first \p count digits, rounding to nearest and ties to even.
    void roundAt(std::size_t count)
    {
        digits_.append(count < digits_.size() ? 0 : count + 1 - digits_.size(), '0');
        const bool isTie = digits_[count] == '5'
                           && digits_.find_first_not_of('0', count + 1) == std::string::npos;
        bool carries = isTie ? digits_[count - 1] % 2 != 0 : digits_[count] >= '5';
        digits_.resize(count);
        for (std::size_t i = count - 1; carries; --i)
        {
            carries = digits_[i] == '9';
            digits_[i] = carries ? '0' : static_cast<char>(digits_[i] + 1);
        }
    }

    std::string digits_;
    bool isNegative_;
};

} // namespace gmx::prim::detail

#endif
