/*! \libinternal \file
 * \brief GROMACS's names for vectors, for source trees that lack them.
 *
 * Do not include this beside GROMACS's own vectypes.h, or beside a header that defines `XX`, `YY`,
 * `ZZ` or `DIM` as macros. No other header of the library includes it.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_RVEC_H
#define MDPRIM_MATH_RVEC_H

#include "gromacs/math/vec3.h"

//! The engine's precision: double where GMX_DOUBLE is set, otherwise float.
#if defined(GMX_DOUBLE) && GMX_DOUBLE
using real = double;
#else
using real = float;
#endif

inline constexpr int XX = 0;  //!< The index of x.
inline constexpr int YY = 1;  //!< The index of y.
inline constexpr int ZZ = 2;  //!< The index of z.
inline constexpr int DIM = 3; //!< The number of components.

namespace gmx
{

using ::DIM;
using ::real;
using ::XX;
using ::YY;
using ::ZZ;

using RVec = prim::Vec3<real>;   //!< A vector in the engine's precision.
using DVec = prim::Vec3<double>; //!< A vector of doubles.
using IVec = prim::Vec3<int>;    //!< A vector of integers.

using prim::as_rvec_array;
using prim::cross;
using prim::dot;
using prim::elementWiseMax;
using prim::elementWiseMin;
using prim::norm;
using prim::norm2;
using prim::scaleByVector;
using prim::unitVector;

} // namespace gmx

#endif
