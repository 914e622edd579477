/*! \internal \file
 * \brief The updates' arithmetic on one number at a time.
 *
 * Only the library's own sources include this, and they are compiled without contraction.
 *
 * \ingroup module_linearalgebra
 */
#ifndef MDPRIM_LINEARALGEBRA_DETAIL_SCALAR_FORMULAS_H
#define MDPRIM_LINEARALGEBRA_DETAIL_SCALAR_FORMULAS_H

#include <cmath>

#include "gromacs/linearalgebra/detail/coefficient.h"
#include "gromacs/linearalgebra/detail/update_kind.h"

namespace gmx::prim::detail
{

#include "gromacs/linearalgebra/detail/update_formulas-inl.h"

template<typename Number>
struct OneNumber
{
    using Real = Number;
    using Value = Number;
    static constexpr bool c_isComplex = false;

    static MDPRIM_INLINE Value all(Real real) { return real; }
    static MDPRIM_INLINE Value multiply(Value a, Value b) { return a * b; }
    static MDPRIM_INLINE Value multiplyAdd(Value a, Value b, Value c) { return std::fma(a, b, c); }
};

template<typename Part>
struct OneNumber<ComplexPair<Part>>
{
    using Real = Part;
    using Value = ComplexPair<Part>;
    static constexpr bool c_isComplex = true;

    static MDPRIM_INLINE Value all(Real real) { return { real, real }; }
    static MDPRIM_INLINE Value parts(Real real, Real imag) { return { real, imag }; }
    static MDPRIM_INLINE Value crossed(Value a) { return { a.imag, a.real }; }
    static MDPRIM_INLINE Value multiply(Value a, Value b)
    {
        return { a.real * b.real, a.imag * b.imag };
    }
    static MDPRIM_INLINE Value multiplyAdd(Value a, Value b, Value c)
    {
        return { std::fma(a.real, b.real, c.real), std::fma(a.imag, b.imag, c.imag) };
    }
};

template<typename Number>
using ScalarFormulas = UpdateFormulas<OneNumber<Number>>;

} // namespace gmx::prim::detail

#endif
