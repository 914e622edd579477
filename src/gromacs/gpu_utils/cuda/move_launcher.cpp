#include "gromacs/gpu_utils/cuda/move_launcher.h"

#include <algorithm>
#include <climits>

#include "gromacs/gpu_utils/cpu/spin_wait.h"
#include "gromacs/gpu_utils/cuda/gpu_stream.h"
#include "gromacs/gpu_utils/cuda/runtime.h"
#include "gromacs/gpu_utils/errors.h"
#include "gromacs/gpu_utils/message.h"
#include "gromacs/gpu_utils/planner/element_operation.h"
#include "gromacs/gpu_utils/tune.h"

namespace gmx::prim::detail
{
namespace
{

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
        jobs[count++] = jobOf({ &move, Comb::whole(move) },
                              Index{ tune("TILES_PER_SM", 2) } * stream_.multiprocessors());
        if (count == c_movesPerLaunch || &move + 1 == moves.end())
        {
            launchJobs(stream_.native(), jobs, count, tune("D2D_BLOCKS", INT_MAX), { mailbox() });
            count = 0;
        }
    }
}

Ticket MoveLauncher::launchAcrossBus(Direction direction, const MovePart* parts, int count)
{
    // These few blocks fill the bus, and leave most of the GPU to other streams.
    const unsigned c_blocks = tune("BUS_BLOCKS", 48);

    prepareSignals();
    Job jobs[c_movesPerLaunch];
    std::transform(parts, parts + count, jobs,
                   [&](const MovePart& part) { return jobOf(part, c_blocks); });
    const Signal signal = { mailbox(), static_cast<unsigned*>(finishedBlocks_.get()),
                            lastTicket_ + 1, direction == Direction::Download };
    launchJobs(stream_.native(), jobs, count, c_blocks, signal);
    return ++lastTicket_;
}

bool MoveLauncher::hasFinished(Ticket ticket) const
{
    return ticket == 0 || __atomic_load_n(&mailbox()->progress, __ATOMIC_ACQUIRE) >= ticket;
}

void MoveLauncher::waitFor(Ticket ticket) const
{
    for (SpinWait spin; !hasFinished(ticket); spin.pause())
    {
        if (spin.isLong() && isFinished(cudaStreamQuery(stream_.native())) && !hasFinished(ticket))
        {
            fail<DeviceError>("a stream is idle, but its transfer has not reported its end");
        }
    }
}

void MoveLauncher::raiseFault()
{
    __atomic_store_n(&mailbox()->hasFault, 1, __ATOMIC_RELAXED);
}

bool MoveLauncher::takeFault()
{
    return mailbox_ != nullptr && __atomic_load_n(&mailbox()->hasFault, __ATOMIC_RELAXED) != 0
           && __atomic_exchange_n(&mailbox()->hasFault, 0, __ATOMIC_RELAXED) != 0;
}

} // namespace gmx::prim::detail
