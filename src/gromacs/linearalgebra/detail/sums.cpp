#include "gromacs/linearalgebra/detail/sums.h"

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/detail/back_end.h"
#include "gromacs/gpu_utils/detail/trace_range.h"
#include "gromacs/linearalgebra/cpu/update_kernels.h"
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

//! Short contiguous arrays in host memory need no plan, which would take longer than they do.
bool isShortAndDense(const Stream& stream, const Line& line, ScalarType type)
{
    return !stream.device().isGpu() && line.increment == 1 && line.count > 0
           && line.count * sizeOf(type) <= c_alwaysCachedBytes;
}

void sumPairs(const Stream& stream, BlasSum sum, const AnyArray& x, const AnyArray& y,
              const Results& result)
{
    const Line line = lineOf(x);
    const auto isTwin = [&](const Line& other)
    {
        return other.increment == 1 && other.count == line.count && y.components == x.components
               && y.layout->extent(0) == x.layout->extent(0);
    };
    if (isShortAndDense(stream, line, x.type) && (&x == &y || isTwin(lineOf(y))))
    {
        sumLineOnCpu(sum, x.type, x.data, y.data, line.count, result);
        return;
    }
    sumOn(stream, sum, planOf(x, y), nullptr, result);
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
    sumPairs(stream, sum, x, x, result);
}

void sumNumbers(const Stream& stream, BlasSum sum, const AnyArray& x, const AnyArray& y,
                const Results& result)
{
    const TraceRange range("mdprim::dot");
    requireReadable(stream, "x", x);
    requireReadable(stream, "y", y);
    requireOutside(result, "x", x);
    requireOutside(result, "y", y);
    sumPairs(stream, sum, x, y, result);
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
    if (const Line line = lineOf(x); alpha.columns == 1 && isShortAndDense(stream, line, x.type))
    {
        const DefaultFloatMode mode;
        lineUpdater(Update::Scale, x.type)(nullptr, line, &alpha, line, 0);
        sumLineOnCpu(BlasSum::Squares, x.type, x.data, x.data, line.count, result);
        return;
    }
    sumOn(stream, BlasSum::ScaledSquares, planOf(x, componentsFor(alpha)), &alpha, result);
}

} // namespace gmx::prim::detail
