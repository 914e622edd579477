#include "gromacs/linearalgebra/plan.h"

#include <algorithm>
#include <array>

#include "gromacs/gpu_utils/message.h"
#include "gromacs/gpu_utils/stream_backend.h"

namespace gmx::prim::detail
{
namespace
{

//! The layout of an array's numbers. Vectors on a 3-D grid find no axis, and stay `width` wide.
struct Shape
{
    Layout layout;
    int width;

    explicit Shape(const Numbers& x) : layout(*x.layout), width(x.components)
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

std::ostream& operator<<(std::ostream& out, const Shape& shape)
{
    for (int axis = 0; axis < shape.layout.rank(); ++axis)
    {
        out << (axis > 0 ? " x " : "") << shape.layout.extent(axis);
    }
    return shape.width > 1 ? out << " x " << shape.width : out;
}

//! Joins the components of adjacent vectors into the runs, if those are all that there is.
void joinComponents(Plan& plan)
{
    WalkRuns& runs = plan.walk.runs;
    if (plan.walk.box.size() == 0 && runs.operands[0].increment == plan.components
        && runs.operands[1].increment == plan.components)
    {
        runs.length *= plan.components;
        runs.operands[0].increment = runs.operands[1].increment = plan.components = 1;
    }
}

} // namespace

Plan planOf(const Numbers& first, const Numbers& second, Components components)
{
    const Shape x(first);
    const Shape y(second);
    if (x.extents() != y.extents())
    {
        fail("expected views of the same shape, but one is ", x, " and the other ", y);
    }
    if (components == Components::Apart && x.width == 1 && componentsOf(first) > 1)
    {
        const int axis = x.layout.rank() - 1;
        return { { first.data, second.data },
                 { x.layout.stride(axis), y.layout.stride(axis) },
                 x.layout.extent(axis),
                 planWalk(x.layout.slice(axis, 0, 1), y.layout.slice(axis, 0, 1)),
                 first.type };
    }
    Plan plan = {
        { first.data, second.data }, { 1, 1 }, x.width, planWalk(x.layout, y.layout), first.type
    };
    if (x.width > 1)
    {
        scaleOffsets(plan.walk, x.width);
        if (components == Components::Together)
        {
            joinComponents(plan);
        }
    }
    return plan;
}

Plan indexedPlanOf(const Numbers& x)
{
    Layout indices = Layout::grid(x.layout->extent(0), x.layout->extent(1), x.layout->extent(2));
    while (indices.rank() > x.layout->rank())
    {
        indices = indices.withoutLastAxis();
    }
    return planOf(x, { nullptr, &indices, x.device, x.type, x.components });
}

Index componentsOf(const Numbers& x)
{
    const int rank = x.layout->rank();
    return x.components > 1 || rank == 1 ? x.components : x.layout->extent(rank - 1);
}

Region regionOf(const Numbers& x)
{
    Operand operand;
    operand.data = x.data;
    operand.layout = *x.layout;
    operand.type = isDouble(x.type) ? ScalarType::Double : ScalarType::Float;
    operand.parts = x.components * (isComplex(x.type) ? 2 : 1);
    return regionOf(operand);
}

Region regionOf(const FactorTable& factors)
{
    const Layout layout = Layout::strided({ factors.rows, factors.columns },
                                          { factors.rowStride, factors.columnStride });
    return regionOf({ const_cast<void*>(factors.data), &layout, factors.device, factors.type, 1 });
}

void requireReadable(const Stream& stream, const char* name, const Numbers& x)
{
    if (x.layout->size() > 0)
    {
        requireDevice(name, x.device, stream.device());
    }
}

void requireWritable(const Stream& stream, const char* name, const Numbers& x)
{
    requireReadable(stream, name, x);
    const Line line = lineOf(x);
    if (line.count > 0 ? line.increment == 0 : overlapsItself(regionOf(x)))
    {
        fail(name,
             " is written, so it needs an address for each element and no increment of 0, but it "
             "is ",
             *x.layout);
    }
}

void requireSameOrDisjoint(const Numbers& x, const Numbers& y)
{
    if (!overlap(regionOf(x), regionOf(y)))
    {
        return;
    }
    // Addresses are linear in the indices, from one pack to the next as well as within one.
    const Layout a = Shape(x).layout;
    const Layout b = Shape(y).layout;
    bool isSame = x.data == y.data;
    for (Index i = 0; i < std::min(a.extent(0), 2 * std::max(a.packWidth(), b.packWidth())); ++i)
    {
        isSame = isSame && a.offset(i) == b.offset(i);
    }
    for (const int axis : { 1, 2 })
    {
        isSame = isSame && (a.extent(axis) == 1 || a.stride(axis) == b.stride(axis));
    }
    if (!isSame)
    {
        fail("x and y must be the same view or share no memory, but x is ", *x.layout, " at ",
             x.data, " and y is ", *y.layout, " at ", y.data);
    }
}

void requireFactors(const Stream& stream, const FactorTable& factors, NumberType type, Index count,
                    const char* things)
{
    if (isComplex(factors.type) && !isComplex(type))
    {
        fail("a real array needs a real factor, but got a complex one");
    }
    if (factors.columns != 1 && factors.columns != count)
    {
        fail("expected one factor, or one for each of ", count, " ", things, ", but got ",
             factors.columns);
    }
    if (factors.device.isGpu())
    {
        requireDevice("a factor", factors.device, stream.device());
    }
}

void requireOutside(const char* what, const Region& region, const Numbers& written)
{
    if (overlap(region, regionOf(written)))
    {
        fail(what, " must not lie in the array that is written; copy it first");
    }
}

void requireFactorsFor(const Stream& stream, const FactorTable& factors, const Numbers& x)
{
    requireFactors(stream, factors, x.type, componentsOf(x), "components");
    if (factors.data != nullptr)
    {
        requireOutside("a factor", regionOf(factors), x);
    }
}

FactorTable factorRows(const Numbers& factors)
{
    const Layout layout = Shape(factors).layout;
    if (layout.rank() > 2 || layout.packWidth() > 1)
    {
        fail("expected a factor or a row of factors for each group, but the view is ", layout);
    }
    return { factors.data,     layout.extent(0), layout.extent(1), layout.stride(0),
             layout.stride(1), factors.type,     factors.device };
}

FactorTable factorRow(const Numbers& factors)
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
    return { factors.data, 1, count, 0, stride, factors.type, factors.device };
}

} // namespace gmx::prim::detail
