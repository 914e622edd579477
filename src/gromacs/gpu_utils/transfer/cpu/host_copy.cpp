#include "gromacs/gpu_utils/transfer/cpu/host_copy.h"

#include <algorithm>

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/gpu_utils/transfer/cpu/scalar_copy.h"
#include "gromacs/gpu_utils/transfer/cpu/tiled_copy.h"
#include "gromacs/gpu_utils/transfer/plan/element_operation.h"

namespace gmx::prim::detail
{

namespace
{

//! A task that is smaller than this for each thread goes to one of them, if there are others.
constexpr Index c_leastPieceBytes = Index{ 16 } << 10;

unsigned run(const CopyTask& task, CacheUse cacheUse);

//! Returns the task that copies the scalars of \p piece unchanged between \p from and \p to.
CopyTask plainCopy(CopyTask piece, const StridedBuffer& from, const StridedBuffer& to, MapRole role)
{
    piece.from = from;
    piece.to = to;
    piece.arithmetic = {};
    piece.mapRole = role;
    return piece;
}

//! Gathers a small \p piece into dense buffers, where the vector loops can convert it.
// NOLINTNEXTLINE(misc-no-recursion): its own tasks are copies, or dense.
unsigned convertInBuffers(const CopyTask& piece, int operation, char* sources, char* results)
{
    CopyTask dense = piece;
    dense.from = denseSide(piece, piece.to, piece.from, sources);
    dense.to = denseSide(piece, piece.to, piece.to, results);
    dense.mapRole = MapRole::None;
    dense.holes = Holes::Kept;
    const bool gathers = piece.mapRole == MapRole::Gather;
    const bool scatters = piece.mapRole == MapRole::Scatter;

    // NOLINTNEXTLINE(misc-no-recursion): as above.
    const auto load = [&](const StridedBuffer& from, const StridedBuffer& to, bool followsMap)
    {
        CopyTask task = plainCopy(piece, from, to, followsMap ? MapRole::Gather : MapRole::None);
        task.holes = followsMap ? Holes::Filled : Holes::Kept;
        std::fill_n(task.fills, c_valueSlots, 0);
        run(simplified(task), {});
    };
    load(piece.from, dense.from, gathers);
    if (piece.arithmetic.adds)
    {
        load(piece.to, dense.to, scatters);
    }
    dense = simplified(dense);
    bool fits = true;
    if (copyInTiles(dense, operation, {}, &fits) == 0 || !fits)
    {
        return copyScalars(piece, operation); // It knows whether the value was that of a hole.
    }
    return run(simplified(plainCopy(piece, denseSide(piece, piece.to, piece.to, results), piece.to,
                                    !gathers             ? piece.mapRole
                                    : piece.map.hasHoles ? MapRole::Mask
                                                         : MapRole::None)),
               {});
}

// NOLINTNEXTLINE(misc-no-recursion): as above.
[[gnu::noinline]] unsigned convertInPieces(const CopyTask& task, int operation)
{
    constexpr Index c_scalars = 1536;
    alignas(c_lineBytes) char sources[c_scalars * sizeof(double)];
    alignas(c_lineBytes) char results[c_scalars * sizeof(double)];
    unsigned faults = 0;
    // NOLINTNEXTLINE(misc-no-recursion): as above.
    const auto convert = [&](const CopyTask& piece)
    { faults |= convertInBuffers(piece, operation, sources, results); };
    forEachPart(task, task.to, c_scalars, convert);
    return faults;
}

//! Returns the faults of \p task.
// NOLINTNEXTLINE(misc-no-recursion): as above.
unsigned run(const CopyTask& task, CacheUse cacheUse)
{
    constexpr Index c_leastTiledSize = 64;
    if (task.size() == 0)
    {
        return 0;
    }
    const int operation = ElementOperations::find(Conversion(task));
    bool fits = true;
    const Index done =
            task.size() >= c_leastTiledSize ? copyInTiles(task, operation, cacheUse, &fits) : 0;
    const unsigned faults = fits ? 0 : faultBit(Fault::ValueRange);
    if (done == task.extents[0])
    {
        return faults;
    }
    const CopyTask rest = sliced(task, 0, done, task.extents[0] - done);
    const bool usesBuffers = operation == ElementOperations::c_last && !rest.isCopy()
                             && rest.size() >= c_leastTiledSize;
    return faults | (usesBuffers ? convertInPieces(rest, operation) : copyScalars(rest, operation));
}

//! Returns the end of the tasks from \p first that take turns on pieces, and so meet in the cache.
const CopyTask* endOfGroup(const CopyTask* first, const CopyTask* end)
{
    constexpr std::ptrdiff_t c_mostTasks = 4;
    const CopyTask* last = first + 1 + first->followers;
    while (first->followers == 0 && last != end && last->followers == 0
           && last - first < c_mostTasks
           && regionOf(*last, last->to).hull().overlaps(regionOf(*first, first->to).hull()))
    {
        ++last;
    }
    return last;
}

//! Runs one of \p pieces of each task of \p group.
void runPiece(CopyTasks group, Index piece, Index pieces, CacheUse cacheUse, Faults* faults)
{
    const bool isChain = group.first->followers > 0;
    for (const CopyTask& task : group)
    {
        if (pieces == 1 && !isChain)
        {
            copyOnHost(task, cacheUse, faults);
            continue;
        }
        const Cut cut =
                isChain ? Cut{ 0, task.extents[0] >= c_lineBytes * pieces ? 16 : 1 }
                        : cutOf(task, task.to, task.isConstant() ? task.to : task.from, pieces);
        const Share share = shareOf(task.extents[cut.axis], piece, pieces, cut.granule);
        const CopyTask part = sliced(task, cut.axis, share.first, share.count);
        copyOnHost(isChain ? simplified(part) : part, cacheUse, faults);
    }
}

Index bytesTouchedBy(CopyTasks tasks)
{
    Index bytes = 0;
    for (const CopyTask& task : tasks)
    {
        bytes += task.bytesTouched();
    }
    return bytes;
}

} // namespace

void copyOnHost(const CopyTask& task, CacheUse cacheUse, Faults* faults)
{
    const DefaultFloatMode mode;
    raiseEach(run(task, cacheUse), faults);
}

void copyOnCpu(CopyTasks tasks)
{
    const CacheSizes& caches = cacheSizes();
    const Index allBytes = bytesTouchedBy(tasks);
    Faults faults;
    onThreads(allBytes >= c_copiedBytesWorthThreads,
              [&](int thread, int threads)
              {
                  Index before = 0;
                  for (const CopyTask* first = tasks.begin(); first != tasks.end();)
                  {
                      const CopyTasks group = {
                          first, static_cast<std::size_t>(endOfGroup(first, tasks.end()) - first)
                      };
                      const Index bytes = bytesTouchedBy(group);
                      const bool streams = first->followers == 0
                                           && first->size() * sizeOf(first->to.type)
                                                      > caches.keptOutput(threads);
                      const CacheUse cacheUse = { streams ? Stores::Streaming : Stores::Cached,
                                                  bytes > threads * caches.warmWork() };
                      if (bytes >= std::min(allBytes / 2, threads * c_leastPieceBytes))
                      {
                          const Index turns =
                                  group.count > 1 ? bytes / threads / caches.piece() + 1 : 1;
                          for (Index piece = thread * turns; piece < (thread + 1) * turns; ++piece)
                          {
                              runPiece(group, piece, threads * turns, cacheUse, &faults);
                          }
                      }
                      else if (before * threads / allBytes == thread)
                      {
                          runPiece(group, 0, 1, cacheUse, &faults);
                      }
                      before += bytes;
                      first = group.end();
                  }
              });
    faults.report();
}

} // namespace gmx::prim::detail
