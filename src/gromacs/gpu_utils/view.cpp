#include "gromacs/gpu_utils/view.h"

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/gpu_utils/cpu/tuning.h"
#include "gromacs/gpu_utils/detail/message.h"

namespace gmx::prim::detail
{

void checkViewPointer(void* data, const Layout& layout, std::size_t size, std::size_t alignment)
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

void requireContiguousRows(const void* rows, Index count, Index rowBytes)
{
    const auto address = [rows](Index row)
    {
        std::uintptr_t value = 0;
        std::memcpy(&value, static_cast<const char*>(rows) + row * sizeof(value), sizeof(value));
        return value;
    };
    const auto error = [=](Index row) { return address(row) - address(row - 1) - rowBytes; };

    std::atomic<bool> isContiguous = true;
    onThreads(count >= c_termsWorthThreads,
              [&](int thread, int threads)
              {
                  const Share share = shareOf(count, thread, threads);
                  std::uintptr_t errors = 0;
                  for (Index row = std::max<Index>(share.first, 1); row < share.first + share.count;
                       ++row)
                  {
                      errors |= error(row);
                  }
                  if (errors != 0)
                  {
                      isContiguous = false;
                  }
              });
    for (Index row = 1; !isContiguous && row < count; ++row)
    {
        if (error(row) != 0)
        {
            fail("the rows of a pointer table must be contiguous, but row ", row,
                 " does not start ", rowBytes, " bytes after row ", row - 1);
        }
    }
}

void requireIterable(const Layout& layout, Device device)
{
    if (!layout.isDense())
    {
        failAccessOnHost(Misuse::Gaps, nullptr, layout, device, 0, 0);
    }
    if (device.isGpu() && layout.size() > 0)
    {
        fail("host code cannot iterate over the memory of ", device,
             "; call toHost(), or give data() to a GPU algorithm");
    }
}

void requireReshapable(const Layout& layout, const Layout& wanted)
{
    if (!layout.isDense())
    {
        fail("only a dense array can be reshaped, but this one is ", layout, "; copy it instead");
    }
    if (wanted.storageSize() != layout.size())
    {
        fail("a new shape must take the same ", layout.size(), " elements, but ", wanted, " takes ",
             wanted.storageSize());
    }
}

} // namespace gmx::prim::detail
