/*! \internal \file
 * \brief A CUDA stream as other streams and threads see it.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_TIMELINE_H
#define MDPRIM_GPU_UTILS_CUDA_TIMELINE_H

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>

#include <cuda_runtime_api.h>

#include "gromacs/gpu_utils/stream.h"

namespace gmx::prim::detail
{

class GpuContext;

//! The capture of a CUDA graph that a stream is part of, if any.
struct Capture
{
    //! The id of a capture that has failed, or that bars the use of CUDA's default stream.
    static constexpr unsigned long long c_unusable = ~0ULL;

    //! 0 for none.
    unsigned long long id = 0;
    //! Null unless the capture is under way.
    cudaGraph_t graph = nullptr;
};

//! What a stream does to wait for one that is being captured.
enum class OnCapture
{
    //! It becomes part of the capture, as with CUDA's events.
    Join,
    //! The host waits for the work that came before the capture.
    StayOut
};

//! Whether the host waits for a timeline that it closes. It never does for a capture.
enum class Closing
{
    Waits,
    GoesOn
};

//! Any thread may wait for a timeline, even after its stream is gone.
class Timeline
{
public:
    //! Follows the \p borrowed stream, or creates one.
    Timeline(const GpuContext& context, std::optional<cudaStream_t> borrowed);
    Timeline(const Timeline&) = delete;
    Timeline& operator=(const Timeline&) = delete;
    ~Timeline() { close(Closing::GoesOn); }

    bool ownsStream() const { return ownsStream_; }

    //! Returns the stream on which the calling thread continues the timeline.
    cudaStream_t native()
    {
        if (stream_ == cudaStreamPerThread)
        {
            moveToThisThread();
        }
        return stream_;
    }

    //! Needs the GPU to be current. A closed timeline gives no graph.
    Capture capture() const noexcept;

    //! Makes later work wait for what is now queued on \p earlier. It never breaks a capture.
    void waitFor(Timeline& earlier, OnCapture onCapture);

    //! Marks the end of the timeline, and lets go of its stream.
    void close(Closing closing) noexcept;
    bool isClosed() const { return isClosed_; }
    //! Returns whether it is closed and all its work is done.
    bool hasEnded() const;

private:
    //! `cudaStreamPerThread` names another stream on each thread.
    void moveToThisThread();
    //! Returns a stream whose next work would follow all of this timeline's.
    cudaStream_t tail() const;
    //! Records the tail in `mark_`, and returns the id of the capture that it is in.
    unsigned long long mark() noexcept;
    void queueWait(Timeline& earlier, OnCapture onCapture);

    const GpuContext& context_;
    Event mark_;
    bool ownsStream_;
    cudaStream_t stream_;
    std::atomic<std::uint64_t> thread_;
    //! Guards `mark_`, and `stream_` against close().
    mutable std::mutex mutex_;
    std::atomic<bool> isClosed_ = false;
    unsigned long long closedInCapture_ = 0;
};

} // namespace gmx::prim::detail

#endif
