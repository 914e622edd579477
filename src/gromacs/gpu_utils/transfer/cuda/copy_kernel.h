/*! \internal \file
 * \brief The kernels that run tasks: a thread for each row, or for each scalar, or else tiles.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_CUDA_COPY_KERNEL_H
#define MDPRIM_GPU_UTILS_TRANSFER_CUDA_COPY_KERNEL_H

#include <cstdint>

#include "gromacs/gpu_utils/cuda/gpu_stream.h"
#include "gromacs/gpu_utils/detail/stream_backend.h"
#include "gromacs/gpu_utils/transfer/plan/item_job.h"
#include "gromacs/gpu_utils/transfer/plan/tiling.h"

namespace gmx::prim::detail
{

//! The most tasks that one launch takes. More parameters would slow every such launch down.
constexpr int c_tasksPerLaunch = 4;

struct TileJob
{
    CopyTask task;
    Tiling tiling;
    Conversion conversion;
};

struct Signal
{
    //! May be null if there is no ticket and no task that can fault.
    Mailbox* mailbox = nullptr;
    //! Counts finished blocks, in device memory. Zero between launches. Null off the bus.
    unsigned* finishedBlocks = nullptr;
    //! What to post when all blocks have finished, or 0.
    Ticket ticket = 0;
    bool writesHost = false;
    //! Whether the launch before belongs to the same transfer, so that both may run at once.
    bool continuesTransfer = false;
};

//! Launches from one to c_tasksPerLaunch jobs, on \p blocks for each of the \p repeats of each.
void launchItems(const GpuStream& stream, const ItemJob* jobs, int count, unsigned blocks,
                 unsigned repeats, const Signal& signal);
void launchRows(const GpuStream& stream, const RowJob& job, Mailbox* mailbox);
void launchTiles(const GpuStream& stream, const TileJob& job, unsigned blocks,
                 const Signal& signal);

//! Returns the newest architecture in this build that a GPU of \p capability can run, or 0.
int compiledArchitecture(int capability);

} // namespace gmx::prim::detail

#endif
