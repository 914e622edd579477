#include "gromacs/gpu_utils/arrays/checks.h"
#include "gromacs/gpu_utils/detail/back_end.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/detail/trace_range.h"
#include "gromacs/linearalgebra/detail/checks.h"
#include "gromacs/linearalgebra/detail/updates.h"

namespace gmx::prim::detail
{

void scaleByGroup(const Stream& stream, const AnyArray& alphas, const AnyArray& groups,
                  const AnyArray& x)
{
    const TraceRange range("mdprim::scalByGroup");
    const FactorTable factors = factorRows(alphas);
    requireWritable(stream, "x", x);
    requireFactorsFor(stream, factors, x);
    if (x.layout->rank() > (x.components > 1 ? 1 : 2))
    {
        fail("scaling by group takes a list of numbers, vectors or rows, but x is ", *x.layout,
             " with ", x.components, " in each element");
    }
    const Layout numbers = x.components > 1 ? x.layout->unfolded(x.components) : *x.layout;
    if (groups.layout->extent(0) != numbers.extent(0) || groups.layout->size() != numbers.extent(0))
    {
        fail("expected a group index for each of ", numbers.extent(0), " items, but the view is ",
             *groups.layout);
    }
    if (numbers.size() == 0)
    {
        return;
    }
    requireReadable(stream, "the group indices", groups);
    requireOutside("a group index", regionOf(groups), x);
    const GroupedItems items = {
        x.data, numbers, x.type, groups.data, *groups.layout, groups.type
    };
    onBackEnd<c_libraryHasCuda>(
            stream, [&] { scaleItemsOnCpu(items, factors); },
            [&](const Stream& gpu) { scaleItemsOnGpu(gpu, items, factors); });
}

} // namespace gmx::prim::detail
