#include "gromacs/sorting/cpu/scratch.h"

#include <memory>

#include "gromacs/gpu_utils/cpu/host_memory.h"
#include "gromacs/gpu_utils/cpu/tuning.h"

namespace gmx::prim::detail
{

void* sortingScratch(std::size_t bytes)
{
    thread_local std::unique_ptr<void, void (*)(void*)> memory(nullptr, std::free);
    thread_local std::size_t capacity = 0;
    if (bytes > capacity)
    {
        memory.reset();
        capacity = 0;
        // The number of atoms on a rank drifts, which should not allocate each time.
        const std::size_t grown = bytes + bytes / 4;
        memory.reset(allocateHost(grown, c_lineBytes));
        capacity = grown;
    }
    return memory.get();
}

} // namespace gmx::prim::detail
