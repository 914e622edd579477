#include "gromacs/reduction/cuda/workspace.h"

#include <algorithm>
#include <cstring>

#include "gromacs/gpu_utils/message.h"

namespace gmx::prim::detail
{

GridScratch* Workspace::scratch()
{
    if (scratch_ == nullptr)
    {
        scratch_ = allocateDeviceScratch(stream_.device(), sizeof(GridScratch));
    }
    return static_cast<GridScratch*>(scratch_.get());
}

Results Workspace::stage(const Results& results)
{
    if (results.device.isGpu())
    {
        return results;
    }
    if (stream_.isCapturing())
    {
        fail<std::logic_error>(
                "a CUDA graph cannot capture a result for the host; give a view of device memory");
    }
    const Index bytes = results.items * results.parts * results.partBytes;
    if (bytes > pinnedBytes_)
    {
        const Index grown = std::max({ bytes, 2 * pinnedBytes_, Index{ 1 } << 15 });
        pinned_ = allocateMappedScratch(stream_.device(), static_cast<std::size_t>(grown));
        pinnedBytes_ = grown;
    }
    Results staged = results;
    staged.data = static_cast<char*>(pinned_.get());
    staged.itemStride = results.parts * results.partBytes;
    staged.partStride = results.partBytes;
    return staged;
}

void Workspace::deliver(const Results& staged, const Results& results)
{
    if (results.device.isGpu())
    {
        return;
    }
    stream_.synchronize();
    for (Index item = 0; item < results.items; ++item)
    {
        for (Index part = 0; part < results.parts; ++part)
        {
            std::memcpy(&results.at<char>(item, part), &staged.at<char>(item, part),
                        static_cast<std::size_t>(results.partBytes));
        }
    }
}

} // namespace gmx::prim::detail
