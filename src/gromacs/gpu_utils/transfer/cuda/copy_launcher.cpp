#include "gromacs/gpu_utils/transfer/cuda/copy_launcher.h"

#include <algorithm>
#include <climits>
#include <utility>

#include "gromacs/gpu_utils/cpu/spin_wait.h"
#include "gromacs/gpu_utils/cuda/pointer_query.h"
#include "gromacs/gpu_utils/cuda/runtime.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/errors.h"
#include "gromacs/gpu_utils/transfer/plan/element_operation.h"

namespace gmx::prim::detail
{
namespace
{

//! An event delays a small copy by a fifth, so several share one.
constexpr Index c_bytesPerMark = Index{ 256 } << 10;

Job jobOf(const TaskPart& part, Index wantedTiles)
{
    const Conversion conversion(*part.task);
    return { *part.task, tilingOf(*part.task, part.ranges, wantedTiles), conversion,
             ElementOperations::find(conversion) };
}

} // namespace

HostMemory requireMemory(const CopyTask& task, Direction direction, Device gpu)
{
    const auto require = [&](const StridedBuffer& side, bool isOnHost, const char* what)
    {
        const Device device = isOnHost ? Device::cpu() : gpu;
        const cudaMemoryType high = requireMemoryOf(device, what, side.data);
        const cudaMemoryType low =
                side.isSplit() ? requireMemoryOf(device, what, side.data + side.lowOffset) : high;
        if (high == cudaMemoryTypeManaged && low == high)
        {
            return HostMemory::Managed;
        }
        return high == cudaMemoryTypeUnregistered && low == high ? HostMemory::Ordinary
                                                                 : HostMemory::Pinned;
    };
    const HostMemory from = require(task.from, direction == Direction::Upload, "the source");
    const HostMemory to = require(task.to, direction == Direction::Download, "the destination");
    return direction == Direction::Upload ? from : to;
}

void CopyLauncher::prepareSignals()
{
    if (mailbox_ == nullptr)
    {
        for (Mark& mark : marks_)
        {
            mark.event.emplace(stream_.device());
        }
        finishedBlocks_ = allocateDeviceScratch(stream_.device(), sizeof(unsigned));
        mailbox_ = stream_.mailbox();
    }
}

void CopyLauncher::launchWithinDevice(CopyTasks tasks)
{
    for (const CopyTask& task : tasks)
    {
        requireMemory(task, Direction::Copy, stream_.device());
    }
    if (std::any_of(tasks.begin(), tasks.end(),
                    [](const CopyTask& task) { return task.isChecked(); }))
    {
        prepareSignals();
    }
    Job jobs[c_tasksPerLaunch];
    int count = 0;
    for (const CopyTask& task : tasks)
    {
        jobs[count++] =
                jobOf({ &task, AxisRanges::whole(task) }, Index{ 2 } * stream_.multiprocessors());
        if (count == c_tasksPerLaunch || &task + 1 == tasks.end())
        {
            launchJobs(stream_, jobs, std::exchange(count, 0), INT_MAX, { mailbox_ });
        }
    }
}

void CopyLauncher::beginTransfer(CallMode mode)
{
    mode_ = mode;
    prepareSignals();
    continuesTransfer_ = false;
}

Ticket CopyLauncher::launchAcrossBus(Direction direction, const TaskPart* parts, int count)
{
    // These few blocks fill the bus, and leave most of the GPU to other streams.
    constexpr unsigned c_blocks = 64;

    const Ticket ticket = lastTicket_ + 1;
    if (count > 0)
    {
        Job jobs[c_tasksPerLaunch];
        std::transform(parts, parts + count, jobs,
                       [&](const TaskPart& part) { return jobOf(part, c_blocks); });
        launchJobs(stream_, jobs, count, c_blocks,
                   { mailbox_, static_cast<unsigned*>(finishedBlocks_.get()), ticket,
                     direction == Direction::Download, continuesTransfer_ });
        lastPosted_ = ticket;
        unmarkedBytes_ = 0;
    }
    else if (mode_ == CallMode::Async || unmarkedBytes_ >= c_bytesPerMark)
    {
        Mark& mark = marks_[marksMade_++ % marks_.size()];
        check(cudaEventRecord(mark.event->native(), stream_.native()), "recording an event");
        mark.ticket = ticket;
        unmarkedBytes_ = 0;
    }
    continuesTransfer_ = count > 0;
    return lastTicket_ = ticket;
}

void CopyLauncher::copyAcrossBus(char* to, const char* from, Index bytes)
{
    check(cudaMemcpyAsync(to, from, static_cast<std::size_t>(bytes), cudaMemcpyDefault,
                          stream_.native()),
          "copying");
    unmarkedBytes_ += std::max(bytes, c_bytesPerMark / 8);
    continuesTransfer_ = false;
}

bool CopyLauncher::hasFinished(Ticket ticket) const
{
    return ticket <= knownFinished_.load(std::memory_order_acquire)
           || ticket <= __atomic_load_n(&mailbox_->progress, __ATOMIC_ACQUIRE);
}

void CopyLauncher::waitFor(Ticket ticket)
{
    if (hasFinished(ticket))
    {
        return;
    }
    const Mark* next = nullptr;
    for (const Mark& mark : marks_)
    {
        next = mark.ticket >= ticket && (next == nullptr || mark.ticket < next->ticket) ? &mark
                                                                                        : next;
    }
    if (next != nullptr && (next->ticket == ticket || ticket > lastPosted_))
    {
        next->event->synchronize();
        knownFinished_.store(next->ticket, std::memory_order_release);
    }
    else if (ticket > lastPosted_)
    {
        waitForAll();
    }
    for (SpinWait spin; !hasFinished(ticket); spin.pause())
    {
        if (spin.isLong() && isFinished(cudaStreamQuery(stream_.native())) && !hasFinished(ticket))
        {
            fail<DeviceError>("a stream is idle, but its transfer has not reported its end");
        }
    }
}

void CopyLauncher::waitForAll()
{
    check(cudaStreamSynchronize(stream_.native()), "waiting for a stream");
    knownFinished_.store(lastTicket_, std::memory_order_release);
}

void CopyLauncher::raiseValueFault()
{
    mailbox_->faults.raise(Fault::ValueRange);
}

} // namespace gmx::prim::detail
