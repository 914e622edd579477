#include "gromacs/linearalgebra/sums.h"

#include <algorithm>

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/linearalgebra/arithmetic.h"
#include "gromacs/linearalgebra/cpu/lines.h"
#include "gromacs/linearalgebra/cpu/sum_kernels.h"
#include "gromacs/linearalgebra/cpu/update_kernels.h"

namespace gmx::prim::detail
{
namespace
{

//! One thread takes about as long over this many bytes as a team takes to start and merge.
constexpr Index c_bytesWorthThreads = 96 * 1024;

bool isDotProduct(Sum sum)
{
    return sum == Sum::Products || sum == Sum::ConjugateProducts;
}

template<typename Number>
void addRun(SumArray& sums, Sum sum, const Plan& plan, const Run& run)
{
    const Number* const x = plan.start<const Number>(0, 0);
    if (isDotProduct(sum))
    {
        forEachBlock(run, x, plan.start<const Number>(1, 0),
                     [&](const Number* xs, const Number* ys, Index count)
                     { addContiguous(sums, sum, plan.type, xs, ys, count); });
    }
    else
    {
        forEachBlock(run, x, [&](const Number* xs, Index count)
                     { addContiguous(sums, sum, plan.type, xs, xs, count); });
    }
}

template<typename Number>
void sumAs(Sum sum, const Plan& plan, const FactorTable* alpha, const Results& result)
{
    using Real = RealPart<Number>;
    const int count = static_cast<int>(result.parts);
    SumArray total = sum == Sum::Magnitudes ? SumArray(RangeOf<Real>(), count)
                                            : SumArray(ProductRangeOf<Real>(), count);
    const auto addShare = [&](SumArray& sums, int part, int parts)
    {
        const auto visit = [&](const Run& run, Index component)
        {
            // What is scaled is squared while it is still in the cache.
            const Index step =
                    sum == Sum::ScaledSquares ? Gathered<Number>::c_capacity : run.length;
            for (Index done = 0; done < run.length; done += step)
            {
                Run piece = run;
                piece.first[0] += done * run.increment[0];
                piece.length = std::min(step, run.length - done);
                if (sum == Sum::ScaledSquares)
                {
                    scaleLine(plan.type, *alpha, component, lineOf(plan, piece, 0));
                }
                addRun<Number>(sums, sum, plan, piece);
            }
        };
        forEachComponentRun(plan, part, parts, visit);
    };
    total.addOnThreads(plan.size() * bytesOf(plan.type) >= c_bytesWorthThreads, addShare);
    for (int part = 0; part < count; ++part)
    {
        WriteSum{ result, sum == Sum::Norm }(0, part, total[part], total.total(part));
    }
}

} // namespace

void sumOnCpu(Sum sum, const Plan& plan, const FactorTable* alpha, const Results& result)
{
    const DefaultFloatMode mode;
    withNumberType(plan.type,
                   [&](auto number) { sumAs<decltype(number)>(sum, plan, alpha, result); });
}

} // namespace gmx::prim::detail
