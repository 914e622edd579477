#include "gromacs/gpu_utils/transfer/cuda/bus_transfer.h"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/gpu_utils/cuda/pointer_query.h"
#include "gromacs/gpu_utils/cuda/runtime.h"
#include "gromacs/gpu_utils/detail/message.h"

namespace gmx::prim::detail
{
namespace
{

//! Up to this size a second round would gain less than a copy engine's shorter latency.
constexpr Index c_mostImageBytes = Index{ 512 } << 10;
//! Behind a kernel, a copy engine starts later than another kernel does.
constexpr Index c_mostFetchedImageBytes = Index{ 128 } << 10;
//! Two chunks of this size stay in the last-level cache, and so cost no memory traffic.
Index chunkBytes(Direction direction)
{
    return std::max(Index{ 1 } << 20,
                    cacheSizes().shared / (direction == Direction::Upload ? 6 : 3));
}

//! Returns the share of a dense, pinned task that the GPU takes while the host stages the rest.
double balancedShare(const CopyTask& task, Direction direction)
{
    // Rough rates in GB/s. Only their ratios count, and only for speed.
    constexpr double c_busRate = 50;
    constexpr double c_threadRate = 5.5;
    // The host converts this much sooner than a kernel has read it.
    constexpr Index c_mostStagedBytes = Index{ 64 } << 10;
    constexpr Index c_leastSharedBytes = Index{ 512 } << 10;
    constexpr double c_leastShare = 0.2;

    const int hostBytes = sizeOf(hostSide(task, direction).type);
    const double narrowing = static_cast<double>(stagedScalarBytes(task)) / hostBytes;
    const Index bytes = task.size() * hostBytes;
    if (narrowing >= 1 || bytes < c_leastSharedBytes)
    {
        return narrowing < 1 && bytes <= c_mostStagedBytes ? 0 : 1;
    }
    const double hostRate = c_threadRate * availableThreads();
    const double share = 1 - hostRate / (c_busRate + hostRate * (1 - narrowing));
    return share < c_leastShare ? 0 : share;
}

//! How a GPU can reach the host side of a task.
struct HostMemory
{
    HostMemory(const CopyTask& task, Direction direction) : reach(hostReach(task, direction))
    {
        const StridedBuffer& side = hostSide(task, direction);
        const cudaMemoryType high =
                side.data != nullptr ? memoryTypeOf(side.data) : cudaMemoryTypeUnregistered;
        const cudaMemoryType low = side.isSplit() ? memoryTypeOf(side.data + side.lowOffset) : high;
        isShared = high != cudaMemoryTypeUnregistered || low != high;
        isManaged = high == cudaMemoryTypeManaged && low == high;
        if (isShared && low == high && reach.size() > 0)
        {
            mapped = isManaged ? reach.begin : mappedAddress(reach);
        }
    }

    //! Gives \p part the GPU's address for its host side.
    void translate(CopyTask* part, Direction direction) const
    {
        char*& address = (direction == Direction::Upload ? part->from : part->to).data;
        address = mapped + (address - reach.begin);
    }

    ByteRange reach;
    //! The GPU's address for the start of that, or null.
    char* mapped = nullptr;
    //! Whether queued work may write to it.
    bool isShared;
    bool isManaged;
};

//! Queues all of \p tasks in place, for a graph.
void capture(CopyLauncher* launcher, Direction direction, CopyTasks tasks)
{
    std::vector<CopyTask> inPlace(tasks.begin(), tasks.end());
    for (CopyTask& task : inPlace)
    {
        if (const HostMemory memory(task, direction); memory.mapped != nullptr)
        {
            memory.translate(&task, direction);
        }
        else if (memory.reach.size() > 0)
        {
            fail<std::logic_error>("a CUDA graph captures an upload or download only if each host "
                                   "array is pinned");
        }
    }
    launcher->launchWithinDevice({ inPlace.data(), inPlace.size() }, direction);
}

class BusTransfer
{
public:
    BusTransfer(const GpuStream& stream, CopyLauncher& launcher, StagingRing& ring,
                Direction direction, CallMode mode) :
        stream_(stream), launcher_(launcher), ring_(ring), direction_(direction), mode_(mode)
    {}

    Ticket start(CopyTasks tasks)
    {
        if (stream_.isCapturing())
        {
            fail<std::logic_error>("an upload or download works on the host too, so a CUDA graph "
                                   "captures only a prepared one, of pinned memory");
        }
        Index stagedBytes = 0;
        for (const CopyTask& task : tasks)
        {
            ring_.completeDownloadsInto(hostReach(task, direction_), direction_);
            stagedBytes += StagedChunk::bufferBytes(task, direction_, BusPath::Pipelined);
        }
        path_ = stagedBytes > StagingRing::c_mostChunkBytes ? BusPath::Chunked : BusPath::Pipelined;
        launcher_.beginTransfer(mode_);

        bool mustWait = direction_ == Direction::Download;
        for (CopyTask task : tasks)
        {
            const Index image = tasks.count == 1 ? imageBytes(task, direction_) : 0;
            const double share = takeDirectShare(&task);
            hasDirectShare_ = hasDirectShare_ || share > 0;
            mustWait = mustWait || hasDirectShare_ || task.isChecked();
            if (share == 0 && image > 0
                && image <= (direction_ == Direction::Upload ? c_mostImageBytes
                                                             : c_mostFetchedImageBytes))
            {
                path_ = BusPath::Image;
                stagedBytes = image;
            }
            if (task.size() > 0)
            {
                ring_.reserve(stagedBytes);
                stage(task);
            }
        }
        launchGroups();
        return mustWait && tasks.count > 0 ? launcher_.lastTicket() : 0;
    }

private:
    //! Tasks that wait to be launched together.
    struct Group
    {
        CopyTask tasks[c_tasksPerLaunch];
        std::size_t count = 0;

