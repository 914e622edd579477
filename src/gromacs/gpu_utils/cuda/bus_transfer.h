/*! \internal \file
 * \brief Picks the path across the bus for each move of an upload or download.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_BUS_TRANSFER_H
#define MDPRIM_GPU_UTILS_CUDA_BUS_TRANSFER_H

#include "gromacs/gpu_utils/cuda/move_launcher.h"
#include "gromacs/gpu_utils/cuda/staging_ring.h"

namespace gmx::prim::detail
{

//! Does StreamBackend::start() for an upload or download. The stream's device must be current.
Ticket startBusTransfer(const GpuStream& stream, MoveLauncher& launcher, StagingRing& ring,
                        Direction direction, Caller caller, Moves moves);

} // namespace gmx::prim::detail

#endif
