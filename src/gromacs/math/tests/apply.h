/*! \internal \file
 * \brief Applies an operation, by name, to any library's complex numbers or to double words.
 */
#ifndef MDPRIM_MATH_TESTS_APPLY_H
#define MDPRIM_MATH_TESTS_APPLY_H

#include "gromacs/math/complex.h"
#include "gromacs/math/double_word.h"
#include "gromacs/math/matrix3.h"
#include "gromacs/math/periodic_box.h"
#include "gromacs/math/strict_vec3.h"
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
    using Integer = std::make_signed_t<detail::Bits<T>>;
    using Vector = Vec3<DoubleWord<T>>;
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
        case Function::WordsPlusInteger: return static_cast<Integer>(y) + x;
        case Function::WordsTimesInteger: return x * static_cast<Integer>(y);
        case Function::WordsOverInteger: return x / static_cast<Integer>(y);
        case Function::WordsFloor: return floor(x);
        case Function::WordsExp: return exp(x);
        case Function::WordsLog: return log(x);
        case Function::VectorPlusWords: return (Vector(1, 2, x) + Vector(3, 4, y))[2];
        case Function::VectorMinusWord: return (Vector(1, x, 2) -= Vec3<T>(3, word, 4))[1];
        case Function::Drift: return (Vector(x, 1, 2) += word * Vec3<T>(word, 0, 0))[0];
        default: return word += x;
    }
}

//! The edge of the box in Function::PeriodicDifference, which no word holds.
template<typename T>
MDPRIM_INLINE constexpr DoubleWord<T> testedEdge()
{
    constexpr DoubleWord<T> c_edge = DoubleWord<T>(T(10)) / T(3);
    return c_edge;
}

template<typename T>
MDPRIM_INLINE Result<T> applyToVectors(Function function, const Operands<T>& in)
{
    const Vec3<T> u(in.a, in.b, in.c);
    const Vec3<T> v(in.d, in.c, in.a);
    const auto twoOf = [](const Vec3<T>& w) { return Result<T>{ w[0], w[2] }; };
    switch (function)
    {
        // The plain products and the plain sum must not fuse with their strict neighbours.
        case Function::SumOfProducts:
            return { twoSum(in.a * in.b, in.c).low(), strict::subtract(in.a * in.c, in.b * in.d) };
        case Function::Kick:
            return { strict::add(u, strict::multiply(in.d, v))[1],
                     strict::multiply(in.a, in.b) + in.c };
        case Function::Dot: return { strict::dot(u, v), strict::norm2(u) };
        case Function::Cross: return twoOf(strict::cross(u, v));
        case Function::UnitVector: return { unitVector(u)[1], norm(u) };
        case Function::MatrixProduct: return twoOf(Matrix3<T>(u, u, v) * v);
        default:
        {
            constexpr PeriodicBox<T> c_box(
                    Vec3<DoubleWord<T>>(testedEdge<T>(), 0, testedEdge<T>()));
            const auto x = DoubleWord<T>::fromWords(in.a, in.b);
            const auto y = DoubleWord<T>::fromWords(in.c, in.d);
            return twoOf(c_box.difference({ x, x, y }, { y, y, x }));
        }
    }
}

//! Applies a function from Function::TwoSum on.
template<typename T>
MDPRIM_INLINE Result<T> applyStrictly(Function function, const Operands<T>& in)
{
    if (function >= Function::SumOfProducts)
    {
        return applyToVectors(function, in);
    }
    const DoubleWord<T> x = applyToWords(function, DoubleWord<T>::fromWords(in.a, in.b),
                                         DoubleWord<T>::fromWords(in.c, in.d));
    return { x.high(), x.low() };
}

template<typename T>
MDPRIM_INLINE Result<T> applyToOwnComplex(Function function, const Operands<T>& in)
{
    const Complex<T> z = applyToComplex(function, Complex<T>(in.a, in.b), Complex<T>(in.c, in.d));
    return { z.real(), z.imag() };
}

template<typename T>
MDPRIM_INLINE Result<T> apply(Function function, const Operands<T>& in)
{
    if constexpr (sizeof(T) <= sizeof(double))
    {
        if (function >= Function::TwoSum)
        {
            return applyStrictly(function, in);
        }
    }
    return applyToOwnComplex(function, in);
}

} // namespace gmx::prim::test

#endif
