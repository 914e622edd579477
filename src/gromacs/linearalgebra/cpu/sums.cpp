#include "gromacs/linearalgebra/detail/sums.h"

#include <algorithm>

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/linearalgebra/cpu/lines.h"
#include "gromacs/linearalgebra/cpu/sum_kernels.h"
#include "gromacs/linearalgebra/cpu/update_kernels.h"
#include "gromacs/linearalgebra/detail/coefficient.h"

namespace gmx::prim::detail
{
namespace
{

bool isDotProduct(BlasSum sum)
{
    return sum == BlasSum::Products || sum == BlasSum::ConjugateProducts;
}

SumArray emptySums(BlasSum sum, ScalarType type, const Results& result)
{
    const int count = static_cast<int>(result.parts);
    if (sum == BlasSum::Magnitudes)
    {
        return isDouble(type) ? SumArray(RangeOf<double>(), count)
                              : SumArray(RangeOf<float>(), count);
    }
    return isDouble(type) ? SumArray(ProductRangeOf<double>(), count)
                          : SumArray(ProductRangeOf<float>(), count);
}

void writeSums(BlasSum sum, SumArray& sums, const Results& result)
{
    for (int part = 0; part < result.parts; ++part)
    {
        BlasSumWriter{ result, sum == BlasSum::Norm }(0, part, sums[part], sums.total(part));
    }
}

template<typename Number>
void addRun(SumArray& sums, BlasSum sum, const BlasPlan& plan, const Run& run)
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
void sumAs(BlasSum sum, const BlasPlan& plan, const FactorTable* alpha, const Results& result)
{
    SumArray total = emptySums(sum, plan.type, result);
    const auto addShare = [&](SumArray& sums, int part, int parts)
    {
        const auto visit = [&](const Run& run, Index component)
        {
            // What is scaled is squared while it is still in the cache.
            const Index step =
                    sum == BlasSum::ScaledSquares ? Gathered<Number>::c_capacity : run.length;
            for (Index done = 0; done < run.length; done += step)
            {
                Run piece = run;
                piece.first[0] += done * run.increment[0];
                piece.length = std::min(step, run.length - done);
                if (sum == BlasSum::ScaledSquares)
                {
                    const Line line = lineOf(plan, piece, 0);
                    lineUpdater(Update::Scale, plan.type)(nullptr, line, alpha, line, component);
                }
                addRun<Number>(sums, sum, plan, piece);
            }
        };
        forEachComponentRun(plan, part, parts, visit);
    };
    total.addOnThreads(plan.size() * sizeOf(plan.type) >= c_multipliedBytesWorthThreads, addShare);
    writeSums(sum, total, result);
}

} // namespace

void sumLineOnCpu(BlasSum sum, ScalarType type, const void* x, const void* y, Index count,
                  const Results& result)
{
    const DefaultFloatMode mode;
    SumArray sums = emptySums(sum, type, result);
    addContiguous(sums, sum, type, x, y, count);
    writeSums(sum, sums, result);
}

void sumOnCpu(BlasSum sum, const BlasPlan& plan, const FactorTable* alpha, const Results& result)
{
    const DefaultFloatMode mode;
    visitType<BlasTypes>(plan.type,
                         [&](auto number) { sumAs<decltype(number)>(sum, plan, alpha, result); });
}

} // namespace gmx::prim::detail
