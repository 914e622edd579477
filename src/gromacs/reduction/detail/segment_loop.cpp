#include "gromacs/reduction/detail/segment_loop.h"

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/cpu/threads.h"

namespace gmx::prim::detail
{

void forEachSegment(const SegmentTable& segments, FunctionRef<void(Index, bool)> run)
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
