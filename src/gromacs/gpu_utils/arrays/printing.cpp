#include "gromacs/gpu_utils/arrays/printing.h"

#include <cstddef>
#include <vector>

#include "gromacs/gpu_utils/cuda/platform.h"
#include "gromacs/gpu_utils/transfer.h"

namespace gmx::prim::detail
{

namespace
{

constexpr Index c_mostPrintedWhole = 1000;
constexpr Index c_printedAtEachEnd = 3;

//! Prints the part of \p layout from \p axis on, where the earlier axes have \p indices.
// NOLINTNEXTLINE(misc-no-recursion): one level per axis.
void printAxis(std::ostream& out, const Layout& layout, int axis,
               Index (&indices)[Layout::c_maxRank], FunctionRef<void(Index)> printAt)
{
    if (axis == Layout::c_maxRank || axis == layout.rank())
    {
        printAt(layout.offset(indices[0], indices[1], indices[2]));
        return;
    }
    const Index extent = layout.size() > 0 ? layout.extent(axis) : 0;
    const bool elides = layout.size() > c_mostPrintedWhole && extent > 2 * c_printedAtEachEnd;
    out << '[';
    for (Index& i = indices[axis] = 0; i < extent; ++i)
    {
        out << (i > 0 ? ", " : "");
        if (elides && i == c_printedAtEachEnd)
        {
            out << "..., ";
            i = extent - c_printedAtEachEnd;
        }
        printAxis(out, layout, axis + 1, indices, printAt);
    }
    out << ']';
}

} // namespace

void printElements(std::ostream& out, const void* data, const Layout& layout, Device device,
                   const Stream* stream, std::size_t elementBytes,
                   FunctionRef<void(const void*)> printOne)
{
    if (stream == nullptr && device.isGpu())
    {
        synchronizeGpu(device);
    }
    const Stream reader = stream != nullptr ? *stream : Stream(device);
    // CUDA's vector types ask for up to 32 bytes of alignment.
    struct alignas(64) Block
    {
        std::byte bytes[64];
    };
    std::vector<Block> element(elementBytes / sizeof(Block) + 1);
    const auto bytes = static_cast<Index>(elementBytes);
    Index indices[Layout::c_maxRank] = {};
    printAxis(out, layout, 0, indices,
              [&](Index offset)
              {
                  download(reader,
                           viewOf(static_cast<const char*>(data) + offset * bytes, bytes, device),
                           viewOf(reinterpret_cast<char*>(element.data()), bytes));
                  printOne(element.data());
              });
}

} // namespace gmx::prim::detail
