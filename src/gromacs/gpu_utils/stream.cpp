#include "gromacs/gpu_utils/stream.h"

#include "gromacs/gpu_utils/cpu/cpu_stream.h"
#include "gromacs/gpu_utils/cuda/platform.h"
#include "gromacs/gpu_utils/detail/message.h"

namespace gmx::prim
{

Stream::Stream(Device device) :
    device_(device),
    backend_(device.isGpu() ? detail::createGpuStream(device) : detail::createCpuStream())
{}

Stream::Stream(CUstream_st* borrowed) : Stream(Device::gpu(detail::currentGpu()), borrowed) {}

Stream::Stream(Device gpu, CUstream_st* borrowed) : device_(gpu)
{
    if (!gpu.isGpu())
    {
        detail::fail("a borrowed CUDA stream needs a GPU, but the device is the CPU");
    }
    backend_ = detail::borrowGpuStream(gpu, borrowed);
}

CUstream_st* Stream::native() const
{
    return backend_->native();
}

void Stream::synchronize() const
{
    backend_->finishAll();
    backend_->reportFaults();
}

void Stream::wait(const Event& event) const
{
    if (event.native() != nullptr)
    {
        backend_->wait(event);
    }
}

void Stream::wait(const Stream& other) const
{
    if (other.device().isGpu())
    {
        backend_->wait(other);
    }
}

void Stream::freeSpareMemory() const
{
    backend_->freeSpareMemory();
}

Event::Event(Device device) :
    device_(device), native_(device.isGpu() ? detail::createGpuEvent(device) : nullptr)
{}

void Event::record(const Stream& stream)
{
    if (stream.device() != device_)
    {
        detail::fail("an event of ", device_, " cannot record a stream of ", stream.device());
    }
    stream.backend().record(*this);
}

bool Event::isReady() const
{
    return native_ == nullptr || detail::isGpuEventReady(native_);
}

void Event::synchronize() const
{
    if (native_ != nullptr)
    {
        detail::synchronizeGpuEvent(native_);
    }
}

} // namespace gmx::prim
