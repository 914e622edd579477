/*! \internal \file
 * \brief How a transfer's kernel follows the one before it, and tells the host of its end.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_CUDA_SIGNAL_CUH
#define MDPRIM_GPU_UTILS_TRANSFER_CUDA_SIGNAL_CUH

#include "gromacs/gpu_utils/cuda/launch_overlap.h"
#include "gromacs/gpu_utils/transfer/cuda/copy_kernel.h"

namespace gmx::prim::detail
{

__device__ inline void awaitSources(const Signal& signal)
{
    if (!signal.continuesTransfer)
    {
        waitForEarlierKernel();
    }
}

//! Comes after awaitSources(), once the block has little left to do.
__device__ inline void admitNextKernel(const Signal& signal)
{
    if (!signal.writesHost) // A download's next round would take the bus from this one.
    {
        letNextKernelStart();
    }
}

//! Every thread calls it last. The last block to finish with host memory posts the ticket.
__device__ inline void finishBlock(const Signal& signal)
{
    if (signal.finishedBlocks == nullptr)
    {
        return;
    }
    __syncthreads();
    letNextKernelStart();
    if (threadIdx.x != 0)
    {
        return;
    }
    waitForEarlierKernel(); // Tickets are posted in order, and the counter is shared.
    if (signal.writesHost)
    {
        __threadfence();
    }
    const unsigned others = gridDim.x * gridDim.y * gridDim.z - 1;
    if (others == 0 || atomicInc(signal.finishedBlocks, others) == others)
    {
        if (signal.writesHost)
        {
            __threadfence_system();
        }
        if (signal.ticket != 0)
        {
            *const_cast<volatile Ticket*>(&signal.mailbox->progress) = signal.ticket;
        }
    }
}

//! Reports \p faults, a set from faultBit().
__device__ inline void report(Mailbox* mailbox, unsigned faults)
{
    if (faults != 0 && mailbox != nullptr)
    {
        raiseEach(faults, &mailbox->faults);
    }
}

} // namespace gmx::prim::detail

#endif
