#include "gromacs/reduction/sum.h"

#include "gromacs/gpu_utils/stream_backend.h"
#include "gromacs/gpu_utils/trace_range.h"
#include "gromacs/reduction/view_sum.h"

namespace gmx::prim::detail
{

template<typename Scalar>
void sumView(const Stream& stream, SumMode mode, const Summands<Scalar>& summands,
             const Results& results)
{
    const TraceRange range("mdprim::sum");
    if (summands.items.size() > 0 && summands.components > 0)
    {
        requireDevice("the values to sum", summands.device, stream.device());
    }
    WalkedItems<Scalar> items = { summands.data, planWalk(summands.items), summands.components,
                                  summands.componentStride };
    if (summands.scalarsPerStep > 1)
    {
        scaleOffsets(items.walk, summands.scalarsPerStep);
    }
#ifdef MDPRIM_HAVE_CUDA
    if (stream.device().isGpu())
    {
        sumOnGpu(stream, items, mode, results);
        return;
    }
#endif
    sumOnCpu(items, mode, results);
}

template void sumView(const Stream&, SumMode, const Summands<float>&, const Results&);
template void sumView(const Stream&, SumMode, const Summands<double>&, const Results&);

} // namespace gmx::prim::detail
