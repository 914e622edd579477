#include "gromacs/linearalgebra/detail/updates.h"

#include <algorithm>
#include <cstdint>

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/detail/back_end.h"
#include "gromacs/gpu_utils/detail/trace_range.h"
#include "gromacs/linearalgebra/cpu/lines.h"
#include "gromacs/linearalgebra/cpu/update_kernels.h"
#include "gromacs/linearalgebra/detail/checks.h"
#include "gromacs/linearalgebra/detail/word_updates.h"

namespace gmx::prim::detail
{
namespace
{

bool isPlainValue(const FactorTable* factor, const AnyArray& x)
{
    return factor->data == nullptr && factor->columns == 1
           && (isComplex(x.type) || !isComplex(factor->type));
}

//! Whether two lines have one shape, and lie in stretches of memory that do not meet.
[[gnu::always_inline]] inline bool areSeparateTwins(const AnyArray& x, const Line& xLine,
                                                    const AnyArray& y, const Line& yLine)
{
    const Index bytes = sizeOf(x.type);
    const Index twiceBetweenMiddles =
            2
                    * (reinterpret_cast<std::intptr_t>(xLine.data)
                       - reinterpret_cast<std::intptr_t>(yLine.data))
            + (xLine.count - 1) * (xLine.increment - yLine.increment) * bytes;
    const Index spans =
            (xLine.count - 1) * (std::abs(xLine.increment) + std::abs(yLine.increment)) + 2;
    return xLine.count == yLine.count && x.layout->extent(0) == y.layout->extent(0)
           && x.components == y.components && std::abs(twiceBetweenMiddles) >= spans * bytes;
}

BlasPlan checkedPlanOf(const Stream& stream, Update kind, const FactorTable* alpha,
                       const AnyArray& x, const FactorTable* beta, const AnyArray& y)
{
    const UpdateTraits traits = traitsOf(kind);
    requireWritable(stream, traits.readsX ? "y" : "x", y);
    if (traits.readsX)
    {
        (traits.writesX ? requireWritable : requireReadable)(stream, "x", x);
    }
    Components components = Components::Together;
    for (const FactorTable* factors : { beta, alpha })
    {
        if (factors != nullptr)
        {
            requireFactorsFor(stream, *factors, y);
            components = std::max(components, componentsFor(*factors));
        }
    }
    BlasPlan plan = planOf(y, x, components);
    if (traits.readsX)
    {
        requireSameOrDisjoint(x, y);
    }
    return plan;
}

[[gnu::noinline]] void checkAndUpdate(const Stream& stream, Update kind, const FactorTable* alpha,
                                      const AnyArray& x, const FactorTable* beta, const AnyArray& y)
{
    const BlasPlan plan = checkedPlanOf(stream, kind, alpha, x, beta, y);
    if (plan.size() > 0)
    {
        onBackEnd<c_libraryHasCuda>(
                stream, [&] { updateOnCpu(kind, plan, alpha, beta); },
                [&](const Stream& gpu) { updateOnGpu(gpu, kind, plan, alpha, beta); });
    }
}

//! Short lines in host memory need no plan, which would take longer than they do.
template<Update Kind>
[[gnu::noinline]] void updateAs(const Stream& stream, const FactorTable* alpha, const AnyArray& x,
                                const FactorTable* beta, const AnyArray& y)
{
    constexpr UpdateTraits c_traits = traitsOf(Kind);
    const TraceRange range(c_traits.name);
    const Line yLine = lineOf(y);
    const Line xLine = c_traits.readsX ? lineOf(x) : yLine;
    if (isShortHostLine(stream, y, yLine) && (!c_traits.usesAlpha || isPlainValue(alpha, y))
        && (!c_traits.usesBeta || isPlainValue(beta, y))
        && (!c_traits.writesX || xLine.increment != 0)
        && (!c_traits.readsX || (!x.device.isGpu() && areSeparateTwins(x, xLine, y, yLine))))
    {
        requireHostAddress(c_traits.readsX ? "y" : "x", y.data);
        if constexpr (c_traits.readsX)
        {
            requireHostAddress("x", x.data);
        }
        const DefaultFloatMode mode;
        lineUpdater(Kind, y.type)(alpha, xLine, beta, yLine, 0);
        return;
    }
    checkAndUpdate(stream, Kind, alpha, x, beta, y);
}

} // namespace

void updateArray(const Stream& stream, Update kind, const FactorTable* alpha, const AnyArray& x,
                 const FactorTable* beta, const AnyArray& y)
{
    visitUpdate(kind, [&](auto tag) { updateAs<decltype(tag)::value>(stream, alpha, x, beta, y); });
}

void updateWords(const Stream& stream, Update kind, const FactorTable& alpha, const AnyArray& x,
                 const AnyArray& y)
{
    const TraceRange range(traitsOf(kind).name);
    const BlasPlan plan = checkedPlanOf(stream, kind, &alpha, x, nullptr, y);
    if (plan.size() > 0)
    {
        onBackEnd<c_libraryHasCuda>(
                stream, [&] { updateWordsOnCpu(kind, plan, alpha); },
                [&](const Stream& gpu) { updateWordsOnGpu(gpu, kind, plan, alpha); });
    }
}

} // namespace gmx::prim::detail
