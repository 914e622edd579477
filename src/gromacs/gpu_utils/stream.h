/*! \libinternal \file
 * \brief Streams, which order operations on a device, and events, which order streams.
 *
 * \inlibraryapi
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_STREAM_H
#define MDPRIM_GPU_UTILS_STREAM_H

#include <memory>

#include "gromacs/gpu_utils/device.h"

struct CUstream_st;
struct CUevent_st;

namespace gmx::prim
{
namespace detail
{
class GpuContext;
class StreamBackend;

struct EventDeleter
{
    void operator()(CUevent_st* event) const noexcept;

    const GpuContext* context;
};
using NativeEvent = std::unique_ptr<CUevent_st, EventDeleter>;
} // namespace detail

class Event;

/*! \libinternal
 * \brief A queue of operations on one device.
 *
 * Copies name the same queue, which lives until the last copy and the last array that uses it are
 * gone. A GPU stream keeps staging and scratch memory, so make it once. A CPU stream finishes each
 * operation within the call. Threads may share either; on a GPU's, their calls take turns.
 */
class Stream
{
public:
    //! Creates a queue on \p device. On a GPU it does not wait for CUDA's default stream.
    explicit Stream(Device device);
    //! Borrows an engine's `cudaStream_t` on the current GPU. It must outlive the queue.
    explicit Stream(CUstream_st* borrowed);
    //! Borrows an engine's `cudaStream_t` on \p gpu. It must outlive the queue.
    Stream(Device gpu, CUstream_st* borrowed);

    //! Names the same queue as \p other. Moving copies too, so that no Stream is ever empty.
    Stream(const Stream& other) = default;
    //! Names the same queue as \p other.
    Stream& operator=(const Stream& other) = default;
    ~Stream() = default;

    //! Returns the device that runs the queue.
    Device device() const { return device_; }
    //! Returns the `cudaStream_t`, or null on the CPU.
    CUstream_st* native() const;

    /*! \brief Waits for all queued work, asynchronous transfers included.
     *
     * \throws std::range_error if that work met a value that its destination cannot hold.
     * \throws std::logic_error during a capture of the stream, which stays intact.
     */
    void synchronize() const;
    //! Makes later work on this queue wait for what \p event last recorded.
    void wait(const Event& event) const;
    //! Makes later work on this queue wait for the work now queued on \p other.
    void wait(const Stream& other) const;

    //! Gives CUDA the device's memory that is kept for future arrays. That waits for the GPU.
    void freeSpareMemory() const;

    //! Returns the queue's implementation, for the library's own modules.
    detail::StreamBackend& backend() const { return *backend_; }

private:
    Device device_;
    std::shared_ptr<detail::StreamBackend> backend_;
};

//! \libinternal \brief A point in a stream. One that has recorded nothing is ready.
class Event
{
public:
    //! Creates an event for the streams of \p device.
    explicit Event(Device device);

    //! Marks the work now queued on \p stream.
    void record(const Stream& stream);
    //! Returns whether the device has finished the marked work.
    bool isReady() const;
    //! Waits until the device has finished the marked work.
    void synchronize() const;
    //! Returns the `cudaEvent_t`, or null on the CPU.
    CUevent_st* native() const { return native_.get(); }

private:
    Device device_;
    detail::NativeEvent native_;
};

} // namespace gmx::prim

#endif
