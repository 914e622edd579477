#include "gromacs/gpu_utils/cuda/timeline.h"

#include "gromacs/gpu_utils/cuda/gpu_context.h"
#include "gromacs/gpu_utils/cuda/runtime.h"

namespace gmx::prim::detail
{
namespace
{

//! Unlike a `std::thread::id`, it is not given to a later thread.
std::uint64_t thisThread()
{
    static std::atomic<std::uint64_t> s_threads = 0;
    thread_local const std::uint64_t t_number = ++s_threads;
    return t_number;
}

Capture captureOf(cudaStream_t stream)
{
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    Capture capture;
    const cudaError_t error =
            cudaStreamGetCaptureInfo(stream, &status, &capture.id, &capture.graph);
    if ((!succeeded(error) && error == cudaErrorStreamCaptureImplicit)
        || status == cudaStreamCaptureStatusInvalidated)
    {
        return { Capture::c_unusable };
    }
    return status == cudaStreamCaptureStatusActive ? capture : Capture{};
}

} // namespace

Timeline::Timeline(const GpuContext& context, std::optional<cudaStream_t> borrowed) :
    context_(context), mark_(context.device()), ownsStream_(!borrowed),
    stream_(borrowed.value_or(nullptr)), thread_(thisThread())
{
    if (ownsStream_)
    {
        const DeviceScope scope(context_.device());
        check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "creating a stream");
    }
}

cudaStream_t Timeline::tail() const
{
    // The legacy stream follows the streams of all threads.
    return stream_ == cudaStreamPerThread && thread_ != thisThread() ? cudaStreamLegacy : stream_;
}

void Timeline::moveToThisThread()
{
    if (thread_ != thisThread())
    {
        queueWait(*this, OnCapture::StayOut);
        thread_ = thisThread();
    }
}

Capture Timeline::capture() const noexcept
{
    const std::lock_guard lock(mutex_);
    return isClosed_ ? Capture{ closedInCapture_ } : captureOf(tail());
}

unsigned long long Timeline::mark() noexcept
{
    if (isClosed_)
    {
        return closedInCapture_;
    }
    const DeviceScope scope(context_.device());
    const unsigned long long before = captureOf(tail()).id;
    // The stream's own thread may begin or end a capture meanwhile.
    const bool isMarked = before != Capture::c_unusable
                          && succeeded(cudaEventRecord(mark_.native(), tail()))
                          && captureOf(tail()).id == before;
    return isMarked ? before : Capture::c_unusable;
}

void Timeline::waitFor(Timeline& earlier, OnCapture onCapture)
{
    if (&earlier != this)
    {
        native();
        queueWait(earlier, onCapture);
    }
}

void Timeline::queueWait(Timeline& earlier, OnCapture onCapture)
{
    if (&earlier.context_ != &context_)
    {
        context_.requireAlive();
        earlier.context_.requireAlive();
    }
    const DeviceScope scope(context_.device());
    const std::lock_guard lock(earlier.mutex_);
    const unsigned long long ours = captureOf(stream_).id;
    const unsigned long long theirs = earlier.mark();
    const bool joins = ours == 0 && onCapture == OnCapture::Join && !earlier.isClosed_;
    if (theirs != Capture::c_unusable && (theirs == ours || joins))
    {
        check(cudaStreamWaitEvent(stream_, earlier.mark_.native()), "waiting for a stream");
    }
    else if (theirs == 0) // A graph cannot wait for what lies outside it.
    {
        earlier.mark_.synchronize();
    }
    else
    {
        earlier.context_.drain();
    }
}

void Timeline::close(Closing closing) noexcept
{
    const std::lock_guard lock(mutex_);
    if (!isClosed_ && context_.isAlive())
    {
        const DeviceScope scope(context_.device());
        closedInCapture_ = mark();
        if (closing == Closing::Waits && closedInCapture_ == 0)
        {
            const OutsideCapture outsideCapture;
            succeeded(cudaEventSynchronize(mark_.native()));
        }
        if (ownsStream_)
        {
            succeeded(cudaStreamDestroy(stream_));
        }
    }
    isClosed_ = true;
}

bool Timeline::hasEnded() const
{
    return isClosed_ && closedInCapture_ == 0 && mark_.isReady();
}

} // namespace gmx::prim::detail
