#include "gromacs/gpu_utils/cuda/workspace.h"

#include <algorithm>
#include <cstddef>

namespace gmx::prim::detail
{

GridScratch* Workspace::scratch(Index words)
{
    const auto bytesFor = [](Index count)
    { return offsetof(GridScratch, words) + count * sizeof(std::int64_t); };
    // A few sizes serve all calls.
    Index rounded = GridScratch::c_words;
    while (rounded / 4 >= std::max<Index>(words, 2048))
    {
        rounded /= 4;
    }
    const std::size_t bytes = bytesFor(rounded);
    if (stream_.isCapturing())
    {
        // The graph keeps it from here on.
        return static_cast<GridScratch*>(stream_.allocate(Purpose::Zeros, bytes).get());
    }
    if (bytes > bytes_)
    {
        scratch_ = stream_.allocate(Purpose::Zeros, bytes);
        bytes_ = bytes;
    }
    return static_cast<GridScratch*>(scratch_.get());
}

} // namespace gmx::prim::detail
