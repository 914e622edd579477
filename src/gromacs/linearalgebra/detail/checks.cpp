#include "gromacs/linearalgebra/detail/checks.h"

#include <algorithm>

#include "gromacs/gpu_utils/arrays/overlap.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/linearalgebra/detail/shape.h"

namespace gmx::prim::detail
{

void requireSameOrDisjoint(const AnyArray& x, const AnyArray& y)
{
    if (!overlap(regionOf(x), regionOf(y)))
    {
        return;
    }
    // Addresses are linear in the indices, from one pack to the next as well as within one.
    const Layout a = Shape(x).layout;
    const Layout b = Shape(y).layout;
    bool isSame = x.data == y.data && x.type == y.type;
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

void requireFactors(const Stream& stream, const FactorTable& factors, ScalarType type, Index count,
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
    if (factors.data != nullptr && factors.rows * factors.columns > 0)
    {
        beginUse(stream, "a factor", factors.data, factors.device, factors.owner, Access::Read);
    }
}

void requireFactorsFor(const Stream& stream, const FactorTable& factors, const AnyArray& x)
{
    requireFactors(stream, factors, x.type, componentsOf(x), "components");
    if (factors.data != nullptr)
    {
        requireOutside("a factor", regionOf(factors), x);
    }
}

} // namespace gmx::prim::detail
