/*! \internal \file
 * \brief Brings a double word and any other real number to one type, with no loss that shows.
 *
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DETAIL_WORD_OPERANDS_H
#define MDPRIM_MATH_DETAIL_WORD_OPERANDS_H

#include <type_traits>

#include "gromacs/math/detail/word_operations.h"

namespace gmx::prim::detail
{

template<typename A, typename B, typename = void>
struct CommonWord
{};
template<typename T, typename U>
struct CommonWord<DoubleWord<T>, DoubleWord<U>>
{
    using Type = std::common_type_t<T, U>;
};
template<typename T, typename B>
struct CommonWord<DoubleWord<T>, B, std::enable_if_t<std::is_arithmetic_v<B>>>
{
    using Type = T;
};
template<typename A, typename T>
struct CommonWord<A, DoubleWord<T>, std::enable_if_t<std::is_arithmetic_v<A>>>
{
    using Type = T;
};

//! The wider double word among \p A and \p B; not a type unless the other is a real number too.
template<typename A, typename B>
using WordResult = DoubleWord<typename CommonWord<A, B>::Type>;

//! Whether every \p U is a \p T.
template<typename U, typename T>
inline constexpr bool c_fitsWord =
        std::is_arithmetic_v<U> && Format<U>::c_digits <= Format<T>::c_digits;

//! Whether every \p U is a DoubleWord<T>.
template<typename U, typename T>
inline constexpr bool c_fitsWords = c_isDoubleWord<U> || sizeof(U) <= sizeof(T);

//! The narrowest double word that holds both operands exactly.
template<typename A, typename B, typename T = typename CommonWord<A, B>::Type>
using Comparable = DoubleWord<std::conditional_t<
        c_fitsWords<A, T> && c_fitsWords<B, T>, T,
        std::conditional_t<c_fitsWords<A, double> && c_fitsWords<B, double>, double, long double>>>;

template<bool Negates, typename T>
MDPRIM_INLINE constexpr T negatedIf(T x)
{
    return Negates ? negated(x) : x;
}

//! Applies \p Operation to \p a and \p b, or to \p a and -\p b.
template<typename Operation, bool NegatesSecond = false, typename A, typename B>
MDPRIM_INLINE constexpr WordResult<A, B> operate(A a, B b)
{
    using Result = WordResult<A, B>;
    using Wide = Comparable<A, B>;
    using T = typename Result::Word;
    constexpr bool c_divides = std::is_same_v<Operation, WordQuotient>;
    if constexpr (!c_isDoubleWord<A> && !c_divides)
    {
        return operate<Operation>(negatedIf<NegatesSecond>(b), a);
    }
    else if constexpr (c_fitsWord<B, T>)
    {
        return operateOnWords<Operation>(Result(a),
                                         negatedIf<NegatesSecond>(strict::convert<T>(b)));
    }
    else if constexpr (std::is_same_v<Wide, Result> && std::is_integral_v<B>)
    {
        const Result y = negatedIf<NegatesSecond>(Result(b));
        if (MDPRIM_LIKELY(strict::isZero(y.low())))
        {
            return operateOnWords<Operation>(a, y.high());
        }
        using Fine = std::conditional_t<c_divides, FineQuotient, FineProduct>;
        return operateRarely<std::conditional_t<Operation::c_isAdditive, Operation, Fine>>(a, y);
    }
    else if constexpr (std::is_same_v<Wide, Result>)
    {
        return operateOnWords<Operation>(Result(a), negatedIf<NegatesSecond>(Result(b)));
    }
    else if constexpr (std::is_same_v<Wide, DoubleDouble> && !Operation::c_isAdditive)
    {
        return Operation::lead(static_cast<double>(a), static_cast<double>(b));
    }
    else if constexpr (std::is_same_v<Wide, DoubleDouble> && std::is_same_v<B, double>)
    {
        // Splitting b would drop five bits that cancellation can expose. Here it is exact instead.
        const double highs =
                strict::add(strict::convert<double>(a.high()), negatedIf<NegatesSecond>(b));
        return subtractSettled(highs, subtractSettled(0.0, strict::convert<double>(a.low())));
    }
    else
    {
        return Result(operateOnWords<Operation>(Wide(a), negatedIf<NegatesSecond>(Wide(b))));
    }
}

} // namespace gmx::prim::detail

#endif
