#include "gromacs/gpu_utils/cuda/platform.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/detail/trace_range.h"
#include "gromacs/gpu_utils/errors.h"

namespace gmx::prim::detail
{
namespace
{

constexpr const char* c_reason = "this library was built without CUDA";

//! For what needs a GPU's Device, which this build never hands out.
[[noreturn]] void failWithoutCuda()
{
    fail<DeviceError>(c_reason);
}

} // namespace

int gpuCount()
{
    return 0;
}

int currentGpu()
{
    return 0;
}

int gpuHolding(const void* /*pointer*/)
{
    return 0;
}

const char* whyGpuIsUnusable(int /*index*/)
{
    return c_reason;
}

std::string describeGpu(int /*index*/)
{
    failWithoutCuda();
}

void synchronizeGpu(Device /*gpu*/)
{
    failWithoutCuda();
}

std::shared_ptr<StreamBackend> createGpuStream(Device /*gpu*/)
{
    failWithoutCuda();
}

std::shared_ptr<StreamBackend> borrowGpuStream(Device /*gpu*/, CUstream_st* /*stream*/)
{
    failWithoutCuda();
}

NativeEvent createGpuEvent(Device /*gpu*/)
{
    failWithoutCuda();
}

void EventDeleter::operator()(CUevent_st* /*event*/) const noexcept {}

bool isGpuEventReady(const NativeEvent& /*event*/)
{
    failWithoutCuda();
}

void synchronizeGpuEvent(const NativeEvent& /*event*/)
{
    failWithoutCuda();
}

void requireAddressOn(Device /*device*/, const char* /*what*/, const void* /*pointer*/) {}

bool pinHostMemory(void* /*memory*/, std::size_t /*bytes*/) noexcept
{
    return false;
}

void unpinHostMemory(void* /*memory*/) noexcept {}

TraceRange::TraceRange(const char* /*name*/) noexcept {}

TraceRange::~TraceRange() = default;

} // namespace gmx::prim::detail
