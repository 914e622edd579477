/*! \internal \file
 * \brief The kernels that run moves.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_MOVE_KERNEL_H
#define MDPRIM_GPU_UTILS_CUDA_MOVE_KERNEL_H

#include <cstdint>

#include "gromacs/gpu_utils/cuda/gpu_stream.h"
#include "gromacs/gpu_utils/planner/move.h"
#include "gromacs/gpu_utils/planner/tiling.h"
#include "gromacs/gpu_utils/stream_backend.h"

namespace gmx::prim::detail
{

//! The most moves that one launch takes: their descriptions fill 4 KiB of parameters.
constexpr int c_movesPerLaunch = 5;

struct Job
{
    Move move;
    Tiling tiling;
    //! The move's place in ElementOperations.
    int operation;
};

//! What kernels tell the host, in mapped memory.
struct Mailbox
{
    //! The ticket of the last launch that has finished with host memory.
    alignas(64) Ticket progress;
    //! Whether a value did not fit its destination.
    alignas(64) unsigned hasValueFault;
    //! Whether an item was skipped for an index past the end of its table.
    unsigned hasIndexFault;
};

struct Signal
{
    //! May be null if there is no ticket and no checked move.
    Mailbox* mailbox = nullptr;
    //! Counts finished blocks, in device memory. Zero between launches.
    unsigned* finishedBlocks = nullptr;
    //! What to post when all blocks have finished, or 0.
    Ticket ticket = 0;
    bool writesHost = false;
    //! Whether the launch before belongs to the same transfer, so that both may run at once.
    bool continuesTransfer = false;
};

//! Launches from one to c_movesPerLaunch jobs, on at most \p maxBlocks each.
void launchJobs(const GpuStream& stream, const Job* jobs, int count, unsigned maxBlocks,
                const Signal& signal);

//! Returns the newest architecture in this build that a GPU of \p capability can run, or 0.
int compiledArchitecture(int capability);

} // namespace gmx::prim::detail

#endif
