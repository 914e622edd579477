/*! \internal \file
 * \brief The host's fast path: tiles are put in the destination's order, then converted in runs.
 */
#ifndef MDPRIM_GPU_UTILS_CPU_TILED_MOVE_H
#define MDPRIM_GPU_UTILS_CPU_TILED_MOVE_H

#include "gromacs/gpu_utils/cpu/host_move.h"
#include "gromacs/gpu_utils/planner/move.h"

namespace gmx::prim::detail
{

/*! \brief Runs the start of \p move, and returns how many indices of axis 0 it has done.
 *
 * That is none unless the destination has contiguous runs, there is no map, and \p operation, its
 * place in ElementOperations, has a vector loop. A partial last pack is left too.
 */
Index moveInTiles(const Move& move, int operation, CacheUse cacheUse);

} // namespace gmx::prim::detail

#endif
