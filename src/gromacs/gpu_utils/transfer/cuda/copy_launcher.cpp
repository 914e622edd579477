#include "gromacs/gpu_utils/transfer/cuda/copy_launcher.h"

#include <algorithm>

#include "gromacs/gpu_utils/cpu/spin_wait.h"
#include "gromacs/gpu_utils/cuda/runtime.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/errors.h"
#include "gromacs/gpu_utils/transfer/cuda/launch_plan.h"

namespace gmx::prim::detail
{
namespace
{

//! An event delays a small copy by a fifth, so several share one.
constexpr Index c_bytesPerMark = Index{ 256 } << 10;

} // namespace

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

void CopyLauncher::launchWithinDevice(CopyTasks tasks, Direction direction)
{
    const auto launchNow = [&](const CopyLaunch& launch) { launch(stream_); };
    LaunchPlanner(stream_, direction, launchNow).addAll(tasks);
}

void CopyLauncher::beginTransfer(CallMode mode)
{
    mode_ = mode;
    prepareSignals();
    continuesTransfer_ = false;
}

Ticket CopyLauncher::launchAcrossBus(Direction direction, const TaskPart* parts, int count)
{
    const Ticket ticket = lastTicket_ + 1;
    if (count > 0)
    {
        Signal signal = { mailbox_, static_cast<unsigned*>(finishedBlocks_.get()), 0,
                          direction == Direction::Download, continuesTransfer_ };
        const auto launchNow = [&](const CopyLaunch& launch)
        {
            launch(stream_, signal);
            signal.continuesTransfer = true;
        };
        LaunchPlanner planner(stream_, direction, launchNow);
        for (const TaskPart* part = parts; part != parts + count; ++part)
        {
            planner.add(*part->task, part->ranges);
        }
        signal.ticket = ticket;
        launchNow(planner.last());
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

} // namespace gmx::prim::detail
