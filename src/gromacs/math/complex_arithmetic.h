/*! \libinternal \file
 * \brief Complex with its operators, conj() and norm(); complex.h adds functions and streams.
 *
 * An operand is a Complex, another library's complex number, a float2 or double2, or any real
 * number. The result has the wider precision; integers take that of the other operand, and double
 * words outrank plain numbers.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_COMPLEX_ARITHMETIC_H
#define MDPRIM_MATH_COMPLEX_ARITHMETIC_H

#include <type_traits>

#include "gromacs/math/complex_type.h"
#include "gromacs/math/detail/complex_products.h"

namespace gmx::prim
{
namespace detail
{

template<typename A, bool = c_isReal<A>>
struct ScalarOf : PartOf<A>
{};
template<typename A>
struct ScalarOf<A, true>
{
    using Type = A;
};

template<typename A, typename B, bool = c_isOwnComplex<A> || c_isOwnComplex<B>, typename = void>
struct CommonPart
{};
template<typename A, typename B>
struct CommonPart<A, B, true, std::void_t<typename ScalarOf<A>::Type, typename ScalarOf<B>::Type>>
{
    using Type = decltype(typename ScalarOf<A>::Type() + typename ScalarOf<B>::Type());
};

//! What an operation on \p A and \p B gives; not a type unless one of them is a Complex.
template<typename A, typename B>
using ComplexResult = Complex<typename CommonPart<A, B>::Type>;

template<typename T, typename A>
MDPRIM_INLINE constexpr auto realOperand(const A& a)
{
    if constexpr (c_isReal<A>)
    {
        return asOperandOf<T>(a);
    }
    else
    {
        return asOperandOf<T>(toComplex(a).real());
    }
}

template<typename T, typename A>
MDPRIM_INLINE constexpr auto imagOperand(const A& a)
{
    if constexpr (c_isReal<A>)
    {
        return T();
    }
    else
    {
        return asOperandOf<T>(toComplex(a).imag());
    }
}

template<typename T, typename A>
MDPRIM_INLINE constexpr Complex<T> complexOperand(const A& a)
{
    return { T(realOperand<T>(a)), T(imagOperand<T>(a)) };
}

template<typename Z, typename T>
MDPRIM_INLINE constexpr Z& assignComplex(Z& z, Complex<T> value)
{
    if constexpr (c_isOwnComplex<Z>)
    {
        z = value;
    }
    else
    {
        writeComponents(z, Complex<Part<Z>>(value));
    }
    return z;
}

template<typename Z, typename B>
using IfAssignable = std::void_t<Part<Z>, ComplexResult<Z, B>>;

} // namespace detail

//! Adds. A real operand leaves the other's imaginary part as it is.
template<typename A, typename B>
MDPRIM_INLINE constexpr detail::ComplexResult<A, B> operator+(const A& a, const B& b)
{
    using namespace detail;
    using T = typename CommonPart<A, B>::Type;
    const T re = realOperand<T>(a) + realOperand<T>(b);
    if constexpr (c_isReal<A>)
    {
        return { re, imagOperand<T>(b) };
    }
    else if constexpr (c_isReal<B>)
    {
        return { re, imagOperand<T>(a) };
    }
    else
    {
        return { re, imagOperand<T>(a) + imagOperand<T>(b) };
    }
}

//! Subtracts.
template<typename A, typename B>
MDPRIM_INLINE constexpr detail::ComplexResult<A, B> operator-(const A& a, const B& b)
{
    using namespace detail;
    using T = typename CommonPart<A, B>::Type;
    const T re = realOperand<T>(a) - realOperand<T>(b);
    if constexpr (c_isReal<A>)
    {
        return { re, negated(imagOperand<T>(b)) };
    }
    else if constexpr (c_isReal<B>)
    {
        return { re, imagOperand<T>(a) };
    }
    else
    {
        return { re, imagOperand<T>(a) - imagOperand<T>(b) };
    }
}

//! Multiplies, within sqrt(5) u of the product's magnitude; see also accurateProduct().
template<typename A, typename B>
MDPRIM_INLINE constexpr detail::ComplexResult<A, B> operator*(const A& a, const B& b)
{
    using namespace detail;
    using T = typename CommonPart<A, B>::Type;
    if constexpr (c_isReal<A>)
    {
        return b * a;
    }
    else if constexpr (c_isReal<B>)
    {
        return { realOperand<T>(a) * realOperand<T>(b), imagOperand<T>(a) * realOperand<T>(b) };
    }
    else
    {
        return product(complexOperand<T>(a), complexOperand<T>(b));
    }
}

//! Divides, within 5 ulp in each part. Exact quotients of small integers are exact.
template<typename A, typename B>
MDPRIM_INLINE constexpr detail::ComplexResult<A, B> operator/(const A& a, const B& b)
{
    using namespace detail;
    using T = typename CommonPart<A, B>::Type;
    if constexpr (c_isReal<B>)
    {
        return { divideReal(realOperand<T>(a), realOperand<T>(b)),
                 divideReal(imagOperand<T>(a), realOperand<T>(b)) };
    }
    else
    {
        return quotient(complexOperand<T>(a), complexOperand<T>(b));
    }
}

//! Adds \p b to \p z. An accumulator folds into plain numbers with one rounding.
template<typename Z, typename B, typename = detail::IfAssignable<Z, B>>
MDPRIM_INLINE constexpr Z& operator+=(Z& z, const B& b)
{
    using namespace detail;
    if constexpr (c_isDoubleWord<Part<Z>> || !c_isDoubleWord<typename ScalarOf<B>::Type>)
    {
        return assignComplex(z, z + b);
    }
    else
    {
        using T = typename ScalarOf<B>::Type;
        const auto old = toComplex(z);
        return assignComplex(z, Complex<Part<Z>>(addInto(old.real(), realOperand<T>(b)),
                                                 c_isReal<B>
                                                         ? old.imag()
                                                         : addInto(old.imag(), imagOperand<T>(b))));
    }
}

//! Subtracts \p b from \p z.
template<typename Z, typename B, typename = detail::IfAssignable<Z, B>>
MDPRIM_INLINE constexpr Z& operator-=(Z& z, const B& b)
{
    if constexpr (detail::c_isDoubleWord<typename detail::ScalarOf<B>::Type>)
    {
        return z += -b;
    }
    else
    {
        return detail::assignComplex(z, z - b);
    }
}

//! Multiplies \p z by \p b.
template<typename Z, typename B, typename = detail::IfAssignable<Z, B>>
MDPRIM_INLINE constexpr Z& operator*=(Z& z, const B& b)
{
    return detail::assignComplex(z, z * b);
}

//! Divides \p z by \p b.
template<typename Z, typename B, typename = detail::IfAssignable<Z, B>>
MDPRIM_INLINE constexpr Z& operator/=(Z& z, const B& b)
{
    return detail::assignComplex(z, z / b);
}

//! Returns whether both parts are equal.
template<typename A, typename B, typename T = typename detail::CommonPart<A, B>::Type>
MDPRIM_INLINE constexpr bool operator==(const A& a, const B& b)
{
    return detail::realOperand<T>(a) == detail::realOperand<T>(b)
           && detail::imagOperand<T>(a) == detail::imagOperand<T>(b);
}

//! Returns whether either part differs.
template<typename A, typename B, typename = detail::ComplexResult<A, B>>
MDPRIM_INLINE constexpr bool operator!=(const A& a, const B& b)
{
    return !(a == b);
}

/*! \brief Multiplies by the textbook formula alone, for hot loops over numbers of ordinary size.
 *
 * It is plain arithmetic, which compilers fuse and vectorise. It has the bound of `*`, but an
 * infinity, or a term that leaves the range, can give a wrong infinity or a NaN.
 */
