/*! \libinternal \file
 * \brief The exponential and the logarithm of a DoubleWord.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DOUBLE_WORD_EXPONENTIAL_H
#define MDPRIM_MATH_DOUBLE_WORD_EXPONENTIAL_H

#include "gromacs/math/detail/real_functions.h"
#include "gromacs/math/double_word_arithmetic.h"

namespace gmx::prim
{
namespace detail
{

template<typename T>
MDPRIM_HOST_DEVICE constexpr DoubleWord<T> inverseFactorial(int n)
{
    DoubleWord<T> factorial = 1;
    for (int i = 2; i <= n; ++i)
    {
        factorial *= T(i);
    }
    return T(1) / factorial;
}

//! Returns the sum of r^k / (\p First + k)!, for |\p r| up to log(2) / 2.
template<int First, typename T>
MDPRIM_INLINE DoubleWord<T> exponentialTail(DoubleWord<T> r)
{
    static_assert(!c_isLongDouble<T>, "exp and log take a DoubleSingle or a DoubleDouble");
    // Later terms than these need one word only, and then none.
    constexpr int c_lastWide = sizeof(T) == 4 ? 7 : 13;
    constexpr int c_last = sizeof(T) == 4 ? 13 : 23;
    constexpr DoubleWord<T> c_coefficient = inverseFactorial<T>(First);
    if constexpr (First == c_last)
    {
        return c_coefficient.high();
    }
    else if constexpr (First > c_lastWide)
    {
        return strict::fma(exponentialTail<First + 1>(r).high(), r.high(), c_coefficient.high());
    }
    else
    {
        return hornerStep(exponentialTail<First + 1>(r), r, c_coefficient);
    }
}

//! Returns exp(\p r) - 1 for |\p r| up to log(2) / 2.
template<typename T>
MDPRIM_HOST_DEVICE DoubleWord<T> exponentialLessOne(DoubleWord<T> r)
{
    const DoubleWord<T> tail = exponentialTail<2>(r);
    return r + r * r * fastTwoSum(tail.high(), tail.low());
}

//! Returns \p rest + \p count * log(2). The terms that may cancel go first.
template<typename T>
MDPRIM_HOST_DEVICE DoubleWord<T> plusLogsOfTwo(DoubleWord<T> rest, T count)
{
    constexpr ThreeWords<T> c_log = logOfTwo<T>();
    const DoubleWord<T> small =
            twoProduct(count, c_log.middle) + scalar::multiply(count, c_log.low);
    return rest + twoProduct(count, c_log.high) + small;
}

} // namespace detail

//! Returns e to the power \p x, within 4 u^2.
template<typename T>
MDPRIM_HOST_DEVICE DoubleWord<T> exp(DoubleWord<T> x)
{
    using namespace detail;
    if (!isBelowPower<sizeof(T) == 4 ? 7 : 10>(x.high()))
    {
        return isnan(x)
                       ? x
                       : DoubleWord<T>(strict::isNegative(x.high()) ? T(0) : Format<T>::c_infinity);
    }
    x = apart(x);
    const NearestInteger<T> k = nearestInteger(x.high(), 1 / logOfTwo<T>().high);
    return scaleByPower(exponentialLessOne(plusLogsOfTwo(x, negated(k.real))) + T(1), k.value);
}

//! Returns the natural logarithm of \p x, within 8 u^2, next to one too.
template<typename T>
MDPRIM_HOST_DEVICE DoubleWord<T> log(DoubleWord<T> x)
{
    using namespace detail;
    if (strict::isZero(x.high()))
    {
        return -Format<T>::c_infinity;
    }
    if (strict::isNegative(x.high()) || !isfinite(x))
    {
        return strict::isNegative(x.high()) ? Format<T>::c_nan : x.high();
    }
    x = apart(x);
    int exponent = exponentOf(x.high());
    exponent += strict::less(scaleByPower(x.high(), -exponent), T(1.41421356)) ? 0 : 1;
    const DoubleWord<T> f = scaleByPower(x, -exponent) - T(1);

    // One word of log(1 + f) = 2 atanh(s) first. Then 1 + f = exp(guess) (1 + d), and d is tiny.
    const T twice = scalar::divide(f.high(), strict::fma(f.high(), T(0.5), T(1)));
    const T square = scalar::multiply(scalar::multiply(twice, twice), T(0.25));
    const T guess = strict::fma(scalar::multiply(twice, square),
                                evaluate<OddReciprocalSeries<1>>(square), twice);
    const DoubleWord<T> reached = exponentialLessOne(DoubleWord<T>(guess));
    const DoubleWord<T> d = (f - reached) / (reached + T(1));
    const T curvature = scalar::multiply(scalar::multiply(d.high(), d.high()), T(0.5));
    return plusLogsOfTwo(d - curvature + guess, static_cast<T>(exponent));
}

//! \cond
// The parameter pack takes the second operand of pow().
#define MDPRIM_REFUSE_WORD(name)                                                                   \
    template<typename T, typename... Others>                                                       \
    MDPRIM_HOST_DEVICE std::enable_if_t<(detail::c_isReal<Others> && ...), DoubleWord<T>> name(    \
            DoubleWord<T> x, Others...)                                                            \
    {                                                                                              \
        static_assert(sizeof(T) == 0,                                                              \
                      "A DoubleWord has no " #name "; use static_cast<double> first");             \
        return x;                                                                                  \
    }
MDPRIM_REFUSE_WORD(pow)
MDPRIM_REFUSE_WORD(sin)
MDPRIM_REFUSE_WORD(cos)
MDPRIM_REFUSE_WORD(tan)
#undef MDPRIM_REFUSE_WORD
//! \endcond

} // namespace gmx::prim

#endif
