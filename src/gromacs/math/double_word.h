/*! \libinternal \file
 * \brief DoubleWord with its arithmetic, limits and stream output.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DOUBLE_WORD_H
#define MDPRIM_MATH_DOUBLE_WORD_H

#include "gromacs/math/double_word_arithmetic.h"

#endif
