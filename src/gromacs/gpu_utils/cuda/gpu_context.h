/*! \internal \file
 * \brief What the streams of one CUDA context share.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_GPU_CONTEXT_H
#define MDPRIM_GPU_UTILS_CUDA_GPU_CONTEXT_H

#include <atomic>
#include <memory>

#include "gromacs/gpu_utils/cuda/memory_cache.h"
#include "gromacs/gpu_utils/device.h"

struct CUctx_st;

namespace gmx::prim::detail
{

//! Stands for a context until it is reset. It is never destroyed, as graphs and statics use it.
class GpuContext
{
public:
    //! Returns the context in which calls for \p gpu now run.
    static GpuContext& of(Device gpu);
    //! Returns the same for a stream to keep. Spare memory is freed when no stream keeps it.
    static std::shared_ptr<GpuContext> open(Device gpu);

    Device device() const { return device_; }
    MemoryCache& memory() { return memory_; }

    //! Returns false once its handles are stale: after `cudaDeviceReset`, or CUDA's shutdown.
    bool isAlive() const noexcept;
    //! Throws DeviceError unless isAlive().
    void requireAlive() const;

    //! Waits for all queued work, that of streams which have since begun a capture included.
    void drain() const;

private:
    GpuContext(Device gpu, CUctx_st* handle);

    Device device_;
    CUctx_st* handle_;
    MemoryCache memory_;
    std::atomic<int> streams_ = 0;
    //! A byte that dies with the context. CUDA reuses addresses and handles, but not its number.
    void* witness_ = nullptr;
    unsigned long long witnessNumber_ = 0;
};

} // namespace gmx::prim::detail

#endif
