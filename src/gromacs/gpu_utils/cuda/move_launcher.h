/*! \internal \file
 * \brief Queues moves on a GPU stream, and follows their progress.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_MOVE_LAUNCHER_H
#define MDPRIM_GPU_UTILS_CUDA_MOVE_LAUNCHER_H

#include <array>
#include <atomic>
#include <optional>

#include "gromacs/gpu_utils/cuda/move_kernel.h"
#include "gromacs/gpu_utils/cuda/scratch.h"

namespace gmx::prim::detail
{

//! The part of a move that one launch runs.
struct MovePart
{
    const Move* move;
    Comb comb;
};

//! The stream's device must be current in each call.
class MoveLauncher
{
public:
    explicit MoveLauncher(const GpuStream& stream) : stream_(stream) {}

    //! Queues moves that touch device memory alone. A CUDA graph may capture them.
    void launchWithinDevice(Moves moves);

    //! Starts a transfer. Its launches may overlap each other, but no earlier work.
    void beginTransfer(Caller caller);
    //! Queues from none to c_movesPerLaunch parts with a side in mapped memory, under a new ticket.
    Ticket launchAcrossBus(Direction direction, const MovePart* parts, int count);
    //! Queues a plain copy on a copy engine. A later ticket covers it.
    void copyAcrossBus(char* to, const char* from, Index bytes);

    Ticket lastTicket() const { return lastTicket_; }
    //! Tells any thread whether the GPU is known to be done with \p ticket's host memory.
    bool hasFinished(Ticket ticket) const;
    //! Waits until hasFinished(), or throws if the stream has failed.
    void waitFor(Ticket ticket);
    //! Waits for the whole stream.
    void waitForAll();

    //! Notes that a value did not fit its destination. Any thread may, within a transfer.
    void raiseValueFault();
    //! Returns a word that a kernel sets if it skips an index out of range.
    unsigned* indexFaultFlag();
    //! Throws for one fault that has been noted, and forgets it.
    void reportFaults();

    //! Returns whether queued kernels may use memory that this object will free.
    bool ownsMemory() const { return mailbox_ != nullptr; }

private:
    //! An event that stands in for the kernel that would post a ticket.
    struct Mark
    {
        std::optional<Event> event;
        Ticket ticket = 0;
    };

    void prepareSignals();
    Mailbox* mailbox() const { return static_cast<Mailbox*>(mailbox_.get()); }

    const GpuStream& stream_;
    ScratchMemory mailbox_{ nullptr, nullptr };
    ScratchMemory finishedBlocks_{ nullptr, nullptr };
    //! Reused in turn.
    std::array<Mark, 16> marks_;
    std::size_t marksMade_ = 0;
    Ticket lastTicket_ = 0;
    //! The last ticket that a kernel will post.
    Ticket lastPosted_ = 0;
    //! What has been copied since the last mark or kernel, with a floor for each copy.
    Index unmarkedBytes_ = 0;
    Caller caller_ = Caller::Waits;
    std::atomic<Ticket> knownFinished_ = 0;
    bool continuesTransfer_ = false;
};

} // namespace gmx::prim::detail

#endif
