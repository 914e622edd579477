#include "gromacs/linearalgebra/sums.h"

#include "gromacs/gpu_utils/trace_range.h"

namespace gmx::prim::detail
{
namespace
{

void sumOn([[maybe_unused]] const Stream& stream, Sum sum, const Plan& plan,
           const FactorTable* alpha, const Results& result)
{
#ifdef MDPRIM_HAVE_CUDA
    if (stream.device().isGpu())
    {
        sumOnGpu(stream, sum, plan, alpha, result);
        return;
    }
#endif
    sumOnCpu(sum, plan, alpha, result);
}

} // namespace

void sumNumbers(const Stream& stream, Sum sum, const Numbers& x, const Results& result)
{
    const TraceRange range(sum == Sum::Magnitudes
                                   ? "mdprim::asum"
                                   : (sum == Sum::Norm ? "mdprim::nrm2" : "mdprim::sumOfSquares"));
    requireReadable(stream, "x", x);
    sumOn(stream, sum, planOf(x), nullptr, result);
}

void sumNumbers(const Stream& stream, Sum sum, const Numbers& x, const Numbers& y,
                const Results& result)
{
    const TraceRange range("mdprim::dot");
    requireReadable(stream, "x", x);
    requireReadable(stream, "y", y);
    sumOn(stream, sum, planOf(x, y), nullptr, result);
}

void scaleAndSumSquares(const Stream& stream, const FactorTable& alpha, const Numbers& x,
                        const Results& result)
{
    const TraceRange range("mdprim::scalAndSumOfSquares");
    requireWritable(stream, "x", x);
    requireFactorsFor(stream, alpha, x);
    sumOn(stream, Sum::ScaledSquares, planOf(x, componentsFor(alpha)), &alpha, result);
}

} // namespace gmx::prim::detail
