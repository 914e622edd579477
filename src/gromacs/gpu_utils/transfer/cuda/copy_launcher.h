/*! \internal \file
 * \brief Queues tasks on a GPU stream, and follows their progress.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_CUDA_COPY_LAUNCHER_H
#define MDPRIM_GPU_UTILS_TRANSFER_CUDA_COPY_LAUNCHER_H

#include <array>
#include <atomic>
#include <optional>

#include "gromacs/gpu_utils/cuda/scratch.h"
#include "gromacs/gpu_utils/transfer/cuda/copy_kernel.h"

namespace gmx::prim::detail
{

//! The part of a task that one launch runs.
struct TaskPart
{
    const CopyTask* task;
    AxisRanges ranges;
};

//! The stream's device must be current in each call.
class CopyLauncher
{
public:
    explicit CopyLauncher(GpuStream& stream) : stream_(stream) {}

    //! Queues tasks whose memory the GPU can all reach, with no ticket. A graph may capture them.
    void launchWithinDevice(CopyTasks tasks, Direction direction = Direction::Copy);

    //! Starts a transfer. Its launches may overlap each other, but no earlier work.
    void beginTransfer(CallMode mode);
    //! Queues from none to c_tasksPerLaunch parts with a side in mapped memory, under a new ticket.
    Ticket launchAcrossBus(Direction direction, const TaskPart* parts, int count);
    //! Queues a plain copy on a copy engine. A later ticket covers it.
    void copyAcrossBus(char* to, const char* from, Index bytes);

    Ticket lastTicket() const { return lastTicket_; }
    //! Tells any thread whether the GPU is known to be done with \p ticket's host memory.
    bool hasFinished(Ticket ticket) const;
    //! Waits until hasFinished(), or throws if the stream has failed.
    void waitFor(Ticket ticket);
    //! Waits for the whole stream.
    void waitForAll();

    //! Returns where any thread may raise a fault, within a transfer.
    Faults* faults() const { return &mailbox_->faults; }

private:
    //! An event that stands in for the kernel that would post a ticket.
    struct Mark
    {
        std::optional<Event> event;
        Ticket ticket = 0;
    };

    void prepareSignals();

    GpuStream& stream_;
    //! The stream's, once prepareSignals() has been called.
    Mailbox* mailbox_ = nullptr;
    ScratchMemory finishedBlocks_{ nullptr, nullptr };
    //! Reused in turn.
    std::array<Mark, 16> marks_;
    std::size_t marksMade_ = 0;
    Ticket lastTicket_ = 0;
    //! The last ticket that a kernel will post.
    Ticket lastPosted_ = 0;
    //! What has been copied since the last mark or kernel, with a floor for each copy.
    Index unmarkedBytes_ = 0;
    CallMode mode_ = CallMode::Blocking;
    std::atomic<Ticket> knownFinished_ = 0;
    bool continuesTransfer_ = false;
};

} // namespace gmx::prim::detail

#endif
