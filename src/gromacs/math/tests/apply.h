/*! \internal \file
 * \brief Applies an operation, by name, to any library's complex numbers or to double words.
 */
#ifndef MDPRIM_MATH_TESTS_APPLY_H
#define MDPRIM_MATH_TESTS_APPLY_H

#include "gromacs/math/complex.h"
#include "gromacs/math/tests/functions.h"

namespace gmx::prim::test
{

using mathtest::Function;
using mathtest::Operands;
using mathtest::Result;

//! Peers have no AccurateProduct, Fma or Cis, and their Polar is not found by its arguments.
template<typename Z>
MDPRIM_INLINE Z applyToComplex(Function function, Z z, Z w)
{
    if constexpr (detail::c_isOwnComplex<Z>)
    {
        switch (function)
        {
            case Function::AccurateProduct: return accurateProduct(z, w);
            case Function::Fma: return fma(z, w, z);
            case Function::Polar: return polar(z.real(), z.imag());
            case Function::Cis: return cis(z.imag());
            default: break;
        }
    }
    switch (function)
    {
        case Function::Multiply: return z * w;
        case Function::Divide: return z / w;
        case Function::Abs: return Z(abs(z));
        case Function::Arg: return Z(arg(z));
        case Function::Norm: return Z(norm(z));
        case Function::Proj: return proj(z);
        case Function::Sqrt: return sqrt(z);
        case Function::Exp: return exp(z);
        case Function::Log: return log(z);
        case Function::Log10: return log10(z);
        case Function::Pow: return pow(z, w);
        case Function::PowInteger: return Z(pow(z, static_cast<int>(w.real())));
        case Function::Sin: return sin(z);
        case Function::Cos: return cos(z);
        case Function::Tan: return tan(z);
        case Function::Sinh: return sinh(z);
        case Function::Cosh: return cosh(z);
        case Function::Tanh: return tanh(z);
        case Function::Asin: return asin(z);
        case Function::Acos: return acos(z);
        case Function::Atan: return atan(z);
        case Function::Asinh: return asinh(z);
        case Function::Acosh: return acosh(z);
        default: return atanh(z);
    }
}

template<typename T>
MDPRIM_INLINE DoubleWord<T> applyToWords(Function function, DoubleWord<T> x, DoubleWord<T> y)
{
    T word = y.high();
    switch (function)
    {
        case Function::TwoSum: return twoSum(x.high(), word);
        case Function::TwoProduct: return twoProduct(x.high(), word);
        case Function::WordsPlusWord: return x + word;
        case Function::WordsPlusWords: return x + y;
        case Function::WordsMinusWords: return x - y;
        case Function::WordsTimesWord: return word * x;
        case Function::WordsTimesWords: return x * y;
        case Function::WordsOverWord: return x / word;
        case Function::WordOverWords: return x.high() / y;
        case Function::WordsOverWords: return x / y;
        case Function::WordsSqrt: return sqrt(abs(x));
        default: return word += x;
    }
}

template<typename T>
MDPRIM_INLINE Result<T> apply(Function function, const Operands<T>& in)
{
    if constexpr (sizeof(T) <= sizeof(double))
    {
        if (function >= Function::TwoSum)
        {
            const DoubleWord<T> x = applyToWords(function, DoubleWord<T>::fromWords(in.a, in.b),
                                                 DoubleWord<T>::fromWords(in.c, in.d));
            return { x.high(), x.low() };
        }
    }
    const Complex<T> z = applyToComplex(function, Complex<T>(in.a, in.b), Complex<T>(in.c, in.d));
    return { z.real(), z.imag() };
}

} // namespace gmx::prim::test

#endif
