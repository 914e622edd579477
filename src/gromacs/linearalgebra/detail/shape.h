/*! \internal \file
 * \brief The extents by which BLAS compares arrays and matches factors to them.
 *
 * \ingroup module_linearalgebra
 */
#ifndef MDPRIM_LINEARALGEBRA_DETAIL_SHAPE_H
#define MDPRIM_LINEARALGEBRA_DETAIL_SHAPE_H

#include <array>
#include <ostream>

#include "gromacs/gpu_utils/arrays/any_array.h"

namespace gmx::prim::detail
{

//! The layout of an array's numbers. Vectors on a 3-D grid find no axis, and stay `width` wide.
struct Shape
{
    Layout layout;
    int width;

    explicit Shape(const AnyArray& x) : layout(*x.layout), width(x.components)
    {
        if (width > 1 && layout.rank() < Layout::c_maxRank)
        {
            layout = layout.unfolded(width);
            width = 1;
        }
    }

    std::array<Index, 4> extents() const
    {
        return { layout.extent(0), layout.extent(1), layout.extent(2), width };
    }
};

inline std::ostream& operator<<(std::ostream& out, const Shape& shape)
{
    for (int axis = 0; axis < shape.layout.rank(); ++axis)
    {
        out << (axis > 0 ? " x " : "") << shape.layout.extent(axis);
    }
    return shape.width > 1 ? out << " x " << shape.width : out;
}

//! Returns the components of \p x: those of its vectors, or its last axis if it has several.
inline Index componentsOf(const AnyArray& x)
{
    const int rank = x.layout->rank();
    return x.components > 1 || rank == 1 ? x.components : x.layout->extent(rank - 1);
}

} // namespace gmx::prim::detail

#endif
