#include "gromacs/gpu_utils/cuda/workspace.h"

#include <algorithm>
#include <cstring>

#include "gromacs/gpu_utils/cuda/runtime.h"

namespace gmx::prim::detail
{

GridScratch* Workspace::scratchOfGraph(cudaGraph_t graph, unsigned long long capture)
{
    using Flag = std::shared_ptr<std::atomic<bool>>;
    const auto find = [this](const auto& matches)
    { return std::find_if(graphScratches_.begin(), graphScratches_.end(), matches); };
    auto found = find([capture](const GraphScratch& scratch)
                      { return *scratch.isInUse && scratch.capture == capture; });
    if (found == graphScratches_.end())
    {
        found = find([](const GraphScratch& scratch) { return !*scratch.isInUse; });
        if (found == graphScratches_.end())
        {
            found = graphScratches_.insert(
                    found, { allocateDeviceScratch(stream_.device(), sizeof(GridScratch)), capture,
                             std::make_shared<std::atomic<bool>>(false) });
        }
        const auto release = [](void* flag)
        { **std::unique_ptr<Flag>(static_cast<Flag*>(flag)) = false; };
        auto flag = std::make_unique<Flag>(found->isInUse);
        cudaUserObject_t object = nullptr;
        check(cudaUserObjectCreate(&object, flag.get(), release, 1, cudaUserObjectNoDestructorSync),
              "capturing a reduction");
        **flag.release() = true;
        const cudaError_t error = cudaGraphRetainUserObject(graph, object);
        succeeded(cudaUserObjectRelease(object));
        check(error, "capturing a reduction");
        found->capture = capture;
    }
    return static_cast<GridScratch*>(found->memory.get());
}

GridScratch* Workspace::scratch()
{
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    unsigned long long capture = 0;
    cudaGraph_t graph = nullptr;
    check(cudaStreamGetCaptureInfo(stream_.native(), &status, &capture, &graph),
          "querying a stream");
    if (status == cudaStreamCaptureStatusActive)
    {
        return scratchOfGraph(graph, capture);
    }
    if (scratch_ == nullptr)
    {
        scratch_ = allocateDeviceScratch(stream_.device(), sizeof(GridScratch));
    }
    return static_cast<GridScratch*>(scratch_.get());
}

} // namespace gmx::prim::detail
