/*! \libinternal \file
 * \brief The Complex class and its conversions; complex_arithmetic.h adds the operators.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_COMPLEX_TYPE_H
#define MDPRIM_MATH_COMPLEX_TYPE_H

#include <type_traits>

#include "gromacs/math/detail/components.h"

namespace gmx::prim
{

namespace detail
{

//! Gives the type of a part as `Type`, for any complex class, float2 and double2.
template<typename Z, typename = void>
struct PartOf
{};
template<typename Z>
struct PartOf<Z, std::void_t<decltype(std::declval<const Z&>().imag()), typename Z::value_type>>
{
    using Type = typename Z::value_type;
};
template<typename Z>
struct PartOf<Z, std::enable_if_t<std::is_floating_point_v<decltype(Z::y)>
                                  && sizeof(Z) == 2 * sizeof(Z::x)>>
{
    using Type = decltype(Z::x);
};

template<typename Z>
using Part = typename PartOf<Z>::Type;

//! How many bits a real type holds, near enough to rank the types.
template<typename T>
inline constexpr int c_precision = Format<T>::c_digits;
template<typename T>
inline constexpr int c_precision<DoubleWord<T>> = 2 * Format<T>::c_digits;

template<typename From, typename To>
inline constexpr bool c_widens = c_precision<From> <= c_precision<To>;

template<typename Z>
MDPRIM_INLINE constexpr Complex<Part<Z>> toComplex(const Z& z)
{
    if constexpr (c_isOwnComplex<Z>)
    {
        return z;
    }
    else
    {
        return readComponents<Complex<Part<Z>>>(z);
    }
}

} // namespace detail

/*! \libinternal
 * \brief A complex number for the host and for kernels, laid out and aligned as `T[2]`.
 *
 * \p T is float, double, long double (on the host) or, for accumulators, a DoubleWord. It converts
 * to and from std::complex, cuda::std::complex, thrust::complex, float2 and double2: implicitly,
 * unless that would lose precision.
 */
template<typename T>
class Complex
{
    static_assert(std::is_floating_point_v<T> || detail::c_isDoubleWord<T>,
                  "The parts of a Complex are floating-point numbers or double words");

public:
    //! The type of a part.
    using value_type = T;

    //! Is zero.
    Complex() = default;
    //! Takes the real and the imaginary part.
    MDPRIM_INLINE constexpr Complex(T re, T im = T()) : real_(re), imag_(im) {}
    //! Takes a built-in number as the real part of an accumulator.
    template<typename U,
             std::enable_if_t<std::is_arithmetic_v<U> && detail::c_isDoubleWord<T>, int> = 0>
    MDPRIM_INLINE constexpr Complex(U re) : real_(re)
    {}
    //! Converts a complex number or a pair that is no more precise.
    template<typename Z, std::enable_if_t<detail::c_widens<detail::Part<Z>, T>, int> = 0>
    MDPRIM_INLINE constexpr Complex(const Z& z) : Complex(convert(detail::toComplex(z)))
    {}
    //! Rounds a complex number or a pair that is more precise.
    template<typename Z, std::enable_if_t<!detail::c_widens<detail::Part<Z>, T>, int> = 0>
    MDPRIM_INLINE constexpr explicit Complex(const Z& z) : Complex(convert(detail::toComplex(z)))
    {}

    //! Rounds, as std::complex does on assignment.
    template<typename Z, std::enable_if_t<!detail::c_widens<detail::Part<Z>, T>, int> = 0>
    MDPRIM_INLINE constexpr Complex& operator=(const Z& z)
    {
        *this = Complex(z);
        return *this;
    }

    //! Converts to another library's complex number or pair; a double word rounds to doubles.
    template<typename Z, typename P = std::conditional_t<detail::c_isDoubleWord<T>, double, T>,
             std::enable_if_t<!detail::c_isOwnComplex<Z> && std::is_same_v<detail::Part<Z>, P>,
                              int> = 0>
    MDPRIM_INLINE operator Z() const
    {
        return detail::fromComponents<Z>(Complex<P>(*this));
    }

    //! Returns the real part.
    MDPRIM_INLINE constexpr T real() const { return real_; }
    //! Returns the imaginary part.
    MDPRIM_INLINE constexpr T imag() const { return imag_; }
    //! Sets the real part.
    MDPRIM_INLINE constexpr void real(T value) { real_ = value; }
    //! Sets the imaginary part.
    MDPRIM_INLINE constexpr void imag(T value) { imag_ = value; }

    //! Returns the real part. Only its argument finds it, since engines have a type named `real`.
    friend MDPRIM_INLINE constexpr T real(Complex z) { return z.real_; }

private:
    template<typename U>
    static MDPRIM_INLINE constexpr Complex convert(Complex<U> z)
    {
        return { detail::convertReal<T>(z.real()), detail::convertReal<T>(z.imag()) };
    }

    T real_ = T();
    T imag_ = T();
};

//! Returns the imaginary part.
template<typename T>
MDPRIM_INLINE constexpr T imag(Complex<T> z)
{
    return z.imag();
}

//! Returns the conjugate.
template<typename T>
MDPRIM_INLINE constexpr Complex<T> conj(Complex<T> z)
{
    return { z.real(), detail::negated(z.imag()) };
}

//! Returns \p z.
template<typename T>
MDPRIM_INLINE constexpr Complex<T> operator+(Complex<T> z)
{
    return z;
}

//! Returns -\p z.
template<typename T>
MDPRIM_INLINE constexpr Complex<T> operator-(Complex<T> z)
{
    return { detail::negated(z.real()), detail::negated(z.imag()) };
}

} // namespace gmx::prim

#endif
