/*! \internal \file
 * \brief Runs scatter() on the CPU.
 *
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_SCATTER_CPU_SCATTER_H
#define MDPRIM_REDUCTION_SCATTER_CPU_SCATTER_H

#include "gromacs/gpu_utils/cpu/functor_loop.h"
#include "gromacs/reduction/detail/segment_loop.h"
#include "gromacs/reduction/exact/cpu/term_columns.h"
#include "gromacs/reduction/exact/sum_results.h"
#include "gromacs/reduction/scatter_adder.h"

namespace gmx::prim::detail
{

class ScatterHost;

//! Calls `run(records, sums, span)` on threads, and adds what they write down to \p cells and \p
//! sums.
void scatterSpans(const ScatterCells& cells, ScatterHost* host, const SegmentTable& segments,
                  SumArray* sums,
                  FunctionRef<void(ThreadRecords&, SumArray*, const SegmentSpan&)> run);

//! Calls `functor(i, adder)`, which adds any number of terms.
template<typename Functor>
void scatterIndicesOnCpu(const ScatterCells& cells, ScatterHost* host, Index count,
                         const Functor& functor)
{
    const auto run = [&](ThreadRecords& records, SumArray* /*sums*/, const SegmentSpan& span)
    {
        runLoop(functor, span.firstSegment, span.endSegment,
                [cells, &records](const auto& call, Index begin, Index end) MDPRIM_FLATTEN
                {
                    RecordWriter writer = { &records };
                    const ScatterAdder adder(cells, ScatterRoute::Gathered, &writer);
                    for (Index index = begin; index < end; ++index)
                    {
                        call(index, adder);
                    }
                    writer.finish();
                });
    };
    scatterSpans(cells, host, { count, 1, count, nullptr }, nullptr, run);
}

//! The loop over one span, for runLoop().
template<typename Terms>
struct SpanLoop
{
    ScatterCells cells;
    SegmentTable segments;
    Index skipped, limit;
    ThreadRecords& records;
    SumArray* sums;

    template<typename Functor>
    MDPRIM_FLATTEN void operator()(const Functor& functor, Index firstSegment,
                                   Index endSegment) const
    {
        constexpr bool c_hasSums = !std::is_void_v<Terms>;
        using Columns = TermColumns<std::conditional_t<c_hasSums, Terms, Quantities<float, 1>>>;
        constexpr Index c_length = std::min(ThreadRecords::c_length, Columns::c_length);
        [[maybe_unused]] Columns columns;
        RecordWriter writer = { &records };
        const ScatterAdder adder(cells, ScatterRoute::Gathered, &writer);
        const Index items = cells.items;
        Index used = 0;
        int runs = 0;
        const auto addAll = [&]
        {
            records.addRuns(writer.usedSlots, runs);
            if constexpr (c_hasSums)
            {
                columns.addTo(*sums, used);
            }
            used = runs = 0;
        };
        for (Index segment = firstSegment; segment < endSegment; ++segment)
        {
            const Index end = segments.first(segment) + std::min(segments.length(segment), limit);
            writer.base = segment < items ? segment : 0;
            for (Index first = segments.first(segment) + skipped; first < end;)
            {
                if (used > 0 && used + (end - first) > c_length)
                {
                    addAll();
                }
                const Index count = std::min(end - first, c_length);

                for (Index i = 0; i < count; ++i)
                {
                    writer.record = used + i;
                    writer.terms = 0;
                    if constexpr (c_hasSums)
                    {
                        columns.store(used + i, functor(segment, first + i, adder));
                    }
                    else
                    {
                        functor(segment, first + i, adder);
                    }
                }
                first += count;
                used += count;
                records.runs[runs++] = { writer.base, used };
            }
        }
        addAll();
        writer.finish();
    }
};

//! Calls `functor(segment, index, adder)`, and sums what it returns unless \p Terms is void.
template<typename Terms, typename Functor>
void scatterSegmentsOnCpu(const ScatterCells& cells, ScatterHost* host,
                          const SegmentTable& segments, const Functor& functor,
                          [[maybe_unused]] const Results& results)
{
    const auto run = [&](ThreadRecords& records, SumArray* sums, const SegmentSpan& span)
    {
        runLoop(functor, span.firstSegment, span.endSegment,
                SpanLoop<Terms>{ cells, segments, span.skipped, span.limit, records, sums });
    };
    if constexpr (std::is_void_v<Terms>)
    {
        scatterSpans(cells, host, segments, nullptr, run);
    }
    else
    {
        SumArray sums(RangeOf<ComponentOf<Terms>>(), c_componentsOf<Terms>);
        scatterSpans(cells, host, segments, &sums, run);
        for (int quantity = 0; quantity < c_componentsOf<Terms>; ++quantity)
        {
            SumWriter{ results }(0, quantity, sums[quantity], sums.total(quantity));
        }
    }
}

} // namespace gmx::prim::detail

#endif
