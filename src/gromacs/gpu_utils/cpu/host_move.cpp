#include "gromacs/gpu_utils/cpu/host_move.h"

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/cpu/scalar_move.h"
#include "gromacs/gpu_utils/cpu/tiled_move.h"
#include "gromacs/gpu_utils/planner/element_operation.h"

namespace gmx::prim::detail
{

bool moveOnHost(const Move& move, CacheUse cacheUse)
{
    constexpr Index c_leastTiledSize = 64;
    if (move.size() == 0)
    {
        return true;
    }
    const DefaultFloatMode mode;
    const int operation = ElementOperations::find(move);
    const Index done = move.size() >= c_leastTiledSize ? moveInTiles(move, operation, cacheUse) : 0;
    return done == move.extents[0]
           || moveScalars(sliced(move, 0, done, move.extents[0] - done), operation);
}

} // namespace gmx::prim::detail
