/*! \libinternal \file
 * \brief A 3 x 3 matrix that applies to vectors, for the host and for kernels.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_MATRIX3_H
#define MDPRIM_MATH_MATRIX3_H

#include <cstddef>
#include <ostream>

#include "gromacs/math/vec3.h"

namespace gmx::prim
{

/*! \libinternal
 * \brief Three rows of three numbers, laid out as `T[3][3]`.
 *
 * \p T is any component of a Vec3. Products have the same bits on every device and under any flags.
 */
template<typename T>
class Matrix3
{
public:
    //! Is zero.
    Matrix3() = default;
    //! Takes the rows.
    MDPRIM_INLINE constexpr Matrix3(const Vec3<T>& x, const Vec3<T>& y, const Vec3<T>& z) :
        rows_{ x, y, z }
    {}
    //! Reads an engine's raw matrix, which may have decayed to a pointer.
    MDPRIM_INLINE constexpr explicit Matrix3(const T (*raw)[3]) : rows_{ raw[0], raw[1], raw[2] } {}

    //! Returns the matrix that scales each component by that of \p factors.
    static MDPRIM_INLINE constexpr Matrix3 diagonal(const Vec3<T>& factors)
    {
        return { { factors[0], 0, 0 }, { 0, factors[1], 0 }, { 0, 0, factors[2] } };
    }

    //! Returns row 0, 1 or 2.
    MDPRIM_INLINE constexpr Vec3<T>& operator[](std::size_t row) { return rows_[row]; }
    //! Returns row 0, 1 or 2.
    MDPRIM_INLINE constexpr const Vec3<T>& operator[](std::size_t row) const { return rows_[row]; }

private:
    Vec3<T> rows_[3] = {};
};

//! Returns the matrix whose rows are the columns of \p m.
template<typename T>
MDPRIM_INLINE constexpr Matrix3<T> transpose(const Matrix3<T>& m)
{
    return { { m[0][0], m[1][0], m[2][0] },
             { m[0][1], m[1][1], m[2][1] },
             { m[0][2], m[1][2], m[2][2] } };
}

namespace detail
{

template<typename R, typename T, typename U>
MDPRIM_INLINE constexpr R rowTimes(const Vec3<T>& row, const Vec3<U>& v)
{
    return strictTotal(strictProduct(asOperandOf<R>(row[0]), asOperandOf<R>(v[0])),
                       strictProduct(asOperandOf<R>(row[1]), asOperandOf<R>(v[1])),
                       strictProduct(asOperandOf<R>(row[2]), asOperandOf<R>(v[2])));
}

} // namespace detail

//! Applies \p m to the column \p v, in the wider of their types.
template<typename T, typename U, typename R = detail::RealSum<T, U>>
MDPRIM_INLINE constexpr Vec3<R> operator*(const Matrix3<T>& m, const Vec3<U>& v)
{
    return { detail::rowTimes<R>(m[0], v), detail::rowTimes<R>(m[1], v),
             detail::rowTimes<R>(m[2], v) };
}

//! Applies \p m to the row \p v: fractional coordinates times a box whose rows are its edges.
template<typename T, typename U>
MDPRIM_INLINE constexpr auto operator*(const Vec3<U>& v, const Matrix3<T>& m)
{
    return transpose(m) * v;
}

//! Returns the matrix that applies \p b and then \p a to a column.
template<typename T, typename U>
MDPRIM_INLINE constexpr Matrix3<detail::RealSum<T, U>> operator*(const Matrix3<T>& a,
                                                                 const Matrix3<U>& b)
{
    return { a[0] * b, a[1] * b, a[2] * b };
}

//! Returns whether all elements are equal.
template<typename T, typename U>
MDPRIM_INLINE constexpr bool operator==(const Matrix3<T>& a, const Matrix3<U>& b)
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

//! Returns whether any element differs.
template<typename T, typename U>
MDPRIM_INLINE constexpr bool operator!=(const Matrix3<T>& a, const Matrix3<U>& b)
{
    return !(a == b);
}

//! Writes the rows as a vector of vectors.
template<typename Char, typename Traits, typename T>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& stream,
                                             const Matrix3<T>& m)
{
    return stream << Vec3<Vec3<T>>(m[0], m[1], m[2]);
}

} // namespace gmx::prim

#endif