        bool isFull() const { return count == c_tasksPerLaunch; }
        CopyTasks take() { return { tasks, std::exchange(count, 0) }; }
    };

    //! Takes from \p task the share that the GPU reads or writes in place, and returns that share.
    double takeDirectShare(CopyTask* task)
    {
        const HostMemory memory(*task, direction_);
        const bool suitsBus = memory.mapped != nullptr && !task->isConstant()
                              && isDenseOnHost(*task, direction_)
                              && !(direction_ == Direction::Download && task->arithmetic.adds);
        // The host cannot touch managed memory in stream order, so the GPU does all the work.
        double share = memory.isManaged && memory.mapped != nullptr ? 1
                       : suitsBus ? balancedShare(*task, direction_)
                                  : 0;
        if (direction_ == Direction::Upload && share < 1 && memory.isShared)
        {
            // Work that is still queued may write to the source, so the host must not read it yet.
            if (mode_ == CallMode::Async && memory.mapped != nullptr
                && !isFinished(cudaStreamQuery(stream_.native())))
            {
                share = 1;
            }
            else
            {
                launcher_.waitForAll();
            }
        }
        if (share > 0)
        {
            if (direct_.isFull())
            {
                launchGroups();
            }
            const Cut cut = cutOf(*task, hostSide(*task, direction_), 16);
            const Index extent = task->extents[cut.axis];
            const Index rest = static_cast<Index>((1 - share) * static_cast<double>(extent))
                               / cut.granule * cut.granule;
            CopyTask& part = direct_.tasks[direct_.count++] =
                    sliced(*task, cut.axis, rest, extent - rest);
            if (direction_ == Direction::Download)
            {
                ring_.noteDirectDownload(memory.reach,
                                         launcher_.lastTicket() + 1); // Direct tasks go first.
            }
            memory.translate(&part, direction_);
            task->extents[cut.axis] = rest;
        }
        return share;
    }

    void stage(const CopyTask& task)
    {
        const Index most =
                path_ == BusPath::Chunked ? chunkBytes(direction_) : StagingRing::c_mostChunkBytes;
        forEachStagedPart(task, direction_, most,
                          [&](const CopyTask& part)
                          {
                              const Index bytes = StagedChunk::bufferBytes(part, direction_, path_);
                              if (staged_.isFull() || groupBytes_ + bytes > most)
                              {
                                  launchGroups();
                              }
                              staged_.tasks[staged_.count++] = part;
                              groupBytes_ += bytes;
                          });
    }

    void launchGroups()
    {
        if (direct_.count > 0)
        {
            launchDirect(direct_.take());
        }
        if (staged_.count > 0)
        {
            // The whole buffer holds up less a caller that goes on, or one behind a direct share.
            const bool recycles =
                    path_ == BusPath::Chunked && mode_ == CallMode::Blocking && !hasDirectShare_;
            ring_.start(direction_, path_, staged_.take(), std::exchange(groupBytes_, 0),
                        recycles ? 2 * chunkBytes(direction_) : std::numeric_limits<Index>::max());
        }
    }

    void launchDirect(CopyTasks tasks)
    {
        TaskPart parts[c_tasksPerLaunch];
        int count = 0;
        for (const CopyTask& task : tasks)
        {
            const Index bytes = plainCopyBytes(task);
            if (bytes > (tasks.count == 1 ? 0 : c_mostImageBytes))
            {
                launcher_.copyAcrossBus(task.to.data, task.from.data, bytes);
            }
            else
            {
                parts[count++] = { &task, AxisRanges::whole(task) };
            }
        }
        launcher_.launchAcrossBus(direction_, parts, count);
    }

    const GpuStream& stream_;
    CopyLauncher& launcher_;
    StagingRing& ring_;
    Direction direction_;
    CallMode mode_;
    BusPath path_ = BusPath::Pipelined;
    bool hasDirectShare_ = false;
    Group direct_;
    Group staged_;
    Index groupBytes_ = 0;
};

} // namespace

Ticket startBusTransfer(const GpuStream& stream, CopyLauncher& launcher, StagingRing& ring,
                        Direction direction, CallMode mode, CopyTasks tasks)
{
    if (mode == CallMode::Captured)
    {
        capture(&launcher, direction, tasks);
        return 0;
    }
    return BusTransfer(stream, launcher, ring, direction, mode).start(tasks);
}

} // namespace gmx::prim::detail
