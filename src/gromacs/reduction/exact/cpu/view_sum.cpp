#include "gromacs/reduction/exact/view_sum.h"

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/cpu/tuning.h"
#include "gromacs/gpu_utils/cpu/walk_loops.h"
#include "gromacs/reduction/exact/cpu/exact_terms.h"
#include "gromacs/reduction/exact/cpu/short_sums.h"
#include "gromacs/reduction/exact/cpu/sum_array.h"
#include "gromacs/reduction/exact/leading_words.h"

namespace gmx::prim::detail
{
namespace
{

constexpr Index c_fewestForSimd = 4;

//! Each word of a double-single has a sum of its own, until the end.
template<typename Scalar>
constexpr int c_sumsFor = c_isDoubleWord<Scalar> ? 2 : 1;

template<typename Scalar>
void addScalars(SumArray& sums, int first, int width, const Scalar* rows, Index count)
{
    if constexpr (c_isDoubleWord<Scalar>)
    {
        addRows(sums, 2 * first, 2 * width, reinterpret_cast<const float*>(rows), count);
    }
    else
    {
        addRows(sums, first, width, rows, count);
    }
}

//! Adds \p count components, from \p data, of the items in \p run.
template<typename Scalar>
void addRun(SumArray& sums, const Scalar* data, int count, Index componentStride, const Run& run)
{
    const Index increment = run.increment[0];
    if constexpr (!c_isDoubleWord<Scalar>)
    {
        if (run.length < c_fewestForSimd)
        {
            for (int component = 0; component < count; ++component)
            {
                const Scalar* const terms = data + run.first[0] + component * componentStride;
                for (Index i = 0; i < run.length; ++i)
                {
                    sums[component].add(termOf(terms[i * increment]));
                }
            }
            return;
        }
    }
    if (increment == count && componentStride == 1 && count <= 8)
    {
        addScalars(sums, 0, count, data + run.first[0], run.length);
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
                         { addScalars(sums, component, 1, terms, length); });
        }
    }
}

//! Sums the components from \p begin to \p end.
template<typename Scalar>
void sumAs(const WalkedItems& items, Index begin, Index end, const Results& results)
{
    constexpr int c_sums = c_sumsFor<Scalar>;
    constexpr int c_atOnce = c_maxQuantities / c_sums;
    const DefaultFloatMode floatMode;
    for (Index first = begin; first < end; first += c_atOnce)
    {
        const int count = static_cast<int>(std::min<Index>(end - first, c_atOnce));
        SumArray sums(RangeOf<SummedAs<Scalar>>(), count * c_sums);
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
            const SumRef sum = sums[i * c_sums];
            if constexpr (c_sums == 2)
            {
                sum.add(sums[2 * i + 1].words);
            }
            // For compensatedSum() too, since the exact sum is no slower here.
            if (results.type == ScalarType::DoubleSingle)
            {
                results.at<DoubleSingle>(0, first + i) = takeLeadingWords<float>(sum);
            }
            else if (results.type == ScalarType::DoubleDouble)
            {
                results.at<DoubleDouble>(0, first + i) = takeLeadingWords<double>(sum);
            }
            else
            {
                SumWriter{ results }(0, first + i, sum, sum.total());
            }
        }
    }
}

} // namespace

void sumOnCpu(const WalkedItems& items, const Results& results)
{
    const auto sumSome = [&](Index first, Index count)
    {
        visitType<SummedReals>(items.type, [&](auto type)
                               { sumAs<decltype(type)>(items, first, first + count, results); });
    };
    areShortSums(items, results) ? sumShortOnCpu(items, results, sumSome)
                                 : sumSome(0, items.components);
}

} // namespace gmx::prim::detail
