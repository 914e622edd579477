#include "gromacs/gpu_utils/cpu/ranges.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <utility>

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/gpu_utils/cpu/tuning.h"

namespace gmx::prim::detail
{

void forEachRange(Index count, FunctionRef<void(Index, Index)> run)
{
    using Clock = std::chrono::steady_clock;
    using Microseconds = std::chrono::duration<double, std::micro>;
    constexpr double c_probeTime = 0.5;
    constexpr Index c_fewestPieces = 8;
    constexpr double c_worthBalancing = 0.1;
    constexpr Index c_chunksPerThread = 16;

    if (count <= 2 || availableThreads() == 1)
    {
        run(0, count);
        return;
    }

    // A call may take a nanosecond or a millisecond, and its neighbours another time. So time
    // growing pieces, from both ends in turn and none of them large, until the rest looks worth the
    // threads.
    const Index largestPiece = (count + c_fewestPieces - 1) / c_fewestPieces;
    Index begin = 0;
    Index end = count;
    Index piece = 1;
    double timePerCall = 0;
    Clock::time_point last = Clock::now();
    for (int probe = 0;; ++probe)
    {
        const Index first = probe % 2 == 0 ? std::exchange(begin, begin + piece) : end -= piece;
        run(first, first + piece);
        if (begin == end)
        {
            return;
        }
        const Clock::time_point now = Clock::now();
        const double time = Microseconds(now - std::exchange(last, now)).count();
        timePerCall = time / static_cast<double>(piece);
        // The first call at each end meets cold caches, so it counts only if it is long anyway.
        if (time >= (probe < 2 ? c_microsecondsWorthThreads : c_probeTime)
            && timePerCall * static_cast<double>(end - begin) > c_microsecondsWorthThreads)
        {
            break;
        }
        piece = std::min(
                { probe > 0 && time < c_probeTime ? 8 * piece : piece, largestPiece, end - begin });
    }

    // Cheap calls are split evenly, so that a thread meets the same memory in each loop.
    const bool balances = timePerCall > c_worthBalancing;
    std::atomic<Index> nextChunk = 0;
    onThreads(true,
              [&](int thread, int threads)
              {
                  const Index chunks = balances ? threads * c_chunksPerThread : threads;
                  for (Index chunk = thread; chunk < chunks; chunk = threads + nextChunk++)
                  {
                      const Share share = shareOf(end - begin, chunk, chunks);
                      run(begin + share.first, begin + share.first + share.count);
                  }
              });
}

void forEachRangeInDefaultMode(Index count, FunctionRef<void(Index, Index)> run)
{
    forEachRange(count,
                 [run](Index begin, Index end)
                 {
                     const DefaultFloatMode mode;
                     run(begin, end);
                 });
}

} // namespace gmx::prim::detail
