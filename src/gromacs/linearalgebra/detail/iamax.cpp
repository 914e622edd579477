#include "gromacs/linearalgebra/detail/iamax.h"

#include "gromacs/gpu_utils/detail/back_end.h"
#include "gromacs/gpu_utils/detail/trace_range.h"
#include "gromacs/linearalgebra/cpu/lines.h"
#include "gromacs/linearalgebra/detail/checks.h"
#include "gromacs/linearalgebra/detail/entry_points.h"

namespace gmx::prim::detail
{

Index iamaxOf(const Stream& stream, const AnyArray& x)
{
    if (const Line line = lineOf(x); isShortHostLine(stream, x, line))
    {
        const TraceRange range("mdprim::iamax");
        requireHostAddress("x", x.data);
        return iamaxOnCpu(x.type, line);
    }
    return hostResult<Index>([&](const View<Index>& result) { iamaxOf(stream, x, result); });
}

void iamaxOf(const Stream& stream, const AnyArray& x, const View<Index>& result)
{
    const TraceRange range("mdprim::iamax");
    requireReadable(stream, "x", x);
    const Results place = elementResultsOf(stream, result, 1);
    requireOutside(place, "x", x);
    const BlasPlan plan = indexedPlanOf(x);
    onBackEnd<c_libraryHasCuda>(
            stream, [&] { place.at<Index>(0) = iamaxOnCpu(plan); },
            [&](const Stream& gpu) { iamaxOnGpu(gpu, plan, place); });
}

} // namespace gmx::prim::detail
