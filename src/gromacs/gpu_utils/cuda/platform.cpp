#include "gromacs/gpu_utils/cuda/platform.h"

#include <nvtx3/nvToolsExt.h>

#include "gromacs/gpu_utils/cuda/driver.h"
#include "gromacs/gpu_utils/cuda/gpu_context.h"
#include "gromacs/gpu_utils/cuda/gpu_stream.h"
#include "gromacs/gpu_utils/cuda/pointer_query.h"
#include "gromacs/gpu_utils/cuda/runtime.h"
#include "gromacs/gpu_utils/detail/trace_range.h"
#include "gromacs/gpu_utils/transfer/cuda/copy_kernel.h"

namespace gmx::prim::detail
{
namespace
{

//! For calls that any GPU can serve: a thread with no context borrows one that exists.
std::optional<ContextSwitch> borrowContext()
{
    const Driver* const cuda = driver();
    CUcontext current = nullptr;
    if (cuda != nullptr && cuda->getCurrentContext(&current) == CUDA_SUCCESS && current == nullptr)
    {
        for (int gpu = 0; gpu < gpuCount(); ++gpu)
        {
            unsigned flags = 0;
            int isActive = 0;
            if (cuda->getPrimaryContextState(gpu, &flags, &isActive) == CUDA_SUCCESS
                && isActive != 0)
            {
                return std::optional<ContextSwitch>(std::in_place, gpu);
            }
        }
    }
    return std::nullopt;
}

} // namespace

int gpuCount()
{
    int count = 0;
    return succeeded(cudaGetDeviceCount(&count)) ? count : 0;
}

int currentGpu()
{
    int index = 0;
    return succeeded(cudaGetDevice(&index)) ? index : 0;
}

int gpuHolding(const void* pointer)
{
    cudaPointerAttributes found{};
    const bool isKnown = succeeded(cudaPointerGetAttributes(&found, pointer)) && found.device >= 0;
    return isKnown ? found.device : currentGpu();
}

const char* whyGpuIsUnusable(int index)
{
    int count = 0;
    if (const cudaError_t error = cudaGetDeviceCount(&count); !succeeded(error))
    {
        return cudaGetErrorString(error);
    }
    if (index < 0 || index >= count)
    {
        return "CUDA lists no device with that ordinal";
    }
    return compiledArchitecture(capabilityOf(index)) == 0
                   ? "it is older than any in CMAKE_CUDA_ARCHITECTURES"
                   : nullptr;
}

std::string describeGpu(int index)
{
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index), "describing a GPU");
    return "GPU " + std::to_string(index) + " (" + properties.name + ", sm_"
           + std::to_string(10 * properties.major + properties.minor) + ", "
           + std::to_string(properties.totalGlobalMem >> 30) + " GiB)";
}

void synchronizeGpu(Device gpu)
{
    GpuContext::of(gpu).drain();
}

std::shared_ptr<StreamBackend> createGpuStream(Device gpu)
{
    return std::make_shared<GpuStream>(gpu, std::nullopt);
}

std::shared_ptr<StreamBackend> borrowGpuStream(Device gpu, CUstream_st* stream)
{
    return std::make_shared<GpuStream>(gpu, stream);
}

NativeEvent createGpuEvent(Device gpu)
{
    const DeviceScope scope(gpu);
    const GpuContext& context = GpuContext::of(gpu);
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
    return { event, { &context } };
}

void EventDeleter::operator()(CUevent_st* event) const noexcept
{
    if (context->isAlive())
    {
        const DeviceScope scope(context->device());
        succeeded(cudaEventDestroy(event));
    }
}

bool isGpuEventReady(const NativeEvent& event)
{
    const DeviceScope scope(event.get_deleter().context->device());
    const OutsideCapture outsideCapture;
    return isFinished(cudaEventQuery(event.get()));
}

void synchronizeGpuEvent(const NativeEvent& event)
{
    const DeviceScope scope(event.get_deleter().context->device());
    const OutsideCapture outsideCapture;
    check(cudaEventSynchronize(event.get()), "waiting for an event");
}

bool pinHostMemory(void* memory, std::size_t bytes) noexcept
{
    const std::optional<ContextSwitch> context = borrowContext();
    const OutsideCapture outsideCapture;
    return succeeded(
            cudaHostRegister(memory, bytes, cudaHostRegisterPortable | cudaHostRegisterMapped));
}

void unpinHostMemory(void* memory) noexcept
{
    if (memoryTypeOf(memory) == cudaMemoryTypeHost) // A reset has unpinned it otherwise.
    {
        const std::optional<ContextSwitch> context = borrowContext();
        const OutsideCapture outsideCapture;
        succeeded(cudaHostUnregister(memory));
    }
}

TraceRange::TraceRange(const char* name) noexcept
{
    nvtxRangePushA(name);
}

TraceRange::~TraceRange()
{
    nvtxRangePop();
}

} // namespace gmx::prim::detail
