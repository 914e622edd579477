#include "gromacs/gpu_utils/cuda/platform.h"

#include <nvtx3/nvToolsExt.h>

#include "gromacs/gpu_utils/cuda/gpu_stream.h"
#include "gromacs/gpu_utils/cuda/runtime.h"
#include "gromacs/gpu_utils/detail/trace_range.h"
#include "gromacs/gpu_utils/transfer/cuda/copy_kernel.h"

namespace gmx::prim::detail
{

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
    const DeviceScope scope(gpu);
    check(cudaDeviceSynchronize(), "waiting for a GPU");
}

std::shared_ptr<StreamBackend> createGpuStream(Device gpu)
{
    return std::make_shared<GpuStream>(gpu, std::nullopt);
}

std::shared_ptr<StreamBackend> borrowGpuStream(Device gpu, CUstream_st* stream)
{
    return std::make_shared<GpuStream>(gpu, stream);
}

CUevent_st* createGpuEvent(Device gpu)
{
    const DeviceScope scope(gpu);
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
    return event;
}

void destroyGpuEvent(CUevent_st* event) noexcept
{
    succeeded(cudaEventDestroy(event));
}

bool isGpuEventReady(CUevent_st* event)
{
    return isFinished(cudaEventQuery(event));
}

void synchronizeGpuEvent(CUevent_st* event)
{
    check(cudaEventSynchronize(event), "waiting for an event");
}

bool pinHostMemory(void* memory, std::size_t bytes) noexcept
{
    return succeeded(
            cudaHostRegister(memory, bytes, cudaHostRegisterPortable | cudaHostRegisterMapped));
}

void unpinHostMemory(void* memory) noexcept
{
    succeeded(cudaHostUnregister(memory));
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
