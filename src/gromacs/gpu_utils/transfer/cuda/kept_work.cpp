#include "gromacs/gpu_utils/transfer/cuda/kept_work.h"

#include <algorithm>
#include <vector>

#include "gromacs/gpu_utils/cuda/runtime.h"
#include "gromacs/gpu_utils/cuda/scratch.h"
#include "gromacs/gpu_utils/transfer/cuda/launch_plan.h"

namespace gmx::prim::detail
{
namespace
{

//! Pinning takes milliseconds, which an engine that prepares at each search cannot spare.
struct HostBuffers
{
    explicit HostBuffers(const GpuStream& /*stream*/) {}

    struct Buffer
    {
        std::shared_ptr<void> memory;
        std::size_t bytes;
    };
    //! Smallest first.
    std::vector<Buffer> buffers;
};

} // namespace

struct KeptLaunches
{
    std::vector<CopyLaunch> launches;
};

void keepLaunches(const Stream& stream, CopyTasks tasks, std::shared_ptr<KeptLaunches>* launches)
{
    if (*launches == nullptr)
    {
        *launches = std::make_shared<KeptLaunches>();
    }
    std::vector<CopyLaunch>& list = (*launches)->launches;
    list.clear();
    const auto keep = [&](const CopyLaunch& launch) { list.push_back(launch); };
    LaunchPlanner(GpuStream::of(stream), Direction::Copy, keep).addAll(tasks);
}

void launchAgain(const Stream& stream, const KeptLaunches& launches)
{
    const DeviceScope scope(stream.device());
    for (const CopyLaunch& launch : launches.launches)
    {
        launch(GpuStream::of(stream));
    }
}

std::shared_ptr<void> borrowHostBuffer(const Stream& stream, std::size_t bytes)
{
    using Buffer = HostBuffers::Buffer;
    const GpuStream::Lock turn = GpuStream::of(stream).lock();
    std::vector<Buffer>& buffers = GpuStream::of(stream).resource<HostBuffers>().buffers;
    const auto isFree = [](const Buffer& buffer) { return buffer.memory.use_count() == 1; };
    for (const Buffer& buffer : buffers)
    {
        if (isFree(buffer) && buffer.bytes >= bytes)
        {
            return buffer.memory;
        }
    }
    buffers.erase(std::remove_if(buffers.begin(), buffers.end(), isFree), buffers.end());
    const std::size_t roomy = bytes + bytes / 4;
    const auto place = std::find_if(buffers.begin(), buffers.end(),
                                    [&](const Buffer& buffer) { return buffer.bytes > roomy; });
    return buffers.insert(place, { allocateMappedScratch(stream.device(), roomy), roomy })->memory;
}

} // namespace gmx::prim::detail
