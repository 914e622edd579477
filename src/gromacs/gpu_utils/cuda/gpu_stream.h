/*! \internal \file
 * \brief The CUDA back end's stream.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_GPU_STREAM_H
#define MDPRIM_GPU_UTILS_CUDA_GPU_STREAM_H

#include <memory>
#include <optional>
#include <typeindex>
#include <utility>
#include <vector>

#include <cuda_runtime_api.h>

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

    Device device() const { return device_; }
    int multiprocessors() const { return multiprocessors_; }
    //! Returns whether the library's own kernels may be launched with LaunchShape::overlapsEarlier.
    bool canOverlapKernels() const { return canOverlapKernels_; }
    bool isCapturing() const;
    //! Makes the mailbox at the first call.
    Mailbox* mailbox();

    //! Returns this stream's one \p T, which is made from the stream at the first call.
    template<typename T>
    T& resource()
    {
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

    CUstream_st* native() const override { return stream_; }
    void finishAll() override;
    void record(Event& event) override;
    void wait(const Event& event) override;
    void* allocate(std::size_t bytes) override;
    void deallocate(void* memory) noexcept override;
    Ticket start(Direction direction, CallMode mode, CopyTasks tasks) override;
    void finish(Ticket ticket) override;
    Faults* faults() override { return &mailbox()->faults; }
    void reportFaults() override;

private:
    Device device_;
    int multiprocessors_ = 0;
    bool canOverlapKernels_ = false;
    ScratchMemory mailbox_{ nullptr, nullptr };
    std::unique_ptr<CopyLauncher> launcher_;
    std::unique_ptr<StagingRing> ring_;
    bool ownsStream_;
    cudaStream_t stream_;
    cudaMemPool_t pool_ = nullptr;
    std::vector<std::pair<std::type_index, std::shared_ptr<void>>> resources_;
};

} // namespace gmx::prim::detail

#endif
