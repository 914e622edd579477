#include "gromacs/linearalgebra/updates.h"

#include <cstdint>

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/trace_range.h"
#include "gromacs/linearalgebra/cpu/lines.h"
#include "gromacs/linearalgebra/cpu/update_kernels.h"

namespace gmx::prim::detail
{
namespace
{

bool isPlainValue(const FactorTable& factor, const Numbers& x)
{
    return factor.data == nullptr && factor.columns == 1
           && (isComplex(x.type) || !isComplex(factor.type));
}

//! Whether two lines have one shape, and lie in stretches of memory that do not meet.
[[gnu::always_inline]] inline bool areSeparateTwins(const Numbers& x, const Line& xLine,
                                                    const Numbers& y, const Line& yLine)
{
    const auto twiceTheMiddle = [&](const Line& line)
    {
        return 2 * reinterpret_cast<std::intptr_t>(line.data)
               + (line.count - 1) * line.increment * bytesOf(x.type);
    };
    const Index spans =
            (xLine.count - 1) * (std::abs(xLine.increment) + std::abs(yLine.increment)) + 2;
    return xLine.count == yLine.count && x.layout->extent(0) == y.layout->extent(0)
           && x.components == y.components
           && std::abs(twiceTheMiddle(xLine) - twiceTheMiddle(yLine)) >= spans * bytesOf(x.type);
}

[[gnu::noinline]] void checkAndUpdate(const Stream& stream, Update update, const FactorTable& alpha,
                                      const Numbers& x, const FactorTable& beta, const Numbers& y)
{
    requireWritable(stream, update == Update::Scale ? "x" : "y", y);
    requireFactorsFor(stream, beta, y);
    if (update == Update::Combine)
    {
        requireReadable(stream, "x", x);
        requireFactorsFor(stream, alpha, y);
    }
    else if (update == Update::Swap)
    {
        requireWritable(stream, "x", x);
    }
    const Plan plan = planOf(y, x, componentsFor(alpha.columns > 1 ? alpha : beta));
    if (update != Update::Scale)
    {
        requireSameOrDisjoint(x, y);
    }
    if (plan.size() == 0)
    {
        return;
    }
#ifdef MDPRIM_HAVE_CUDA
    if (stream.device().isGpu())
    {
        updateOnGpu(stream, update, plan, alpha, beta);
        return;
    }
#endif
    updateOnCpu(update, plan, alpha, beta);
}

//! Without \p beta it is 1.
[[gnu::always_inline]] inline void combineAny(const Stream& stream, const FactorTable& alpha,
                                              const Numbers& x, const FactorTable* beta,
                                              const Numbers& y)
{
    const Line xLine = lineOf(x);
    const Line yLine = lineOf(y);
    if (isShortHostLine(stream, y, yLine) && !x.device.isGpu() && isPlainValue(alpha, y)
        && (beta == nullptr || isPlainValue(*beta, y)) && areSeparateTwins(x, xLine, y, yLine))
    {
        const DefaultFloatMode mode;
        combineLines(y.type, alpha, beta, 0, xLine, yLine);
        return;
    }
    const Factor one = 1;
    checkAndUpdate(stream, Update::Combine, alpha, x, beta != nullptr ? *beta : one.table(), y);
}

} // namespace

void scale(const Stream& stream, const FactorTable& alpha, const Numbers& x)
{
    const TraceRange range("mdprim::scal");
    const Line line = lineOf(x);
    if (isShortHostLine(stream, x, line) && isPlainValue(alpha, x))
    {
        const DefaultFloatMode mode;
        scaleLine(x.type, alpha, 0, line);
        return;
    }
    checkAndUpdate(stream, Update::Scale, alpha, x, alpha, x);
}

void combine(const Stream& stream, const FactorTable& alpha, const Numbers& x,
             const FactorTable& beta, const Numbers& y)
{
    const TraceRange range("mdprim::axpby");
    combineAny(stream, alpha, x, &beta, y);
}

void addScaled(const Stream& stream, const FactorTable& alpha, const Numbers& x, const Numbers& y)
{
    const TraceRange range("mdprim::axpy");
    combineAny(stream, alpha, x, nullptr, y);
}

void exchange(const Stream& stream, const Numbers& x, const Numbers& y)
{
    const TraceRange range("mdprim::swap");
    const Line xLine = lineOf(x);
    const Line yLine = lineOf(y);
    if (isShortHostLine(stream, x, xLine) && isShortHostLine(stream, y, yLine)
        && areSeparateTwins(x, xLine, y, yLine))
    {
        swapLines(x.type, xLine, yLine);
        return;
    }
    const Factor unused = 1;
    checkAndUpdate(stream, Update::Swap, unused.table(), x, unused.table(), y);
}

} // namespace gmx::prim::detail
