/*! \internal \file
 * \brief Gives `cudaMalloc` a stream order, by keeping what was freed for the next request.
 *
 * Only a whole allocation of `cudaMalloc` works with CUDA IPC and peer access as it is, which rules
 * out CUDA's memory pools and Thrust's. CUB's caching allocator ties a block to the one stream that
 * allocated it, breaks captures, and uses the heap at each call.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_MEMORY_CACHE_H
#define MDPRIM_GPU_UTILS_CUDA_MEMORY_CACHE_H

#include <array>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>

#include "gromacs/gpu_utils/arrays/allocation.h"
#include "gromacs/gpu_utils/cuda/memory_users.h"

namespace gmx::prim::detail
{

//! What memory is for. It is reused only for the same.
enum class Purpose
{
    //! Lives as long as its owner likes.
    Array,
    //! Serves one call.
    Temporary,
    //! Is zero when it is handed out, and must be when it comes back. In a graph, serves one call.
    Zeros,
    //! A stream's own device memory, which starts as zeros and is not reused.
    Scratch,
    //! A stream's own pinned memory, which is not reused.
    MappedScratch
};

//! Any thread may call it, and during a capture too.
class MemoryCache
{
public:
    //! Needs the context to be current.
    explicit MemoryCache(const GpuContext& context);

    //! Returns memory for the next work on \p stream. Throws OutOfMemoryError.
    Allocation allocate(Purpose purpose, std::size_t bytes,
                        const std::shared_ptr<Timeline>& stream);
    //! Returns new memory that no stream has to wait for.
    Allocation allocateNew(Purpose purpose, std::size_t bytes);

    //! Keeps \p memory from being freed or reused while the graph of \p capture or a copy lives.
    static void keepForGraph(const Allocation& memory, const Capture& capture);

    //! Frees the spare memory that is over the limit. Freeing waits for the GPU.
    void trim() noexcept;
    //! Frees all spare memory that no graph keeps, and returns whether there was any.
    bool freeAllSpare() noexcept;

private:
    struct Block final : MemoryRecord
    {
        Block(MemoryCache& owner, Purpose use, std::size_t size) :
            cache(owner), purpose(use), bytes(size)
        {}

        void use(const Stream& stream, Access access) override;
        void release() noexcept override { cache.release(*this); }
        void keepFor(const Capture& capture);

        MemoryCache& cache;
        Purpose purpose;
        std::size_t bytes;
        void* data = nullptr;
        bool isHostMemory = false;
        MemoryUsers users;
        std::atomic<int> graphs = 0;
        //! The last capture that kept it, and the stream whose calls may share it there.
        unsigned long long lastCapture = 0;
        cudaStream_t capturedStream = nullptr;
        std::list<Block>::iterator place;
    };

    //! Returns null if there is no spare block for which \p suits holds.
    template<typename Predicate>
    Allocation takeSpare(const Predicate& suits);
    //! Gives \p block its memory.
    cudaError_t obtain(Block* block);
    void release(Block& block) noexcept;
    bool freeSpare(bool keepsSome) noexcept;

    const GpuContext& context_;
    std::mutex mutex_;
    std::list<Block> inUse_;
    //! Newest first.
    std::list<Block> spare_;
    std::size_t spareBytes_ = 0;
    //! How much spare memory stays. It grows when a size that was freed is wanted again.
    std::size_t limit_;
    std::size_t highestLimit_;
    std::array<std::size_t, 64> freedSizes_ = {};
    std::size_t freedCount_ = 0;
};

} // namespace gmx::prim::detail

#endif
