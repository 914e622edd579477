/*! \internal \file
 * \brief The CUDA back end's stream.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_GPU_STREAM_H
#define MDPRIM_GPU_UTILS_CUDA_GPU_STREAM_H

#include <memory>
#include <mutex>
#include <optional>
#include <typeindex>
#include <unordered_map>
#include <utility>
#include <vector>

#include <cuda_runtime_api.h>

#include "gromacs/gpu_utils/cuda/memory_cache.h"
#include "gromacs/gpu_utils/cuda/runtime.h"
#include "gromacs/gpu_utils/cuda/scratch.h"
#include "gromacs/gpu_utils/detail/faults.h"
#include "gromacs/gpu_utils/detail/stream_backend.h"

namespace gmx::prim::detail
{

class CopyLauncher;
class StagingRing;

//! What kernels tell the host, in mapped memory.
struct Mailbox
{
    //! The ticket of the last launch that has finished with host memory.
    alignas(64) Ticket progress = 0;
    alignas(64) Faults faults;
};

struct KernelFacts
{
    //! Whether the image that was loaded has waitForEarlierKernel(), which older PTX lacks.
    bool mayOverlap;
    //! How many blocks the GPU holds at once, or 0 until someone has asked.
    Index residentBlocks = 0;
};

class GpuStream final : public StreamBackend
{
public:
    //! Uses the \p borrowed stream, or creates one.
    GpuStream(Device gpu, std::optional<cudaStream_t> borrowed);
    GpuStream(const GpuStream&) = delete;
    GpuStream& operator=(const GpuStream&) = delete;
    ~GpuStream() override;

    //! Returns the implementation of \p stream, which must be a GPU's.
    static GpuStream& of(const Stream& stream) { return static_cast<GpuStream&>(stream.backend()); }

    using Lock = std::unique_lock<std::recursive_mutex>;
    //! Makes threads take turns. Hold it while using the stream's scratch, staging or resources.
    Lock lock() const { return Lock(mutex_); }

    Device device() const { return device_; }
    int multiprocessors() const { return multiprocessors_; }
    const std::shared_ptr<Timeline>& timeline() const { return timeline_; }
    //! Makes the mailbox at the first call. A graph that is being captured keeps it alive.
    Mailbox* mailbox();

    //! Needs the GPU to be current. It is inline, as only the caller's runtime knows its kernels.
    KernelFacts& factsOf(const void* kernel) const
    {
        const Lock turn = lock();
        if (const auto known = kernels_.find(kernel); known != kernels_.end())
        {
            return known->second;
        }
        cudaFuncAttributes attributes = {};
        check(cudaFuncGetAttributes(&attributes, kernel), "describing a kernel");
        return kernels_[kernel] = { canCaptureOverlaps_ && attributes.ptxVersion >= 90 };
    }

    //! Allocates in stream order. Once warm, that takes no allocation and no wait.
    Allocation allocate(Purpose purpose, std::size_t bytes);

    //! Returns this stream's one \p T, which is made from the stream at the first call.
    template<typename T>
    T& resource()
    {
        const Lock turn = lock();
        for (const auto& [type, object] : resources_)
        {
            if (type == typeid(T))
            {
                return *static_cast<T*>(object.get());
            }
        }
        const auto object = std::make_shared<T>(*this);
        resources_.emplace_back(typeid(T), object);
        return *object;
    }

    CUstream_st* native() const override { return timeline_->native(); }
    bool isCapturing() const override;
    void finishAll() override;
    void record(Event& event) override;
    void wait(const Event& event) override;
    void wait(const Stream& other) override;
    Allocation allocate(std::size_t bytes) override { return allocate(Purpose::Array, bytes); }
    void freeSpareMemory() override;
    Ticket start(Direction direction, CallMode mode, CopyTasks tasks) override;
    void finish(Ticket ticket) override;
    Faults* faults() override { return &mailbox()->faults; }
    void reportFaults() override;

private:
    //! Throws if the host cannot wait for the stream.
    void requireWaitable() const;

    mutable std::recursive_mutex mutex_;
    Device device_;
    std::shared_ptr<GpuContext> context_;
    std::shared_ptr<Timeline> timeline_;
    int multiprocessors_ = 0;
    bool canCaptureOverlaps_ = false;
    mutable std::unordered_map<const void*, KernelFacts> kernels_;
    ScratchMemory mailbox_;
    std::unique_ptr<CopyLauncher> launcher_;
    std::unique_ptr<StagingRing> ring_;
    std::vector<std::pair<std::type_index, std::shared_ptr<void>>> resources_;
};

} // namespace gmx::prim::detail

#endif
