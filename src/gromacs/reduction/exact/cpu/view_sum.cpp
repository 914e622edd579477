#include "gromacs/reduction/exact/view_sum.h"

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/cpu/tuning.h"
#include "gromacs/gpu_utils/cpu/walk_loops.h"
#include "gromacs/reduction/exact/cpu/exact_terms.h"
#include "gromacs/reduction/exact/cpu/sum_array.h"
#include "gromacs/reduction/exact/leading_words.h"

namespace gmx::prim::detail
{
namespace
{

//! Adds \p count components, from \p data, of the items in \p run.
template<typename Scalar>
void addRun(SumArray& sums, const Scalar* data, int count, Index componentStride, const Run& run)
{
    const Index increment = run.increment[0];
    if (increment == count && componentStride == 1 && count <= 8)
    {
        addRows(sums, 0, count, data + run.first[0], run.length);
        return;
    }
    const Index step = increment == 1 ? run.length : c_itemsPerTurn;
    for (Index done = 0; done < run.length; done += step)
    {
        const Run piece = { { run.first[0] + done * increment },
                            { increment },
                            std::min(step, run.length - done) };
        for (int component = 0; component < count; ++component)
        {
            forEachBlock(piece, data + component * componentStride,
                         [&](const Scalar* terms, Index length)
                         { addRows(sums, component, 1, terms, length); });
        }
    }
}

template<typename Scalar>
void sumAs(const WalkedItems& items, SumMode mode, const Results& results)
{
    const DefaultFloatMode floatMode;
    for (Index first = 0; first < items.components; first += c_maxQuantities)
    {
        const int count =
                static_cast<int>(std::min<Index>(items.components - first, c_maxQuantities));
        SumArray sums(RangeOf<Scalar>(), count);
        sums.addOnThreads(items.walk.size() * count >= c_termsWorthThreads,
                          [&](SumArray& own, int part, int parts)
                          {
                              forEachRun(items.walk, part, parts,
                                         [&](const Run& run)
                                         {
                                             addRun(own, items.start<Scalar>(first), count,
                                                    items.componentStride, run);
                                         });
                          });
        for (int i = 0; i < count; ++i)
        {
            if (mode == SumMode::Exact)
            {
                SumWriter{ results }(0, first + i, sums[i], sums.total(i));
            }
            else
            {
                // The exact sum is no slower here than a compensated one would be.
                results.at<DoubleWord<Scalar>>(0, first + i) = takeLeadingWords<Scalar>(sums[i]);
            }
        }
    }
}

} // namespace

void sumOnCpu(const WalkedItems& items, SumMode mode, const Results& results)
{
    visitType<RealTypes>(items.type,
                         [&](auto type) { sumAs<decltype(type)>(items, mode, results); });
}

} // namespace gmx::prim::detail
