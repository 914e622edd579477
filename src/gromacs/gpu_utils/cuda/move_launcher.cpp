#include "gromacs/gpu_utils/cuda/move_launcher.h"

#include <algorithm>
#include <climits>
#include <utility>

#include "gromacs/gpu_utils/cpu/spin_wait.h"
#include "gromacs/gpu_utils/cuda/runtime.h"
#include "gromacs/gpu_utils/errors.h"
#include "gromacs/gpu_utils/message.h"
#include "gromacs/gpu_utils/planner/element_operation.h"

namespace gmx::prim::detail
{
namespace
{

//! An event delays a small copy by a fifth, so several share one.
constexpr Index c_bytesPerMark = Index{ 256 } << 10;

Job jobOf(const MovePart& part, Index wantedTiles)
{
    return { *part.move, tilingOf(*part.move, part.comb, wantedTiles),
             ElementOperations::find(*part.move) };
}

} // namespace

void MoveLauncher::prepareSignals()
{
    if (mailbox_ == nullptr)
    {
        for (Mark& mark : marks_)
        {
            mark.event.emplace(stream_.device());
        }
        finishedBlocks_ = allocateDeviceScratch(stream_.device(), sizeof(unsigned));
        mailbox_ = allocateMappedScratch(stream_.device(), sizeof(Mailbox));
        *mailbox() = {};
    }
}

void MoveLauncher::launchWithinDevice(Moves moves)
{
    if (std::any_of(moves.begin(), moves.end(), [](const Move& move) { return move.isChecked(); }))
    {
        prepareSignals();
    }
    Job jobs[c_movesPerLaunch];
    int count = 0;
    for (const Move& move : moves)
    {
        jobs[count++] = jobOf({ &move, Comb::whole(move) }, Index{ 2 } * stream_.multiprocessors());
        if (count == c_movesPerLaunch || &move + 1 == moves.end())
        {
            launchJobs(stream_, jobs, std::exchange(count, 0), INT_MAX, { mailbox() });
        }
    }
}

void MoveLauncher::beginTransfer(Caller caller)
{
    caller_ = caller;
    prepareSignals();
    continuesTransfer_ = false;
}

Ticket MoveLauncher::launchAcrossBus(Direction direction, const MovePart* parts, int count)
{
    // These few blocks fill the bus, and leave most of the GPU to other streams.
    constexpr unsigned c_blocks = 64;

    const Ticket ticket = lastTicket_ + 1;
    if (count > 0)
    {
        Job jobs[c_movesPerLaunch];
        std::transform(parts, parts + count, jobs,
                       [&](const MovePart& part) { return jobOf(part, c_blocks); });
        launchJobs(stream_, jobs, count, c_blocks,
                   { mailbox(), static_cast<unsigned*>(finishedBlocks_.get()), ticket,
                     direction == Direction::Download, continuesTransfer_ });
        lastPosted_ = ticket;
        unmarkedBytes_ = 0;
    }
    else if (caller_ == Caller::GoesOn || unmarkedBytes_ >= c_bytesPerMark)
    {
        Mark& mark = marks_[marksMade_++ % marks_.size()];
        check(cudaEventRecord(mark.event->native(), stream_.native()), "recording an event");
        mark.ticket = ticket;
        unmarkedBytes_ = 0;
    }
    continuesTransfer_ = count > 0;
    return lastTicket_ = ticket;
}

void MoveLauncher::copyAcrossBus(char* to, const char* from, Index bytes)
{
    check(cudaMemcpyAsync(to, from, static_cast<std::size_t>(bytes), cudaMemcpyDefault,
                          stream_.native()),
          "copying");
    unmarkedBytes_ += std::max(bytes, c_bytesPerMark / 8);
    continuesTransfer_ = false;
}

bool MoveLauncher::hasFinished(Ticket ticket) const
{
    return ticket <= knownFinished_.load(std::memory_order_acquire)
           || ticket <= __atomic_load_n(&mailbox()->progress, __ATOMIC_ACQUIRE);
}

void MoveLauncher::waitFor(Ticket ticket)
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

void MoveLauncher::waitForAll()
{
    check(cudaStreamSynchronize(stream_.native()), "waiting for a stream");
    knownFinished_.store(lastTicket_, std::memory_order_release);
}

void MoveLauncher::raiseValueFault()
{
    __atomic_store_n(&mailbox()->hasValueFault, 1, __ATOMIC_RELAXED);
}

unsigned* MoveLauncher::indexFaultFlag()
{
    prepareSignals();
    return &mailbox()->hasIndexFault;
}

void MoveLauncher::reportFaults()
{
    const auto take = [](unsigned* flag)
    {
        return __atomic_load_n(flag, __ATOMIC_RELAXED) != 0
               && __atomic_exchange_n(flag, 0, __ATOMIC_RELAXED) != 0;
    };
    if (mailbox_ != nullptr && take(&mailbox()->hasIndexFault))
    {
        fail<std::out_of_range>(
                "earlier work on this stream met an index past the end of its table, such as a "
                "group with no factor; that item was left as it was");
    }
    if (mailbox_ != nullptr && take(&mailbox()->hasValueFault))
    {
        failValueRange();
    }
}

} // namespace gmx::prim::detail
