/*! \internal \file
 * \brief The host's fast path: tiles are put in the destination's order, then converted in runs.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_CPU_TILED_COPY_H
#define MDPRIM_GPU_UTILS_TRANSFER_CPU_TILED_COPY_H

#include "gromacs/gpu_utils/transfer/cpu/host_copy.h"
#include "gromacs/gpu_utils/transfer/plan/copy_task.h"

namespace gmx::prim::detail
{

/*! \brief Runs the start of \p task, and returns how many indices of axis 0 it has done.
 *
 * That is none unless the destination has contiguous runs and there is no map. A partial last pack
 * is left too. \p operation is its place in ElementOperations. Clears \p fits as that does.
 */
Index copyInTiles(const CopyTask& task, int operation, CacheUse cacheUse, bool* fits);

} // namespace gmx::prim::detail

#endif
