#include "gromacs/reduction/view_sum.h"

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/reduction/cpu/exact_terms.h"
#include "gromacs/reduction/cpu/team_sum.h"
#include "gromacs/reduction/cpu/walk_loops.h"
#include "gromacs/reduction/leading_words.h"

namespace gmx::prim::detail
{
namespace
{

//! One thread takes about as long over this many terms as a team takes to start and merge.
constexpr Index c_termsWorthThreads = 1 << 15;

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

} // namespace

template<typename Scalar>
void sumOnCpu(const WalkedItems<Scalar>& items, SumMode mode, const Results& results)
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
                                             addRun(own, items.data + first * items.componentStride,
                                                    count, items.componentStride, run);
                                         });
                          });
        for (int i = 0; i < count; ++i)
        {
            if (mode == SumMode::Exact)
            {
                results(0, first + i, sums[i], sums.total(i));
            }
            else
            {
                // The exact sum is no slower here than a compensated one would be.
                results.at<DoubleWord<Scalar>>(0, first + i) = takeLeadingWords<Scalar>(sums[i]);
            }
        }
    }
}

template void sumOnCpu(const WalkedItems<float>&, SumMode, const Results&);
template void sumOnCpu(const WalkedItems<double>&, SumMode, const Results&);

} // namespace gmx::prim::detail
