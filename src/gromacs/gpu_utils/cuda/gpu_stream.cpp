#include "gromacs/gpu_utils/cuda/gpu_stream.h"

#include <algorithm>
#include <new>
#include <stdexcept>

#include "gromacs/gpu_utils/cuda/gpu_context.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/transfer/cuda/bus_transfer.h"
#include "gromacs/gpu_utils/transfer/cuda/copy_launcher.h"

namespace gmx::prim::detail
{

GpuStream::GpuStream(Device gpu, std::optional<cudaStream_t> borrowed) :
    device_(gpu), context_(GpuContext::open(gpu)),
    timeline_(std::make_shared<Timeline>(*context_, borrowed)),
    launcher_(std::make_unique<CopyLauncher>(*this)),
    ring_(std::make_unique<StagingRing>(gpu, *launcher_))
{
    check(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, gpu.index()),
          "describing a GPU");
    int driverVersion = 0;
    check(cudaDriverGetVersion(&driverVersion), "describing a GPU");
    canCaptureOverlaps_ = std::min(CUDART_VERSION, driverVersion) >= 12030;
}

GpuStream::~GpuStream()
{
    const bool waits = timeline_->ownsStream() || mailbox_ != nullptr || !resources_.empty();
    timeline_->close(waits ? Closing::Waits : Closing::GoesOn);
}

bool GpuStream::isCapturing() const
{
    const DeviceScope scope(device_);
    timeline_->native();
    return timeline_->capture().id != 0;
}

void GpuStream::requireWaitable() const
{
    context_->requireAlive();
    if (isCapturing())
    {
        fail<std::logic_error>("the host cannot wait for a stream while a CUDA graph captures it");
    }
}

void GpuStream::finishAll()
{
    const Lock turn = lock();
    requireWaitable();
    const DeviceScope scope(device_);
    const OutsideCapture outsideCapture;
    ring_->completeDownloads();
    launcher_->waitForAll();
    context_->memory().trim(); // Graphs may have let go of some.
}

void GpuStream::record(Event& event)
{
    const DeviceScope scope(device_);
    check(cudaEventRecord(event.native(), native()), "recording an event");
}

void GpuStream::wait(const Event& event)
{
    const DeviceScope scope(device_);
    check(cudaStreamWaitEvent(native(), event.native()), "waiting for an event");
}

void GpuStream::wait(const Stream& other)
{
    timeline_->waitFor(*of(other).timeline_, OnCapture::Join);
}

Allocation GpuStream::allocate(Purpose purpose, std::size_t bytes)
{
    return context_->memory().allocate(purpose, bytes, timeline_);
}

void GpuStream::freeSpareMemory()
{
    context_->memory().freeAllSpare();
}

Ticket GpuStream::start(Direction direction, CallMode mode, CopyTasks tasks)
{
    const Lock turn = lock();
    const DeviceScope scope(device_);
    if (direction != Direction::Copy)
    {
        const OutsideCapture outsideCapture;
        return startBusTransfer(*this, *launcher_, *ring_, direction, mode, tasks);
    }

    launcher_->launchWithinDevice(tasks);
    return 0;
}

void GpuStream::finish(Ticket ticket)
{
    if (ticket != 0)
    {
        const Lock turn = lock();
        context_->requireAlive();
        const DeviceScope scope(device_);
        if (isCapturing())
        {
            context_->drain(); // The transfer is from before the capture.
        }
        const OutsideCapture outsideCapture;
        ring_->completeUpTo(ticket);
        launcher_->waitFor(ticket);
    }
}

Mailbox* GpuStream::mailbox()
{
    const Lock turn = lock();
    if (mailbox_ == nullptr)
    {
        mailbox_ = allocateMappedScratch(device_, sizeof(Mailbox));
        new (mailbox_.get()) Mailbox();
    }
    const DeviceScope scope(device_);
    MemoryCache::keepForGraph(mailbox_, timeline_->capture());
    return static_cast<Mailbox*>(mailbox_.get());
}

void GpuStream::reportFaults()
{
    const Lock turn = lock();
    if (mailbox_ != nullptr)
    {
        static_cast<Mailbox*>(mailbox_.get())->faults.report();
    }
}

} // namespace gmx::prim::detail
