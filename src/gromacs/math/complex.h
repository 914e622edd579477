/*! \libinternal \file
 * \brief Complex with all of std::complex's interface.
 *
 * complex_arithmetic.h compiles faster where the operators are enough.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_COMPLEX_H
#define MDPRIM_MATH_COMPLEX_H

#include <istream>
#include <sstream>

#include "gromacs/math/complex_arithmetic.h"
#include "gromacs/math/complex_exponential.h"
#include "gromacs/math/complex_inverse.h"
#include "gromacs/math/complex_polar.h"
#include "gromacs/math/complex_power.h"
#include "gromacs/math/double_word_output.h"

namespace gmx::prim
{

//! Writes `(real,imag)`, padded as a whole to the stream's width.
template<typename Char, typename Traits, typename T>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& stream,
                                             const Complex<T>& z)
{
    std::basic_ostringstream<Char, Traits> text;
    text.copyfmt(stream);
    text.width(0);
    text << '(' << z.real() << ',' << z.imag() << ')';
    return stream << text.str();
}

//! Reads `real`, `(real)` or `(real,imag)`. Anything else fails the stream and leaves \p z alone.
template<typename Char, typename Traits, typename T>
std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& stream,
                                             Complex<T>& z)
{
    const auto takes = [&stream](char expected)
    {
        Char found{};
        if (stream >> found && !Traits::eq(found, stream.widen(expected)))
        {
            stream.putback(found);
            return false;
        }
        return !stream.fail();
    };
    T re{};
    T im{};
    const bool isBracketed = takes('(');
    stream >> re;
    if (isBracketed && takes(','))
    {
        stream >> im;
    }
    if (isBracketed && !takes(')'))
    {
        stream.setstate(std::ios_base::failbit);
    }
    if (stream)
    {
        z = { re, im };
    }
    return stream;
}

//! \cond
#define MDPRIM_REFUSE_WORDS(name)                                                                  \
    template<typename T>                                                                           \
    MDPRIM_HOST_DEVICE Complex<DoubleWord<T>> name(Complex<DoubleWord<T>> z)                       \
    {                                                                                              \
        static_assert(sizeof(T) == 0, "A Complex of double words is an accumulator; convert it "   \
                                      "to Complex<double> first");                                 \
        return z;                                                                                  \
    }
// clang-format off
MDPRIM_REFUSE_WORDS(sqrt) MDPRIM_REFUSE_WORDS(exp) MDPRIM_REFUSE_WORDS(log) MDPRIM_REFUSE_WORDS(log10)
MDPRIM_REFUSE_WORDS(sin) MDPRIM_REFUSE_WORDS(cos) MDPRIM_REFUSE_WORDS(tan)
MDPRIM_REFUSE_WORDS(sinh) MDPRIM_REFUSE_WORDS(cosh) MDPRIM_REFUSE_WORDS(tanh)
MDPRIM_REFUSE_WORDS(asin) MDPRIM_REFUSE_WORDS(acos) MDPRIM_REFUSE_WORDS(atan)
MDPRIM_REFUSE_WORDS(asinh) MDPRIM_REFUSE_WORDS(acosh) MDPRIM_REFUSE_WORDS(atanh)
MDPRIM_REFUSE_WORDS(arg) MDPRIM_REFUSE_WORDS(proj)
// clang-format on
#undef MDPRIM_REFUSE_WORDS
//! \endcond

#ifdef _OPENMP
// clang-format off
#    pragma omp declare reduction(+ : Complex<float>, Complex<double>, Complex<DoubleSingle>, Complex<DoubleDouble> : omp_out += omp_in)
#    pragma omp declare reduction(* : Complex<float>, Complex<double>, Complex<DoubleSingle>, Complex<DoubleDouble> : omp_out *= omp_in) initializer(omp_priv = 1)
#    ifndef __CUDACC__
#        pragma omp declare reduction(+ : Complex<long double> : omp_out += omp_in)
#        pragma omp declare reduction(* : Complex<long double> : omp_out *= omp_in) initializer(omp_priv = 1)
#    endif
// clang-format on
#endif

} // namespace gmx::prim

#endif
