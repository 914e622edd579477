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

#include <cmath>

#include "gromacs/math/complex_arithmetic.h"

namespace gmx::prim
{

//! Returns cos(\p angle) + i sin(\p angle).
template<typename T, std::enable_if_t<std::is_floating_point_v<T>, int> = 0>
MDPRIM_INLINE Complex<T> cis(T angle)
{
    return { std::cos(angle), std::sin(angle) };
}

} // namespace gmx::prim

#endif
