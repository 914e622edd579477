/*! \internal \file
 * \brief Queues moves on a GPU stream, and follows their progress without events.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_MOVE_LAUNCHER_H
#define MDPRIM_GPU_UTILS_CUDA_MOVE_LAUNCHER_H

#include <cstddef>

#include "gromacs/gpu_utils/cuda/move_kernel.h"
#include "gromacs/gpu_utils/cuda/scratch.h"

namespace gmx::prim::detail
{

class GpuStream;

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

    //! Queues up to c_movesPerLaunch parts with one side in mapped host memory, under a new ticket.
    Ticket launchAcrossBus(Direction direction, const MovePart* parts, int count);

    Ticket lastTicket() const { return lastTicket_; }
    //! Returns whether the GPU is done with \p ticket's host memory. Any thread may ask.
    bool hasFinished(Ticket ticket) const;
    //! Waits until hasFinished(), or throws if the stream has failed.
    void waitFor(Ticket ticket) const;

    //! Notes that a value did not fit its destination. Any thread may, once a ticket is out.
    void raiseFault();
    //! Returns whether a fault has been noted since the last call.
    bool takeFault();

    //! Allocates what launches with tickets need, if that is not done yet.
    void prepareSignals();
    //! Returns whether queued kernels may use memory that this object will free.
    bool ownsMemory() const { return mailbox_ != nullptr; }

private:
    Mailbox* mailbox() const { return static_cast<Mailbox*>(mailbox_.get()); }

    const GpuStream& stream_;
    ScratchMemory mailbox_{ nullptr, nullptr };
    ScratchMemory finishedBlocks_{ nullptr, nullptr };
    Ticket lastTicket_ = 0;
};

} // namespace gmx::prim::detail

#endif
