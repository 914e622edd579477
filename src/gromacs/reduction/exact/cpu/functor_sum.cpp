#include "gromacs/reduction/exact/cpu/functor_sum.h"

namespace gmx::prim::detail
{

template<typename Scalar>
void sumSegmentsOnCpu(const SegmentTable& segments,
                      FunctionRef<void(SumArray&, Index, Index, Index)> add, const Results& results)
{
    const auto sumSegment = [&](Index segment, bool mayUseThreads)
    {
        const int quantities = static_cast<int>(results.parts);
        const Index first = segments.first(segment);
        SumArray sums(RangeOf<Scalar>(), quantities);
        const auto addRange = [&](Index begin, Index end)
        { sums.contribute([&](SumArray& own) { add(own, segment, first + begin, first + end); }); };
        if (mayUseThreads)
        {
            forEachRangeInDefaultMode(segments.length(segment), addRange);
        }
        else
        {
            add(sums, segment, first, first + segments.length(segment));
        }
        for (int quantity = 0; quantity < quantities; ++quantity)
        {
            SumWriter{ results }(segment, quantity, sums[quantity], sums.total(quantity));
        }
    };
    forEachSegment(segments, sumSegment);
}

template void sumSegmentsOnCpu<float>(const SegmentTable&,
                                      FunctionRef<void(SumArray&, Index, Index, Index)>,
                                      const Results&);
template void sumSegmentsOnCpu<double>(const SegmentTable&,
                                       FunctionRef<void(SumArray&, Index, Index, Index)>,
                                       const Results&);

} // namespace gmx::prim::detail
