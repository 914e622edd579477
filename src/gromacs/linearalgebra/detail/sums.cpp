#include "gromacs/linearalgebra/detail/sums.h"

#include "gromacs/gpu_utils/detail/back_end.h"
#include "gromacs/gpu_utils/detail/trace_range.h"
#include "gromacs/linearalgebra/detail/checks.h"

namespace gmx::prim::detail
{
namespace
{

void sumOn(const Stream& stream, BlasSum sum, const BlasPlan& plan, const FactorTable* alpha,
           const Results& result)
{
    onBackEnd<c_libraryHasCuda>(
            stream, [&] { sumOnCpu(sum, plan, alpha, result); },
            [&](const Stream& gpu) { sumOnGpu(gpu, sum, plan, alpha, result); });
}

} // namespace

void sumNumbers(const Stream& stream, BlasSum sum, const AnyArray& x, const Results& result)
{
    const TraceRange range(
            sum == BlasSum::Magnitudes
                    ? "mdprim::asum"
                    : (sum == BlasSum::Norm ? "mdprim::nrm2" : "mdprim::sumOfSquares"));
    requireReadable(stream, "x", x);
    requireOutside(result, "x", x);
    sumOn(stream, sum, planOf(x), nullptr, result);
}

void sumNumbers(const Stream& stream, BlasSum sum, const AnyArray& x, const AnyArray& y,
                const Results& result)
{
    const TraceRange range("mdprim::dot");
    requireReadable(stream, "x", x);
    requireReadable(stream, "y", y);
    requireOutside(result, "x", x);
    requireOutside(result, "y", y);
    sumOn(stream, sum, planOf(x, y), nullptr, result);
}

void scaleAndSumSquares(const Stream& stream, const FactorTable& alpha, const AnyArray& x,
                        const Results& result)
{
    const TraceRange range("mdprim::scalAndSumOfSquares");
    requireWritable(stream, "x", x);
    requireFactorsFor(stream, alpha, x);
    requireOutside(result, "x", x);
    if (alpha.data != nullptr)
    {
        const Layout row = Layout::strided({ alpha.columns }, { alpha.columnStride });
        requireOutside(result, "the factors",
                       { const_cast<void*>(alpha.data), &row, alpha.device, alpha.type });
    }
    sumOn(stream, BlasSum::ScaledSquares, planOf(x, componentsFor(alpha)), &alpha, result);
}

} // namespace gmx::prim::detail
