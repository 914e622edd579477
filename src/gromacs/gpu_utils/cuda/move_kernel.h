/*! \internal \file
 * \brief The one kernel that runs moves.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_MOVE_KERNEL_H
#define MDPRIM_GPU_UTILS_CUDA_MOVE_KERNEL_H

#include <cstdint>

#include <cuda_runtime_api.h>

#include "gromacs/gpu_utils/planner/move.h"
#include "gromacs/gpu_utils/planner/tiling.h"
#include "gromacs/gpu_utils/stream_backend.h"

namespace gmx::prim::detail
{

//! The most moves that one launch takes: their descriptions fill 4 KiB of parameters.
constexpr int c_movesPerLaunch = 6;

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
    alignas(64) int hasFault;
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
};

//! Launches up to c_movesPerLaunch jobs on at most \p maxBlocks each. With none it only signals.
void launchJobs(cudaStream_t stream, const Job* jobs, int count, unsigned maxBlocks,
                const Signal& signal);

//! Returns the least compute capability that this build has code for, such as 75.
int oldestArchitecture();

} // namespace gmx::prim::detail

#endif
