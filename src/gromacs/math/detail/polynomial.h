/*! \internal \file
 * \brief Turns a power series into a near-minimax polynomial for any format, at compile time.
 *
 * A series is a class with `coefficient<T>(k)` and `c_limit`, the end of the interval that starts
 * at zero. Callers multiply the polynomial by its argument and add it to about one.
 *
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DETAIL_POLYNOMIAL_H
#define MDPRIM_MATH_DETAIL_POLYNOMIAL_H

#include <type_traits>

#include "gromacs/math/float_format.h"

namespace gmx::prim::detail
{

inline constexpr int c_seriesTerms = 56;

template<typename T>
struct Polynomial
{
    T coefficients[c_seriesTerms];
    int terms;
};

//! A series of which only \p Digits are wanted, whatever its format.
template<typename Series, int Digits>
struct Coarse : Series
{};

template<typename T, typename Series>
inline constexpr int c_wantedDigits = Format<T>::c_digits;
template<typename T, typename Series, int Digits>
inline constexpr int c_wantedDigits<T, Coarse<Series, Digits>> = Digits;

//! Trades the highest terms for Chebyshev polynomials while that costs less than a quarter of u.
template<typename T, typename Series>
MDPRIM_HOST_DEVICE constexpr Polynomial<T> economise()
{
    using Wide = std::common_type_t<T, double>;
    Wide corrections[c_seriesTerms] = {};
    Wide allowance = c_powerOfTwo<Wide, -c_wantedDigits<T, Series> - 2> / Series::c_limit;
    int n = c_seriesTerms - 1;
    for (; n > 0; --n)
    {
        Wide term = Series::template coefficient<Wide>(n) + corrections[n];
        Wide cost = term < 0 ? -2 * term : 2 * term;
        for (int k = 0; k < n; ++k)
        {
            cost *= Series::c_limit / 4;
        }
        allowance -= cost;
        if (allowance < 0)
        {
            break;
        }
        for (int k = n; k > 0; --k)
        {
            term *= -Wide(Series::c_limit) * (k * (2 * k - 1)) / (2 * (n + k - 1) * (n - k + 1));
            corrections[k - 1] -= term;
        }
    }
    Polynomial<T> result{ {}, n + 1 };
    for (int k = 0; k <= n; ++k)
    {
        result.coefficients[k] =
                static_cast<T>(Series::template coefficient<Wide>(k) + corrections[k]);
    }
    return result;
}

template<typename T, typename Series>
inline constexpr Polynomial<T> c_polynomial = economise<T, Series>();

#ifdef __CUDACC__
template<int Terms>
struct Coefficients
{
    double values[Terms];
};

template<int Terms>
MDPRIM_HOST_DEVICE constexpr Coefficients<Terms> trimmed(const Polynomial<double>& polynomial)
{
    Coefficients<Terms> result{};
    for (int k = 0; k < Terms; ++k)
    {
        result.values[k] = polynomial.coefficients[k];
    }
    return result;
}

//! A kernel spends two instructions on each literal double, and at most one on these.
template<typename Series, int Terms = c_polynomial<double, Series>.terms>
static __constant__ Coefficients<Terms> c_deviceCoefficients =
        trimmed<Terms>(c_polynomial<double, Series>);
#endif

template<typename T, typename Series, int Term>
MDPRIM_INLINE T coefficientOf()
{
#ifdef __CUDACC__
    if constexpr (std::is_same_v<T, double>)
    {
        // Both passes of nvcc must instantiate the variable.
        static_assert(sizeof(c_deviceCoefficients<Series>) > Term * sizeof(T));
#    ifdef __CUDA_ARCH__
        return c_deviceCoefficients<Series>.values[Term];
#    endif
    }
#endif
    constexpr T c_value = c_polynomial<T, Series>.coefficients[Term];
    return c_value;
}

//! Returns the sum of \p Series at \p x.
template<typename Series, int Term = 0, typename T>
MDPRIM_INLINE T evaluate(T x)
{
    const T coefficient = coefficientOf<T, Series, Term>();
    if constexpr (Term + 1 == c_polynomial<T, Series>.terms)
    {
        return coefficient;
    }
    else
    {
        return strict::fma(evaluate<Series, Term + 1>(x), x, coefficient);
    }
}

} // namespace gmx::prim::detail

#endif
