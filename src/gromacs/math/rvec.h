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

#include <cstddef>
#include <functional>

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

using rvec = real[DIM];        //!< A raw vector in the engine's precision.
using dvec = double[DIM];      //!< A raw vector of doubles.
using ivec = int[DIM];         //!< A raw vector of integers.
using matrix = real[DIM][DIM]; //!< Three raw rows.
using tensor = real[DIM][DIM]; //!< Three raw rows.

namespace gmx
{

using ::DIM;
using ::dvec;
using ::ivec;
using ::matrix;
using ::real;
using ::rvec;
using ::tensor;
using ::XX;
using ::YY;
using ::ZZ;

//! A vector of any type.
template<typename T>
using BasicVector = prim::Vec3<T>;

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

//! Views an array of vectors of any type, constant or not, as an array of raw arrays.
template<typename Vector>
MDPRIM_INLINE auto as_vec_array(Vector* vectors) -> decltype(prim::as_rvec_array(vectors))
{
    return prim::as_rvec_array(vectors);
}

//! as_vec_array() for doubles.
MDPRIM_INLINE dvec* as_dvec_array(DVec* vectors)
{
    return as_vec_array(vectors);
}

//! as_vec_array() for constant doubles.
MDPRIM_INLINE const dvec* as_dvec_array(const DVec* vectors)
{
    return as_vec_array(vectors);
}

//! as_vec_array() for integers.
MDPRIM_INLINE ivec* as_ivec_array(IVec* vectors)
{
    return as_vec_array(vectors);
}

//! as_vec_array() for constant integers.
MDPRIM_INLINE const ivec* as_ivec_array(const IVec* vectors)
{
    return as_vec_array(vectors);
}

} // namespace gmx

//! \cond
template<typename T>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): the standard allows this one.
struct std::hash<gmx::prim::Vec3<T>>
{
    std::size_t operator()(const gmx::prim::Vec3<T>& v) const
    {
        // An integer hashes to itself, so the factor keeps the cells of a grid apart.
        constexpr std::size_t c_factor = 2097169;
        const std::hash<T> ofComponent;
        return (ofComponent(v[0]) * c_factor + ofComponent(v[1])) * c_factor + ofComponent(v[2]);
    }
};
//! \endcond

#endif
