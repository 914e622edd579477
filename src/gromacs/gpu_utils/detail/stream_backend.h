/*! \internal \file
 * \brief What a back end implements behind Stream.
 */
#ifndef MDPRIM_GPU_UTILS_DETAIL_STREAM_BACKEND_H
#define MDPRIM_GPU_UTILS_DETAIL_STREAM_BACKEND_H

#include <cstddef>
#include <cstdint>

#include "gromacs/gpu_utils/arrays/allocation.h"
#include "gromacs/gpu_utils/stream.h"

namespace gmx::prim::detail
{

class Faults;
struct CopyTasks;

//! Which sides of a transfer are host memory.
enum class Direction
{
    Upload,
    Download,
    Copy
};

//! Whether the caller will wait for a transfer at once.
enum class CallMode
{
    Blocking,
    Async,
    //! Into a CUDA graph, so the GPU does all the work.
    Captured
};

//! Counts a stream's transfers in order. Ticket 0 is finished from the start.
using Ticket = std::uint64_t;

class StreamBackend
{
public:
    StreamBackend() = default;
    StreamBackend(const StreamBackend&) = delete;
    StreamBackend& operator=(const StreamBackend&) = delete;
    virtual ~StreamBackend() = default;

    virtual CUstream_st* native() const = 0;
    virtual bool isCapturing() const = 0;
    //! Waits for all queued work, and leaves its faults to reportFaults().
    virtual void finishAll() = 0;
    virtual void record(Event& event) = 0;
    virtual void wait(const Event& event) = 0;
    //! Makes later work wait for what is now queued on \p other, which is a GPU's.
    virtual void wait(const Stream& other) = 0;

    //! Allocates in stream order, aligned to 256 bytes. Throws OutOfMemoryError.
    virtual Allocation allocate(std::size_t bytes) = 0;
    virtual void freeSpareMemory() = 0;

    //! Starts checked tasks that are independent of each other. Pass the ticket to finish().
    virtual Ticket start(Direction direction, CallMode mode, CopyTasks tasks) = 0;
    //! Returns once the transfer no longer needs the caller's host memory.
    virtual void finish(Ticket ticket) = 0;
    //! Returns where queued work raises faults, or null if each call reports its own.
    virtual Faults* faults() = 0;
    //! Throws for a fault that finished work has met and that has not been reported.
    virtual void reportFaults() = 0;
};

} // namespace gmx::prim::detail

#endif
