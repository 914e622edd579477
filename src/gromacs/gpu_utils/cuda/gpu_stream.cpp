#include "gromacs/gpu_utils/cuda/gpu_stream.h"

#include <cstdint>
#include <new>

#include "gromacs/gpu_utils/cuda/runtime.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/errors.h"
#include "gromacs/gpu_utils/transfer/cuda/bus_transfer.h"
#include "gromacs/gpu_utils/transfer/cuda/copy_launcher.h"

namespace gmx::prim::detail
{
namespace
{

//! A pool keeps this much freed memory for the next allocation, and gives the rest back.
constexpr std::uint64_t c_keptPoolBytes = std::uint64_t{ 256 } << 20;

} // namespace

GpuStream::GpuStream(Device gpu, std::optional<cudaStream_t> borrowed) :
    device_(gpu), launcher_(std::make_unique<CopyLauncher>(*this)),
    ring_(std::make_unique<StagingRing>(gpu, *launcher_)), ownsStream_(!borrowed),
    stream_(borrowed.value_or(nullptr))
{
    const DeviceScope scope(gpu);
    check(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, gpu.index()),
          "describing a GPU");
    // Graphs can capture such launches from CUDA 12.3 on.
    canOverlapKernels_ =
            CUDART_VERSION >= 12030 && compiledArchitecture(capabilityOf(gpu.index())) >= 90;
    if (ownsStream_)
    {
        check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "creating a stream");
    }
}

GpuStream::~GpuStream()
{
    // Each call may fail, as it does once the runtime has shut down after main().
    const DeviceScope scope(device_);
    if (ownsStream_ || mailbox_ != nullptr || !resources_.empty())
    {
        succeeded(cudaStreamSynchronize(stream_));
    }
    if (pool_ != nullptr)
    {
        succeeded(cudaMemPoolDestroy(pool_)); // CUDA keeps it until its last allocation is freed.
    }
    if (ownsStream_)
    {
        succeeded(cudaStreamDestroy(stream_));
    }
}

bool GpuStream::isCapturing() const
{
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    check(cudaStreamIsCapturing(stream_, &status), "querying a stream");
    return status != cudaStreamCaptureStatusNone;
}

void GpuStream::finishAll()
{
    const DeviceScope scope(device_);
    ring_->completeDownloads();
    launcher_->waitForAll();
}

void GpuStream::record(Event& event)
{
    const DeviceScope scope(device_);
    check(cudaEventRecord(event.native(), stream_), "recording an event");
}

void GpuStream::wait(const Event& event)
{
    const DeviceScope scope(device_);
    check(cudaStreamWaitEvent(stream_, event.native()), "waiting for an event");
}

void* GpuStream::allocate(std::size_t bytes)
{
    const DeviceScope scope(device_);
    if (pool_ == nullptr)
    {
        // The default pool's settings are the engine's.
        const OutsideCapture outsideCapture;
        cudaMemPoolProps properties{};
        properties.allocType = cudaMemAllocationTypePinned;
        properties.location = { cudaMemLocationTypeDevice, device_.index() };
        check(cudaMemPoolCreate(&pool_, &properties), "creating a memory pool");
        std::uint64_t kept = c_keptPoolBytes;
        check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &kept),
              "creating a memory pool");
    }
    std::size_t total = SIZE_MAX;
    std::size_t free = 0;
    if (bytes > c_keptPoolBytes) // The pool would map all of the device before it gave up.
    {
        check(cudaMemGetInfo(&free, &total), "describing a GPU");
    }
    void* memory = nullptr;
    const cudaError_t error = bytes > total
                                      ? cudaErrorMemoryAllocation
                                      : cudaMallocFromPoolAsync(&memory, bytes, pool_, stream_);
    if (!succeeded(error) && error == cudaErrorMemoryAllocation)
    {
        fail<OutOfMemoryError>("cannot allocate ", bytes, " bytes on ", device_);
    }
    check(error, "allocating device memory");
    return memory;
}

void GpuStream::deallocate(void* memory) noexcept
{
    if (memory != nullptr)
    {
        const DeviceScope scope(device_);
        succeeded(cudaFreeAsync(memory, stream_));
    }
}

Ticket GpuStream::start(Direction direction, CallMode mode, CopyTasks tasks)
{
    const DeviceScope scope(device_);
    if (direction != Direction::Copy)
    {
        return startBusTransfer(*this, *launcher_, *ring_, direction, mode, tasks);
    }

    launcher_->launchWithinDevice(tasks);
    return 0;
}

void GpuStream::finish(Ticket ticket)
{
    if (ticket != 0)
    {
        const DeviceScope scope(device_);
        ring_->completeUpTo(ticket);
        launcher_->waitFor(ticket);
    }
}

Mailbox* GpuStream::mailbox()
{
    if (mailbox_ == nullptr)
    {
        mailbox_ = allocateMappedScratch(device_, sizeof(Mailbox));
        new (mailbox_.get()) Mailbox();
    }
    return static_cast<Mailbox*>(mailbox_.get());
}

void GpuStream::reportFaults()
{
    if (mailbox_ != nullptr)
    {
        faults()->report();
    }
}

} // namespace gmx::prim::detail
