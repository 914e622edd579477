#include "gromacs/linearalgebra/largest.h"

#include "gromacs/gpu_utils/trace_range.h"
#include "gromacs/linearalgebra/cpu/lines.h"
#include "gromacs/linearalgebra/entry_points.h"

namespace gmx::prim::detail
{

Index findLargest(const Stream& stream, const Numbers& x)
{
    if (const Line line = lineOf(x); isShortHostLine(stream, x, line))
    {
        const TraceRange range("mdprim::iamax");
        return largestOnCpu(x.type, line);
    }
    return returned<Index>([&](const View<Index>& result) { findLargest(stream, x, result); });
}

void findLargest(const Stream& stream, const Numbers& x, const View<Index>& result)
{
    const TraceRange range("mdprim::iamax");
    requireReadable(stream, "x", x);
    const Results place = arrangeResults(stream, result, 1, 1, 1, ResultForm::Other);
    const Plan plan = indexedPlanOf(x);
#ifdef MDPRIM_HAVE_CUDA
    if (stream.device().isGpu())
    {
        largestOnGpu(stream, plan, place);
        return;
    }
#endif
    place.at<Index>(0) = largestOnCpu(plan);
}

} // namespace gmx::prim::detail
