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

    constexpr double c_worthBalancing = 0.1;
    constexpr Index c_chunksPerThread = 16;

    if (count <= 2 || availableThreads() == 1)
    {
        run(0, count);
        return;
    }

    // A call may take a nanosecond or a millisecond, so time the first few. The very first meets
    // cold caches, so it decides alone only if it took longer than threads take to start.
    Clock::time_point last = Clock::now();
    Index done = 0;
    double elapsed = 0;
    double timePerCall = 0;
    while (done < count && elapsed < (done == 1 ? c_microsecondsWorthThreads : c_probeTime))
    {
        const Index end = std::min(count, elapsed < c_probeTime ? 8 * done + 1 : done + 1);
        run(done, end);
        const Clock::time_point now = Clock::now();
        const double time = Microseconds(now - std::exchange(last, now)).count();
        timePerCall = time / static_cast<double>(end - done);
        elapsed += time;
        done = end;
    }
    if (done == count)
    {
        return;
    }
    const Index rest = count - done;

    // Cheap calls are split evenly, so that a thread meets the same memory in each loop.
    const bool balances = timePerCall > c_worthBalancing;
    std::atomic<Index> nextChunk = 0;
    onThreads(timePerCall * static_cast<double>(rest) > c_microsecondsWorthThreads,
              [&](int thread, int threads)
              {
                  const Index chunks = balances ? threads * c_chunksPerThread : threads;
                  for (Index chunk = thread; chunk < chunks; chunk = threads + nextChunk++)
                  {
                      const Share share = shareOf(rest, chunk, chunks);
                      run(done + share.first, done + share.first + share.count);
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
