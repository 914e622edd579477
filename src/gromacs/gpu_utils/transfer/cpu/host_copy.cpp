#include "gromacs/gpu_utils/transfer/cpu/host_copy.h"

#include <algorithm>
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
bool convertInBuffers(const CopyTask& piece, int operation, char* sources, char* results)
{
    CopyTask dense = piece;
    dense.from = denseSide(piece, piece.to, piece.from, sources);
    dense.to = denseSide(piece, piece.to, piece.to, results);
    dense.mapRole = MapRole::None;
    dense.fillsHoles = false;
    const bool gathers = piece.mapRole == MapRole::Gather;
    const bool scatters = piece.mapRole == MapRole::Scatter;

    const auto load = [&](const StridedBuffer& from, const StridedBuffer& to, bool followsMap)
    {
        CopyTask task = plainCopy(piece, from, to, followsMap ? MapRole::Gather : MapRole::None);
        task.fillsHoles = followsMap;
        std::fill_n(task.fills, c_valueSlots, 0);
        copyOnHost(simplified(task), {});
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
    return copyOnHost(
            simplified(plainCopy(piece, denseSide(piece, piece.to, piece.to, results), piece.to,
                                 !gathers             ? piece.mapRole
                                 : piece.map.hasHoles ? MapRole::Mask
                                                      : MapRole::None)),
            {});
}

// NOLINTNEXTLINE(misc-no-recursion): as above.
bool convertInPieces(const CopyTask& task, int operation)
{
    constexpr Index c_scalars = 1536;
    alignas(c_lineBytes) char sources[c_scalars * sizeof(double)];
    alignas(c_lineBytes) char results[c_scalars * sizeof(double)];
    bool fits = true;
    forEachPart(task, task.to, c_scalars, [&](const CopyTask& piece)
                { fits = convertInBuffers(piece, operation, sources, results) && fits; });
    return fits;
}

} // namespace

// NOLINTNEXTLINE(misc-no-recursion): as above.
bool copyOnHost(const CopyTask& task, CacheUse cacheUse)
{
    constexpr Index c_leastTiledSize = 64;
    if (task.size() == 0)
    {
        return true;
    }
    const DefaultFloatMode mode;
    const int operation = ElementOperations::find(Conversion(task));
    bool fits = true;
    const Index done =
            task.size() >= c_leastTiledSize ? copyInTiles(task, operation, cacheUse, &fits) : 0;
    if (done == task.extents[0])
    {
        return fits;
    }
    const CopyTask rest = sliced(task, 0, done, task.extents[0] - done);
    const bool usesBuffers = operation == ElementOperations::c_last && !rest.isCopy()
                             && rest.size() >= c_leastTiledSize;
    return (usesBuffers ? convertInPieces(rest, operation) : copyScalars(rest, operation)) && fits;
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
