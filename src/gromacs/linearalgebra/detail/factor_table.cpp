#include "gromacs/linearalgebra/detail/factor_table.h"

#include <algorithm>

#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/linearalgebra/detail/shape.h"

namespace gmx::prim::detail
{

Region regionOf(const FactorTable& factors)
{
    const Layout layout = Layout::strided({ factors.rows, factors.columns },
                                          { factors.rowStride, factors.columnStride });
    return regionOf(
            AnyArray{ const_cast<void*>(factors.data), &layout, factors.device, factors.type });
}

FactorTable factorRows(const AnyArray& factors)
{
    const Layout layout = Shape(factors).layout;
    if (layout.rank() > 2 || layout.packWidth() > 1)
    {
        fail("expected a factor or a row of factors for each group, but the view is ", layout);
    }
    return { factors.data,     layout.extent(0), layout.extent(1), layout.stride(0),
             layout.stride(1), factors.type,     factors.device,   factors.owner };
}

FactorTable factorRow(const AnyArray& factors)
{
    const Shape shape(factors);
    const Index count = factors.layout->size() * factors.components;
    const auto extents = shape.extents();
    const auto axis =
            static_cast<int>(std::find(extents.begin(), extents.end(), count) - extents.begin());
    if (axis == 4 || (axis == 0 && count > 1 && shape.layout.packWidth() > 1))
    {
        fail("expected a factor, or a list with one for each component, but the view is ",
             shape.layout);
    }
    const Index stride = axis == 3 ? 1 : shape.layout.stride(axis);
    return { factors.data, 1, count, 0, stride, factors.type, factors.device, factors.owner };
}

} // namespace gmx::prim::detail
