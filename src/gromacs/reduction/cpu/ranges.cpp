#include "gromacs/reduction/cpu/ranges.h"

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/gpu_utils/for_each.h"

namespace gmx::prim::detail
{

void forEachRangeInDefaultMode(Index count, Callback<Index, Index> run)
{
    const auto inDefaultMode = [](const void* context, Index begin, Index end)
    {
        const DefaultFloatMode mode;
        (*static_cast<const Callback<Index, Index>*>(context))(begin, end);
    };
    forEachRange(count, inDefaultMode, &run);
}

void forEachSegment(const SegmentTable& segments, Callback<Index, bool> run)
{
    // A segment that is more than a small part of one thread's share is spread over all threads.
    const Index shared = segments.count * segments.meanLength / (4 * availableThreads()) + 1;
    const auto runThose = [&](bool areLong, Index begin, Index end)
    {
        for (Index segment = begin; segment < end; ++segment)
        {
            if ((segments.length(segment) > shared) == areLong)
            {
                run(segment, areLong);
            }
        }
    };
    if (segments.longest > shared)
    {
        const DefaultFloatMode mode;
        runThose(true, 0, segments.count);
    }
    if (segments.longest <= shared || segments.offsets != nullptr)
    {
        forEachRangeInDefaultMode(segments.count,
                                  [&](Index begin, Index end) { runThose(false, begin, end); });
    }
}

} // namespace gmx::prim::detail
