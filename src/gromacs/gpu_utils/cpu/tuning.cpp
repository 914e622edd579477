#include "gromacs/gpu_utils/cpu/tuning.h"

#include <algorithm>
#include <unistd.h>

namespace gmx::prim::detail
{

CacheSizes readCacheSizes()
{
    // A server core's, for a system that does not tell. It tells the last level of a whole socket.
    CacheSizes sizes = { Index{ 48 } << 10, Index{ 2 } << 20, Index{ 24 } << 20 };
#ifdef _SC_LEVEL1_DCACHE_SIZE
    const auto told = [](int name, Index usual) -> Index
    {
        const long bytes = sysconf(name);
        return bytes > 0 ? bytes : usual;
    };
    sizes = { told(_SC_LEVEL1_DCACHE_SIZE, sizes.first), told(_SC_LEVEL2_CACHE_SIZE, sizes.second),
              std::min(sizes.shared, told(_SC_LEVEL3_CACHE_SIZE, sizes.shared)) };
#endif
    return sizes;
}

} // namespace gmx::prim::detail
