/*! \internal \file
 * \brief Turns one number into integers that ranks can add, and their total back into a number.
 *
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_MPI_DIGIT_WINDOW_H
#define MDPRIM_REDUCTION_MPI_DIGIT_WINDOW_H

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <type_traits>

#include "gromacs/gpu_utils/arrays/scalar_type.h"
#include "gromacs/gpu_utils/arrays/wide_integer.h"
#include "gromacs/reduction/exact/leading_words.h"

namespace gmx::prim::detail
{

//! The words of an exact sum that travel. An integer always travels whole, as two digits.
struct DigitWindow
{
    int first, end;

    constexpr int width() const { return end - first; }
};

template<typename Number>
using WordsFor = ExactWords<std::conditional_t<
        TypeList<float, DoubleSingle, ExactWords<float>>::c_has<Number>, float, double>>;

//! Returns the window that every \p Number fits.
template<typename Number>
constexpr DigitWindow wholeWindow()
{
    return { c_nanWord, std::is_integral_v<Number>
                                ? c_nanWord + 2
                                : int{ sizeof(WordsFor<Number>) / sizeof(std::int64_t) } };
}

//! Sets \p words, and returns whether they hold all of \p number, whose value stays.
template<typename Number>
bool packNumber(Number& number, DigitWindow window, std::int64_t* words)
{
    if constexpr (std::is_integral_v<Number>)
    {
        const auto wide = WideInteger{ number };
        words[0] = static_cast<std::uint32_t>(wide);
        words[1] = static_cast<std::int64_t>(wide >> c_digitBits);
        return true;
    }
    else if constexpr (std::is_same_v<Number, WordsFor<Number>>)
    {
        number.ref().relieve();
        const auto anyBits = [&](int first, int end)
        {
            return std::accumulate(number.words + first, number.words + end, std::int64_t{ 0 },
                                   std::bit_or<>());
        };
        std::copy(number.words + window.first, number.words + window.end, words);
        return (anyBits(c_nanWord, window.first) | anyBits(window.end, wholeWindow<Number>().end))
               == 0;
    }
    else
    {
        std::fill_n(words, window.width(), 0);
        bool fits = true;
        const auto addWord = [&](int word, std::int64_t amount)
        {
            if (word >= window.first && word < window.end)
            {
                words[word - window.first] += amount;
            }
            else if (amount != 0)
            {
                fits = false;
            }
        };
        const auto add = [&](auto real)
        { forEachWordOf(termOf(real), c_lowestExponentOf<decltype(real)>, addWord); };
        if constexpr (c_isDoubleWord<Number>)
        {
            add(number.high());
            add(number.low());
        }
        else
        {
            add(number);
        }
        return fits;
    }
}

/*! \brief Sets \p number, which fitted \p window, from the total of the ranks' \p words.
 *
 * Returns false if it is an integer that cannot hold that. A double word needs the default float
 * mode.
 */
template<typename Number>
bool unpackNumber(const std::int64_t* words, DigitWindow window, Number& number)
{
    bool fits = true;
    if constexpr (std::is_integral_v<Number>)
    {
        number = saturated<Number>(
                WideInteger{ words[1] } * (std::int64_t{ 1 } << c_digitBits) + words[0], &fits);
    }
    else if constexpr (std::is_same_v<Number, WordsFor<Number>>)
    {
        std::copy_n(words, window.width(), number.words + window.first);
        window.first == c_nanWord ? number.ref().normalize()
                                  : number.ref().passCarries(window.first, window.end);
    }
    else if constexpr (c_isDoubleWord<Number>)
    {
        WordsFor<Number> sum = {};
        unpackNumber(words, window, sum);
        number = takeLeadingWords<typename Number::Word>(sum.ref());
    }
    else
    {
        // Clearing all the words would take longer than the rest.
        WordsFor<Number> sum;
        std::fill_n(sum.words, c_firstDigitWord, 0);
        std::copy_n(words, window.width(), sum.words + window.first);
        const Total total =
                window.width() == wholeWindow<Number>().width()
                        ? sum.total()
                        : Total(sum.words, c_lowestExponentOf<Number>,
                                std::max<int>(window.first, c_firstDigitWord), window.end - 1);
        number = total.rounded<Number>();
    }
    return fits;
}

} // namespace gmx::prim::detail

#endif