template<typename T>
MDPRIM_INLINE constexpr Complex<T> uncheckedProduct(Complex<T> z, Complex<T> w)
{
    return detail::plainProduct(z, w);
}

//! Multiplies, within 2 ulp in each part, however much its two terms cancel.
template<typename T>
MDPRIM_INLINE constexpr Complex<T> accurateProduct(Complex<T> z, Complex<T> w)
{
    return MDPRIM_LIKELY(detail::hasModerateParts(z) && detail::hasModerateParts(w))
                   ? detail::compensatedProduct(z, w)
                   : detail::multiplyAnywhere(z, w);
}

//! Returns \p z * \p w + \p c in four fused operations, within 3 u (|z w| + |c|).
template<typename T>
MDPRIM_INLINE constexpr Complex<T> fma(Complex<T> z, Complex<T> w, Complex<T> c)
{
    if (MDPRIM_LIKELY(detail::canTry(z.real(), z.imag(), w.real(), w.imag(), c.real(), c.imag())))
    {
        const Complex<T> y = detail::apart(z);
        const Complex<T> result(
                strict::fma(y.real(), w.real(),
                            strict::fma(strict::negate(y.imag()), w.imag(), c.real())),
                strict::fma(y.real(), w.imag(), strict::fma(y.imag(), w.real(), c.imag())));
        if (MDPRIM_LIKELY(detail::isSafeProduct(result)))
        {
            return result;
        }
    }
    return detail::multiplyAddAnywhere(z, w, c);
}

//! Returns the squared magnitude, within 2 ulp.
template<typename T>
MDPRIM_INLINE constexpr T norm(Complex<T> z)
{
    if constexpr (detail::c_isDoubleWord<T>)
    {
        return z.real() * z.real() + z.imag() * z.imag();
    }
    else
    {
        const T square = detail::sumOfSquares(z);
#ifndef __CUDA_ARCH__
        // The process may have flushed the smaller square.
        using Format = detail::Format<T>;
        if (!MDPRIM_LIKELY(!detail::isBelowPower<Format::c_minExponent + Format::c_digits>(square)))
        {
            constexpr T c_factor = detail::c_powerOfTwo<T, Format::c_digits>;
            return detail::scalar::multiply(detail::sumOfSquares(detail::scaleParts(z, c_factor)),
                                            1 / (c_factor * c_factor));
        }
#endif
        return square;
    }
}

} // namespace gmx::prim

#endif
