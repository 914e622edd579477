#include "gromacs/reduction/detail/segment_loop.h"

#include <algorithm>

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/cpu/threads.h"

namespace gmx::prim::detail
{

namespace
{

//! A segment that is more than a small part of one thread's share is spread over all threads.
Index longestForOneThread(const SegmentTable& segments)
{
    return segments.total / (4 * availableThreads()) + 1;
}

} // namespace

void forEachSegment(const SegmentTable& segments, FunctionRef<void(Index, bool)> run,
                    Index leastLength)
{
    const Index shared = longestForOneThread(segments);
    const auto runThose = [&](bool areLong, Index begin, Index end)
    {
        for (Index segment = begin; segment < end; ++segment)
        {
            if (const Index length = segments.length(segment);
                length >= leastLength && (length > shared) == areLong)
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

void forEachSpan(const SegmentTable& segments, FunctionRef<void(const SegmentSpan&)> run)
{
    constexpr Index c_leastSharedLength = 1024;
    const Index limit = std::max(longestForOneThread(segments), c_leastSharedLength);
    forEachRangeInDefaultMode(segments.count,
                              [&](Index begin, Index end) { run({ begin, end, 0, limit }); });
    for (Index segment = 0; segments.longest > limit && segment < segments.count; ++segment)
    {
        if (const Index rest = segments.length(segment) - limit; rest > 0)
        {
            forEachRangeInDefaultMode(
                    rest, [&](Index begin, Index end)
                    { run({ segment, segment + 1, limit + begin, limit + end }); });
        }
    }
}

} // namespace gmx::prim::detail
