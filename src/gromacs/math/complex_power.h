/*! \libinternal \file
 * \brief Powers of a Complex.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_COMPLEX_POWER_H
#define MDPRIM_MATH_COMPLEX_POWER_H

#include "gromacs/math/complex_exponential.h"
#include "gromacs/math/complex_polar.h"
#include "gromacs/math/detail/complex_integer_power.h"
#include "gromacs/math/detail/complex_wide_log.h"

namespace gmx::prim
{
namespace detail
{

//! Returns \p a * \p b + \p c * \p d. Where that cancels, the low word is not small beside the
//! high.
template<typename T>
MDPRIM_INLINE DoubleWord<T> looseSumOfProducts(DoubleWord<T> a, T b, DoubleWord<T> c, T d)
{
    const DoubleWord<T> first = twoProduct(a.high(), b);
    const DoubleWord<T> second = twoProduct(c.high(), d);
    const DoubleWord<T> sum = twoSumOfSettled(first.high(), second.high());
    const T rest = scalar::add(strict::fma(a.low(), b, first.low()),
                               strict::fma(c.low(), d, second.low()));
    return DoubleWord<T>::fromWords(sum.high(), scalar::add(sum.low(), rest));
}

//! Whether expOfModerate() takes a number with these high words.
template<typename T>
MDPRIM_INLINE bool isModerateExponent(Complex<T> high)
{
    return allOf(isBelowPower<c_expLimit<T>>(high.real()),
                 isBelowPower<Format<T>::c_digits / 2 - 3>(high.imag()));
}

//! Returns exp(\p high + \p low), where the square of the low part is negligible.
template<typename T>
MDPRIM_INLINE Complex<T> expOfModerate(Complex<T> high, Complex<T> low)
{
    using strict::fma;
    const Complex<T> w = exp(high);
    return { fma(w.real(), low.real(), fma(strict::negate(w.imag()), low.imag(), w.real())),
             fma(w.imag(), low.real(), fma(w.real(), low.imag(), w.imag())) };
}

//! Takes a finite \p w, and a finite \p z that is not zero.
template<typename T>
MDPRIM_OUT_OF_LINE Complex<T> widePower(Complex<T> z, Complex<T> w)
{
    const Complex<DoubleWord<T>> l = wideLog<Exponents::Any>(
            isSafeSquare(triedSquare(z)) ? ScaledComplex<T>{ z, 0 } : scaledComplex(z));
    const DoubleWord<T> size = twoSumOfSettled(l.real().high(), l.real().low());
    const DoubleWord<T> angle = twoSumOfSettled(l.imag().high(), l.imag().low());
    // A huge exponent is scaled down for the products, and those that stay huge are left so: the
    // power is then zero or infinite all the same, or its phase has no digits.
    constexpr int c_huge = Format<T>::c_maxExponent - 17;
    const int shift = arePartsBelowPower<c_huge>(w) ? 0 : 16;
    const auto restored = [shift](DoubleWord<T> x)
    { return scaleByPower(x, isBelowPower<c_huge>(x.high()) ? shift : 0); };
    w = scaleRarely(w, -shift);
    const DoubleWord<T> re = restored(size * w.real() - angle * w.imag());
    const DoubleWord<T> im = restored(size * w.imag() + angle * w.real());
    const Complex<T> high(re.high(), im.high());
    if (isModerateExponent(high))
    {
        return expOfModerate(high, Complex<T>(re.low(), im.low()));
    }
    const Complex<T> turn = compensatedProduct(cis(im.high()), cis(im.low()));
    const T growth = isBelowPower<-1>(re.low()) ? re.low() : T(0);
    return { timesExp(strict::fma(turn.real(), growth, turn.real()), re.high(), 0),
             timesExp(strict::fma(turn.imag(), growth, turn.imag()), re.high(), 0) };
}

template<typename T>
MDPRIM_OUT_OF_LINE Complex<T> unusualPower(Complex<T> z, Complex<T> w)
{
    if (isFinite(z) && isFinite(w) && !isZero(z))
    {
        if constexpr (std::is_same_v<T, float>)
        {
            return Complex<T>(exp(textbookProduct(log(Complex<double>(z)), Complex<double>(w))));
        }
        else
        {
            return widePower(z, w);
        }
    }
    if (isZero(z) && strict::less(T(0), w.real()))
    {
        return {};
    }
    const Complex<T> logarithm = logAnywhere(z);
    return expAnywhere(strict::isZero(w.imag()) ? scaleParts(logarithm, w.real())
                                                : multiplyAnywhere(logarithm, w));
}

//! Returns \p w log(\p z) in two words, where z has a safe square and w is small.
template<typename T>
MDPRIM_INLINE Complex<DoubleWord<T>> logOfPower(Complex<T> z, Complex<T> w)
{
    if constexpr (std::is_same_v<T, float>)
    {
        const Complex<double> product =
                textbookProduct(logForFloats(Complex<double>(z)), Complex<double>(w));
        // DoubleSingle's constructor would branch on overflow and ties, which do no harm here.
        const auto split = [](double x)
        {
            const auto high = strict::convert<float>(x);
            return DoubleSingle::fromWords(high, strict::convert<float>(scalar::subtract(
                                                         x, strict::convert<double>(high))));
        };
        return { split(product.real()), split(product.imag()) };
    }
    else
    {
        const Complex<DoubleWord<T>> l = wideLog<Exponents::Small>(ScaledComplex<T>{ z, 0 });
        return { looseSumOfProducts(l.real(), w.real(), l.imag(), strict::negate(w.imag())),
                 looseSumOfProducts(l.real(), w.imag(), l.imag(), w.real()) };
    }
}

template<typename T>
MDPRIM_INLINE Complex<T> generalPower(Complex<T> z, Complex<T> w)
{
    if (strict::isZero(w.imag()) && isBelowPower<30>(w.real()))
    {
        const T size = strict::abs(w.real());
        const auto count = static_cast<unsigned>(size);
        if (strict::equal(static_cast<T>(count), size))
        {
            return integerPowerAnywhere(z, count, strict::isNegative(w.real()));
        }
        if (strict::equal(w.real(), T(0.5)))
        {
            return sqrtAnywhere(z);
        }
    }
    const T size = roughSize(w.real(), w.imag());
    if (MDPRIM_LIKELY(allOf(isSafeSquare(triedSquare(z)), isBelowPower<c_smallExponentBits>(size))))
    {
        const Complex<DoubleWord<T>> l = logOfPower(z, w);
        if (MDPRIM_LIKELY(isModerateExponent(highsOf(l))))
        {
            return expOfModerate(highsOf(l), Complex<T>(l.real().low(), l.imag().low()));
        }
    }
    return unusualPower(z, w);
}

} // namespace detail

/*! \brief Returns \p base to the power \p exponent; either may be real, and 0^0 is 1.
 *
 * Whole exponents multiply, so a result that is exact comes out exact. The error is within 5 ulp
 * of the larger part while |exponent| and |exponent * log(base)| are below 2^20.
 */
template<typename A, typename B>
MDPRIM_INLINE detail::ComplexResult<A, B> pow(const A& base, const B& exponent)
{
    using T = typename detail::CommonPart<A, B>::Type;
    const Complex<T> z = detail::complexOperand<T>(base);
    if constexpr (detail::c_isDoubleWord<T>)
    {
        static_assert(
                sizeof(T) == 0,
                "A Complex of double words is an accumulator; convert it to Complex<double> first");
        return z;
    }
    else if constexpr (std::is_integral_v<B>)
    {
        static_assert(sizeof(B) <= 8, "A whole exponent has at most 64 bits");
        using Count = std::conditional_t<sizeof(B) <= 4, std::uint32_t, std::uint64_t>;
        const auto count = static_cast<Count>(exponent);
        const bool inverts = exponent != 0 && !(exponent > 0);
        return detail::integerPower(z, inverts ? 0 - count : count, inverts);
    }
    else
    {
        return detail::generalPower(z, detail::complexOperand<T>(exponent));
    }
}

} // namespace gmx::prim

#endif
