#include "gromacs/gpu_utils/transfer/cpu/host_copy.h"

#include <atomic>

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/gpu_utils/transfer/cpu/scalar_copy.h"
#include "gromacs/gpu_utils/transfer/cpu/tiled_copy.h"
#include "gromacs/gpu_utils/transfer/plan/element_operation.h"

namespace gmx::prim::detail
{

namespace
{

CopyTask pieceOf(const CopyTask& task, Index piece, Index pieces)
{
    if (pieces == 1)
    {
        return task;
    }
    const Cut cut = cutOf(task, task.to, task.isConstant() ? task.to : task.from, pieces);
    const Share share = shareOf(task.extents[cut.axis], piece, pieces, cut.granule);
    return sliced(task, cut.axis, share.first, share.count);
}

} // namespace

bool copyOnHost(const CopyTask& task, CacheUse cacheUse)
{
    constexpr Index c_leastTiledSize = 64;
    if (task.size() == 0)
    {
        return true;
    }
    const DefaultFloatMode mode;
    const int operation = ElementOperations::find(task);
    const Index done = task.size() >= c_leastTiledSize ? copyInTiles(task, operation, cacheUse) : 0;
    return done == task.extents[0]
           || copyScalars(sliced(task, 0, done, task.extents[0] - done), operation);
}

bool copyOnThreads(CopyTasks tasks)
{
    const CacheSizes& caches = cacheSizes();
    Index bytes = 0;
    Index written = 0;
    for (const CopyTask& task : tasks)
    {
        bytes += task.bytesTouched();
        written += task.size() * sizeOf(task.to.type);
    }
    std::atomic<bool> allFit = true;
    onThreads(bytes >= c_copiedBytesWorthThreads,
              [&](int thread, int threads)
              {
                  const bool isLarge = written > caches.keptOutput(threads);
                  const CacheUse cacheUse = { isLarge ? Stores::Streaming : Stores::Cached,
                                              bytes > threads * caches.warmWork() };
                  // Tasks take turns on pieces, so that xyz and q meet in the cache.
                  const Index turns = tasks.count > 1 ? bytes / threads / caches.piece() + 1 : 1;
                  for (Index piece = thread * turns; piece < (thread + 1) * turns; ++piece)
                  {
                      for (const CopyTask& task : tasks)
                      {
                          if (!copyOnHost(pieceOf(task, piece, threads * turns), cacheUse))
                          {
                              allFit = false;
                          }
                      }
                  }
              });
    return allFit;
}

} // namespace gmx::prim::detail
