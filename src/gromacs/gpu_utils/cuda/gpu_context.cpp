#include "gromacs/gpu_utils/cuda/gpu_context.h"

#include <mutex>
#include <vector>

#include "gromacs/gpu_utils/cuda/driver.h"
#include "gromacs/gpu_utils/cuda/runtime.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/errors.h"

namespace gmx::prim::detail
{
namespace
{

//! Returns the number that the driver gave the allocation at \p memory, or 0 if there is none.
unsigned long long allocationNumber(const void* memory)
{
    unsigned long long number = 0;
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_BUFFER_ID;
    void* value = &number;
    if (const Driver* const cuda = driver())
    {
        cuda->getPointerAttributes(1, &attribute, &value, reinterpret_cast<CUdeviceptr>(memory));
    }
    return number;
}

struct Contexts
{
    std::mutex mutex;
    std::vector<std::unique_ptr<GpuContext>> all;
};

} // namespace

GpuContext::GpuContext(Device gpu, CUctx_st* handle) : device_(gpu), handle_(handle), memory_(*this)
{
    check(cudaMalloc(&witness_, 1), "starting on a GPU");
    witnessNumber_ = allocationNumber(witness_);
}

GpuContext& GpuContext::of(Device gpu)
{
    const DeviceScope scope(gpu);
    const OutsideCapture outsideCapture;
    check(cudaFree(nullptr), "starting on a GPU"); // Gives this thread a context.
    const Driver* const cuda = driver();
    CUcontext handle = nullptr;
    if (cuda == nullptr || cuda->getCurrentContext(&handle) != CUDA_SUCCESS)
    {
        fail<DeviceError>("CUDA's driver names no context for ", gpu);
    }

    static Contexts& s_contexts = *new Contexts();
    const std::lock_guard lock(s_contexts.mutex);
    for (auto known = s_contexts.all.rbegin(); known != s_contexts.all.rend(); ++known)
    {
        if ((*known)->handle_ == handle && (*known)->isAlive())
        {
            return **known;
        }
    }
    s_contexts.all.reserve(s_contexts.all.size() + 1);
    return *s_contexts.all.emplace_back(new GpuContext(gpu, handle));
}

std::shared_ptr<GpuContext> GpuContext::open(Device gpu)
{
    GpuContext& context = of(gpu);
    ++context.streams_;
    return { &context, [](GpuContext* closed)
             {
                 if (--closed->streams_ == 0)
                 {
                     closed->memory_.freeAllSpare();
                 }
             } };
}

bool GpuContext::isAlive() const noexcept
{
    return allocationNumber(witness_) == witnessNumber_;
}

void GpuContext::requireAlive() const
{
    if (!isAlive())
    {
        fail<DeviceError>(device_,
                          " was reset, so what was made on it before can only be destroyed");
    }
}

void GpuContext::drain() const
{
    // cudaDeviceSynchronize would break a capture. cudaFree waits as long, and does not.
    const DeviceScope scope(device_);
    const OutsideCapture outsideCapture;
    void* memory = nullptr;
    check(cudaMalloc(&memory, 1), "waiting for a GPU");
    check(cudaFree(memory), "waiting for a GPU");
}

} // namespace gmx::prim::detail
