#include "gromacs/gpu_utils/view.h"

#include <cstdint>
#include <cstdlib>

#include "gromacs/gpu_utils/message.h"
#include "gromacs/gpu_utils/stream_backend.h"

namespace gmx::prim::detail
{

void checkViewPointer(const void* data, const Layout& layout, std::size_t size,
                      std::size_t alignment)
{
    if (data == nullptr && layout.size() > 0)
    {
        fail("a view of ", layout, " needs memory, but its pointer is null");
    }
    if ((reinterpret_cast<std::uintptr_t>(data) & (alignment - 1)) != 0)
    {
        fail("a view's pointer must be aligned to ", alignment, " bytes, but it is ", data);
    }
    const Index span = std::abs(layout.offset(layout.paddedExtent(0)))
                       + std::abs(layout.paddedExtent(1) * layout.stride(1))
                       + std::abs(layout.paddedExtent(2) * layout.stride(2));
    if (static_cast<double>(span) * static_cast<double>(size) >= 0x1p60)
    {
        fail<std::length_error>("a view must span fewer than 2^60 bytes, but it is ", layout,
                                " of ", size, " bytes each");
    }
}

void failScatteredRows(Index row, Index components)
{
    fail("the rows of a pointer table must be contiguous, but row ", row, " does not start ",
         components, " elements after row ", row - 1);
}

void requireDevice(const char* what, Device location, Device expected)
{
    if (location != expected)
    {
        fail(what, " must be in the memory of ", expected, ", but its view says ", location);
    }
}

} // namespace gmx::prim::detail
