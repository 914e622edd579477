/*! \internal \file
 * \brief Picks the path across the bus for each task of an upload or download.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_CUDA_BUS_TRANSFER_H
#define MDPRIM_GPU_UTILS_TRANSFER_CUDA_BUS_TRANSFER_H

#include "gromacs/gpu_utils/transfer/cuda/copy_launcher.h"
#include "gromacs/gpu_utils/transfer/cuda/staging_ring.h"

namespace gmx::prim::detail
{

//! Does StreamBackend::start() for an upload or download. The stream's device must be current.
Ticket startBusTransfer(const GpuStream& stream, CopyLauncher& launcher, StagingRing& ring,
                        Direction direction, CallMode mode, CopyTasks tasks);

} // namespace gmx::prim::detail

#endif
