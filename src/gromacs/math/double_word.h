/*! \libinternal \file
 * \brief DoubleWord with its arithmetic, exp(), log() and stream output.
 *
 * double_word_arithmetic.h compiles faster where the arithmetic is enough.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DOUBLE_WORD_H
#define MDPRIM_MATH_DOUBLE_WORD_H

#include <limits>
#include <ostream>

#include "gromacs/math/double_word_arithmetic.h"
#include "gromacs/math/double_word_exponential.h"
#include "gromacs/math/double_word_output.h"

namespace gmx::prim
{

#ifdef _OPENMP
// clang-format off
#    pragma omp declare reduction(+ : DoubleSingle, DoubleDouble : omp_out += omp_in)
// clang-format on
#endif

} // namespace gmx::prim

#endif
