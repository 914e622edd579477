/*! \internal \file
 * \brief The kernels that run tasks.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_CUDA_COPY_KERNEL_H
#define MDPRIM_GPU_UTILS_TRANSFER_CUDA_COPY_KERNEL_H

#include <cstdint>

#include "gromacs/gpu_utils/cuda/gpu_stream.h"
#include "gromacs/gpu_utils/detail/stream_backend.h"
#include "gromacs/gpu_utils/transfer/plan/conversion.h"
#include "gromacs/gpu_utils/transfer/plan/tiling.h"

namespace gmx::prim::detail
{

//! The most tasks that one launch takes: their descriptions fill 4 KiB of parameters.
constexpr int c_tasksPerLaunch = 4;

struct Job
{
    CopyTask task;
    Tiling tiling;
    Conversion conversion;
    //! The task's place in ElementOperations.
    int operation;
};

struct Signal
{
    //! May be null if there is no ticket and no checked task.
    Mailbox* mailbox = nullptr;
    //! Counts finished blocks, in device memory. Zero between launches.
    unsigned* finishedBlocks = nullptr;
    //! What to post when all blocks have finished, or 0.
    Ticket ticket = 0;
    bool writesHost = false;
    //! Whether the launch before belongs to the same transfer, so that both may run at once.
    bool continuesTransfer = false;
};

//! Launches from one to c_tasksPerLaunch jobs, on at most \p maxBlocks each.
void launchJobs(const GpuStream& stream, const Job* jobs, int count, unsigned maxBlocks,
                const Signal& signal);

//! Returns the newest architecture in this build that a GPU of \p capability can run, or 0.
int compiledArchitecture(int capability);

} // namespace gmx::prim::detail

#endif
