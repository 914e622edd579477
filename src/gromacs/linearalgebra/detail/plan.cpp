#include "gromacs/linearalgebra/detail/plan.h"

#include <algorithm>
#include <array>

#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/linearalgebra/detail/shape.h"

namespace gmx::prim::detail
{
namespace
{

//! Joins the components of adjacent vectors into the runs, if those are all that there is.
void joinComponents(BlasPlan& plan)
{
    WalkRuns& runs = plan.walk.runs;
    if (plan.walk.box.size() == 0 && runs.run.increment[0] == plan.components
        && runs.run.increment[1] == plan.components)
    {
        runs.run.length *= plan.components;
        runs.run.increment[0] = runs.run.increment[1] = plan.components = 1;
    }
}

} // namespace

BlasPlan planOf(const AnyArray& first, const AnyArray& second, Components components)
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
    BlasPlan plan = {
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

BlasPlan indexedPlanOf(const AnyArray& x)
{
    const Layout indices = x.layout->dense();
    return planOf(x, { nullptr, &indices, x.device, x.type, true, x.components });
}

} // namespace gmx::prim::detail
