#include "gromacs/gpu_utils/pinned_vector.h"

#include <cstdint>
#include <cstdlib>

#include "gromacs/gpu_utils/arrays/checks.h"
#include "gromacs/gpu_utils/arrays/overlap.h"
#include "gromacs/gpu_utils/cpu/host_memory.h"
#include "gromacs/gpu_utils/cuda/platform.h"
#include "gromacs/gpu_utils/detail/message.h"

namespace gmx::prim
{
namespace detail
{

void* allocatePinned(std::size_t count, std::size_t elementBytes)
{
    if (count > PTRDIFF_MAX / elementBytes)
    {
        fail<std::length_error>("a pinned array holds fewer than 2^63 bytes, but got ", count,
                                " elements of ", elementBytes);
    }
    constexpr std::size_t c_pageBytes = 4096;
    void* memory = allocateHost(count * elementBytes, c_pageBytes);
    pinHostMemory(memory, count * elementBytes);
    return memory;
}

void deallocatePinned(void* memory) noexcept
{
    unpinHostMemory(memory);
    std::free(memory);
}

} // namespace detail

ScopedPin::ScopedPin(const detail::AnyArray& array) : pinned_(nullptr, detail::unpinHostMemory)
{
    detail::requireDevice("an array that is pinned", array.device, Device::cpu());
    detail::requireHostAddress("an array that is pinned", array.data);
    const detail::ByteRange range = detail::regionOf(array).hull();
    if (range.size() > 0 && detail::pinHostMemory(range.begin, range.size()))
    {
        pinned_.reset(range.begin);
    }
}

} // namespace gmx::prim
