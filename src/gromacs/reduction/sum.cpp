#include "gromacs/reduction/sum.h"

#include "gromacs/gpu_utils/arrays/checks.h"
#include "gromacs/gpu_utils/detail/back_end.h"
#include "gromacs/gpu_utils/detail/trace_range.h"
#include "gromacs/reduction/exact/view_sum.h"

namespace gmx::prim::detail
{

void sumArray(const Stream& stream, SumMode mode, SumPer unit, const AnyArray& values,
              const Results& results)
{
    const TraceRange range("mdprim::sum");
    requireReadable(stream, "the values to sum", values);
    requireOutside(results, "the values to sum", values);
    const Layout& layout = *values.layout;
    const bool isPerIndex = unit == SumPer::IndexOfLastAxis;
    WalkedItems items = { values.data, values.type,
                          isPerIndex ? planWalk(layout.withoutLastAxis()) : planWalk(layout),
                          results.parts, isPerIndex ? layout.stride(layout.rank() - 1) : 1 };
    if (values.scalarsPerElement() > 1)
    {
        scaleOffsets(items.walk, values.scalarsPerElement());
    }
    if (isInteger(values.type))
    {
        onBackEnd<c_libraryHasCuda>(
                stream, [&] { sumIntegersOnCpu(items, results); },
                [&](const Stream& gpu) { sumIntegersOnGpu(gpu, items, results); });
        return;
    }
    onBackEnd<c_libraryHasCuda>(
            stream, [&] { sumOnCpu(items, results); },
            [&](const Stream& gpu) { sumOnGpu(gpu, items, mode, results); });
}

} // namespace gmx::prim::detail
