/*! \libinternal \file
 * \brief Vec3 arithmetic with the same bits on every device and under any flags.
 *
 * Each product and each sum is rounded, and sums run from x to z. A Vec3's own division, norm()
 * and unitVector(), and all arithmetic on double words, are strict already.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_STRICT_VEC3_H
#define MDPRIM_MATH_STRICT_VEC3_H

#include <type_traits>

#include "gromacs/math/vec3.h"

namespace gmx::prim::strict
{

//! Returns \p a + \p b.
template<typename T>
MDPRIM_INLINE constexpr Vec3<T> add(Vec3<T> a, Vec3<T> b)
{
    return { add(a[0], b[0]), add(a[1], b[1]), add(a[2], b[2]) };
}

//! Returns \p a - \p b.
template<typename T>
MDPRIM_INLINE constexpr Vec3<T> subtract(Vec3<T> a, Vec3<T> b)
{
    return { subtract(a[0], b[0]), subtract(a[1], b[1]), subtract(a[2], b[2]) };
}

//! Returns -\p v.
template<typename T>
MDPRIM_INLINE constexpr Vec3<T> negate(Vec3<T> v)
{
    return { negate(v[0]), negate(v[1]), negate(v[2]) };
}

//! Returns \p factor * \p v.
template<typename T>
MDPRIM_INLINE constexpr Vec3<T> multiply(typename Vec3<T>::value_type factor, Vec3<T> v)
{
    return { multiply(factor, v[0]), multiply(factor, v[1]), multiply(factor, v[2]) };
}

//! Returns \p v * \p factor.
template<typename T>
MDPRIM_INLINE constexpr Vec3<T> multiply(Vec3<T> v, typename Vec3<T>::value_type factor)
{
    return multiply(factor, v);
}

//! Returns \p factor * \p v + \p c, with each component rounded once.
template<typename T>
MDPRIM_INLINE constexpr Vec3<T> fma(typename Vec3<T>::value_type factor, Vec3<T> v, Vec3<T> c)
{
    return { fma(factor, v[0], c[0]), fma(factor, v[1], c[1]), fma(factor, v[2], c[2]) };
}

//! Returns the scalar product.
template<typename T>
MDPRIM_INLINE constexpr T dot(const Vec3<T>& a, const Vec3<T>& b)
{
    return detail::strictTotal(multiply(a[0], b[0]), multiply(a[1], b[1]), multiply(a[2], b[2]));
}

//! Returns the squared length.
template<typename T>
MDPRIM_INLINE constexpr T norm2(const Vec3<T>& v)
{
    return strict::dot(v, v);
}

//! Returns the vector product, which swapping \p a and \p b negates exactly.
template<typename T>
MDPRIM_INLINE constexpr Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b)
{
    return { detail::subtractSettled(multiply(a[1], b[2]), multiply(a[2], b[1])),
             detail::subtractSettled(multiply(a[2], b[0]), multiply(a[0], b[2])),
             detail::subtractSettled(multiply(a[0], b[1]), multiply(a[1], b[0])) };
}

} // namespace gmx::prim::strict

#endif
