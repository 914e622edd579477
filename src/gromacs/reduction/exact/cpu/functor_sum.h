/*! \internal \file
 * \brief Sums a functor's terms exactly on the CPU.
 */
#ifndef MDPRIM_REDUCTION_EXACT_CPU_FUNCTOR_SUM_H
#define MDPRIM_REDUCTION_EXACT_CPU_FUNCTOR_SUM_H

#include <algorithm>
#include <utility>

#include "gromacs/gpu_utils/cpu/functor_loop.h"
#include "gromacs/reduction/detail/segment_loop.h"
#include "gromacs/reduction/exact/cpu/sum_array.h"
#include "gromacs/reduction/exact/cpu/term_columns.h"
#include "gromacs/reduction/exact/sum_results.h"

namespace gmx::prim::detail
{

//! Up to this length, making a segment's exact sums would take longer than adding its terms.
constexpr Index c_longestShortSegment = 48;

//! Calls `add(sums, segment, begin, end)` on parts of each segment that is not short, and writes
//! the sums.
template<typename Scalar>
void sumLongSegments(const SegmentTable& segments,
                     FunctionRef<void(SumArray&, Index, Index, Index)> add, const Results& results);

//! Writes the sums of the short segments from \p begin to \p end, whose terms follow each other in
//! rows \p pitch apart.
template<typename Scalar>
void sumShortSegments(const SegmentTable& segments, Index begin, Index end, const Scalar* rows,
                      Index pitch, const Results& results);

template<typename Terms, typename Functor>
void sumFunctorOnCpu(const SegmentTable& segments, const Functor& functor, const Results& results)
{
    using Columns = TermColumns<Terms>;
    static_assert(Columns::c_length >= c_longestShortSegment);
    const auto addLong = [&](SumArray& sums, Index segment, Index begin, Index end)
    {
        runLoop(functor, begin, end,
                [&sums, segment](const auto& term, Index first, Index last) MDPRIM_FLATTEN
                {
                    Columns columns;
                    for (; first < last; first += Columns::c_length)
                    {
                        const Index count = std::min<Index>(last - first, Columns::c_length);
                        for (Index i = 0; i < count; ++i)
                        {
                            columns.store(i, term(segment, first + i));
                        }
                        columns.addTo(sums, count);
                    }
                });
    };
    const auto sumShort = [&](Index begin, Index end)
    {
        runLoop(functor, begin, end,
                [segments, &results](const auto& term, Index segment, Index last) MDPRIM_FLATTEN
                {
                    Columns columns;
                    while (segment < last)
                    {
                        const Index firstSegment = segment;
                        for (Index used = 0;
                             segment < last && used + c_longestShortSegment <= Columns::c_length;
                             ++segment)
                        {
                            const Index first = segments.first(segment);
                            const Index length = segments.length(segment) <= c_longestShortSegment
                                                         ? segments.length(segment)
                                                         : 0;
                            for (Index i = 0; i < length; ++i)
                            {
                                columns.store(used + i, term(segment, first + i));
                            }
                            used += length;
                        }
                        sumShortSegments(segments, firstSegment, segment, columns.row(0),
                                         Columns::c_pitch, results);
                    }
                });
    };
    if (segments.longest > c_longestShortSegment)
    {
        sumLongSegments<ComponentOf<Terms>>(segments, addLong, results);
    }
    if (segments.longest <= c_longestShortSegment || segments.offsets != nullptr)
    {
        forEachRangeInDefaultMode(segments.count, sumShort);
    }
}

} // namespace gmx::prim::detail

#endif
