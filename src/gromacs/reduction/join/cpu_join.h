/*! \internal \file
 * \brief Runs a reducer over a functor's values on the CPU.
 */
#ifndef MDPRIM_REDUCTION_JOIN_CPU_JOIN_H
#define MDPRIM_REDUCTION_JOIN_CPU_JOIN_H

#include <algorithm>

#include "gromacs/gpu_utils/arrays/results.h"
#include "gromacs/reduction/detail/segment_loop.h"
#include "gromacs/reduction/join/join_tree.h"

namespace gmx::prim::detail
{

//! Returns the tree over [first, end), which is not empty.
template<typename Reducer, typename Values>
auto joinRange(const Reducer& reducer, const Values& values, Index first, Index end)
        -> decltype(reducer.identity())
{
    if constexpr (c_isOrderFree<Reducer>)
    {
        auto value = values(first);
        while (++first < end)
        {
            value = reducer.join(value, values(first));
        }
        return value;
    }
    else
    {
        constexpr int c_leaves = 8;
        if (end - first <= c_leaves)
        {
            return joinLeaves<c_leaves>(reducer, values, first, end);
        }
        const Index middle =
                first
                + (Index{ 1 } << (63 - leadingZeros(static_cast<std::uint64_t>(end - first - 1))));
        const auto left = joinRange(reducer, values, first, middle);
        return reducer.join(left, joinRange(reducer, values, middle, end));
    }
}

//! Calls `write(results, segment, value)` with the join of each segment.
template<typename Reducer, typename Functor, typename Write>
void joinFunctorOnCpu(const SegmentTable& segments, const Reducer& reducer, const Functor& functor,
                      const Write& write, const Results& results)
{
    using Value = decltype(reducer.identity());
    const auto joinSegment = [&](Index segment, bool mayUseThreads)
    {
        constexpr Index c_maxNodes = 128;
        const Index first = segments.first(segment);
        const Index length = segments.length(segment);
        if (length == 0)
        {
            write(results, segment, reducer.identity());
            return;
        }
        const Index span = spanCovering(length, mayUseThreads ? c_maxNodes : 1);
        const Index nodeCount = (length + span - 1) / span;
        Value nodes[c_maxNodes];
        const auto values = [&](Index index) { return functor(segment, first + index); };
        forEachRangeInDefaultMode(nodeCount,
                                  [&](Index begin, Index end)
                                  {
                                      for (Index node = begin; node < end; ++node)
                                      {
                                          nodes[node] =
                                                  joinRange(reducer, values, node * span,
                                                            std::min(length, (node + 1) * span));
                                      }
                                  });
        write(results, segment,
              joinRange(reducer, [&](Index node) { return nodes[node]; }, 0, nodeCount));
    };
    forEachSegment(segments, joinSegment);
}

} // namespace gmx::prim::detail

#endif
