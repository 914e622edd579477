#include "gromacs/gpu_utils/cuda/memory_cache.h"

#include <algorithm>

#include "gromacs/gpu_utils/cuda/gpu_context.h"
#include "gromacs/gpu_utils/cuda/gpu_stream.h"
#include "gromacs/gpu_utils/cuda/runtime.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/errors.h"

namespace gmx::prim::detail
{
namespace
{

constexpr std::size_t c_firstLimit = std::size_t{ 256 } << 20;
constexpr std::size_t c_mostSpareBlocks = 4096;

bool isReused(Purpose purpose)
{
    return purpose != Purpose::Scratch && purpose != Purpose::MappedScratch;
}

//! Rounds up by a sixteenth at most, so that a size that drifts still fits.
std::size_t roundedSize(std::size_t bytes)
{
    constexpr std::size_t c_largestStep = std::size_t{ 16 } << 20;
    std::size_t step = 512;
    while (step < c_largestStep && 32 * step <= bytes)
    {
        step *= 2;
    }
    return (std::max<std::size_t>(bytes, 1) + step - 1) / step * step;
}

//! The caller's stream may be stalled or capturing, so the zeroing gets one of its own.
void zeroNow(void* data, std::size_t bytes)
{
    cudaStream_t side = nullptr;
    check(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking), "creating a stream");
    const std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)> owner(side,
                                                                            cudaStreamDestroy);
    check(cudaMemsetAsync(data, 0, bytes, side), "clearing scratch memory");
    check(cudaStreamSynchronize(side), "clearing scratch memory");
}

bool hasNodes(cudaGraph_t graph)
{
    std::size_t nodes = 0;
    return graph != nullptr && succeeded(cudaGraphGetNodes(graph, nullptr, &nodes)) && nodes > 0;
}

} // namespace

void MemoryCache::Block::use(const Stream& stream, Access access)
{
    users.add(GpuStream::of(stream).timeline(), access, isLent.load(std::memory_order_relaxed));
}

void MemoryCache::Block::keepFor(const Capture& capture)
{
    if (capture.graph == nullptr || capture.id == lastCapture)
    {
        return;
    }
    // CUDA calls this on a thread of its own, where it must not be called in turn.
    const auto letGo = [](void* block) { --static_cast<Block*>(block)->graphs; };
    ++graphs;
    cudaUserObject_t object = nullptr;
    check(cudaUserObjectCreate(&object, this, letGo, 1, cudaUserObjectNoDestructorSync),
          "giving memory to a graph");
    check(cudaGraphRetainUserObject(capture.graph, object, 1, cudaGraphUserObjectMove),
          "giving memory to a graph");
    lastCapture = capture.id;
}

MemoryCache::MemoryCache(const GpuContext& context) : context_(context), limit_(c_firstLimit)
{
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "describing a GPU");
    highestLimit_ = std::max(c_firstLimit, total / 8);
}

void MemoryCache::keepForGraph(const Allocation& memory, const Capture& capture)
{
    static_cast<Block*>(recordOf(memory))->keepFor(capture);
}

template<typename Predicate>
Allocation MemoryCache::takeSpare(const Predicate& suits)
{
    const std::lock_guard lock(mutex_);
    auto best = spare_.end();
    for (auto block = spare_.begin(); block != spare_.end(); ++block)
    {
        best = (best == spare_.end() || block->bytes < best->bytes) && suits(*block) ? block : best;
    }
    if (best == spare_.end())
    {
        return nullptr;
    }
    spareBytes_ -= best->bytes;
    inUse_.splice(inUse_.end(), spare_, best);
    best->isLent = false;
    return { best->data, &*best };
}

Allocation MemoryCache::allocate(Purpose purpose, std::size_t bytes,
                                 const std::shared_ptr<Timeline>& stream)
{
    const DeviceScope scope(context_.device());
    cudaStream_t native = stream->native();
    const Capture capture = stream->capture();
    const bool isForGraph = capture.graph != nullptr && purpose != Purpose::Array;
    const std::size_t wanted = roundedSize(bytes);
    const std::size_t most = purpose == Purpose::Array ? wanted + wanted / 4 : 4 * wanted;
    Allocation memory = takeSpare(
            [&](const Block& block)
            {
                if (block.purpose != purpose || block.bytes < bytes)
                {
                    return false;
                }
                if (block.graphs > 0)
                {
                    return isForGraph && block.lastCapture == capture.id
                           && block.capturedStream == native;
                }
                // A graph may replay on any stream, so it cannot count on following this one.
                return block.bytes <= most
                       && (capture.id != 0 ? block.users.all().empty() : block.users.suit(*stream));
            });
    if (memory == nullptr)
    {
        memory = allocateNew(purpose, wanted);
    }
    Block& block = *static_cast<Block*>(recordOf(memory));
    if (isForGraph)
    {
        block.keepFor(capture);
        block.capturedStream = native;
    }
    else
    {
        block.users.handTo(stream);
    }
    return memory;
}

cudaError_t MemoryCache::obtain(Block* block)
{
    if (block->purpose == Purpose::MappedScratch)
    {
        block->isHostMemory =
                succeeded(cudaHostAlloc(&block->data, block->bytes, cudaHostAllocMapped));
        return block->isHostMemory
                       ? cudaSuccess
                       : cudaMallocManaged(&block->data, block->bytes, cudaMemAttachGlobal);
    }
    const cudaError_t error = cudaMalloc(&block->data, block->bytes);
    return !succeeded(error) && freeAllSpare() ? cudaMalloc(&block->data, block->bytes) : error;
}

Allocation MemoryCache::allocateNew(Purpose purpose, std::size_t bytes)
{
    const DeviceScope scope(context_.device());
    const OutsideCapture outsideCapture;
    std::list<Block> made;
    Block& block = made.emplace_back(*this, purpose, bytes);
    block.place = made.begin();
    const cudaError_t error = obtain(&block);
    if (!succeeded(error) && error == cudaErrorMemoryAllocation)
    {
        fail<OutOfMemoryError>("cannot allocate ", bytes, " bytes for ", context_.device());
    }
    check(error, "allocating memory");
    Allocation memory(block.data, &block);
    {
        const std::lock_guard lock(mutex_);
        inUse_.splice(inUse_.end(), made);
        const auto freed =
                std::find_if(freedSizes_.begin(), freedSizes_.end(), [&](std::size_t size)
                             { return std::max(size, bytes) <= std::min(size, bytes) / 8 * 9; });
        if (freed != freedSizes_.end() && isReused(purpose) && bytes <= highestLimit_)
        {
            limit_ = std::min(limit_ + bytes, highestLimit_);
            *freed = 0;
        }
    }
    if (purpose == Purpose::Zeros || purpose == Purpose::Scratch)
    {
        block.purpose = Purpose::Scratch; // Not to be reused as zeros if this throws.
        zeroNow(block.data, bytes);
        block.purpose = purpose;
    }
    return memory;
}

void MemoryCache::release(Block& block) noexcept
{
    if (block.purpose == Purpose::Array && context_.isAlive())
    {
        const DeviceScope scope(context_.device());
        for (const MemoryUsers::User& user : block.users.all())
        {
            try
            {
                // What has been captured so far may use the array.
                if (const Capture capture = user.timeline->capture(); hasNodes(capture.graph))
                {
                    block.keepFor(capture);
                }
            }
            catch (const std::exception&) // NOLINT(bugprone-empty-catch): it is then kept for good.
            {}
        }
    }
    const bool mustGo = !isReused(block.purpose);
    {
        const std::lock_guard lock(mutex_);
        spareBytes_ += block.bytes;
        spare_.splice(spare_.begin(), inUse_, block.place);
    }
    mustGo ? static_cast<void>(freeSpare(true)) : trim();
}

void MemoryCache::trim() noexcept
{
    std::unique_lock lock(mutex_);
    if (spareBytes_ > limit_ || spare_.size() > c_mostSpareBlocks)
    {
        lock.unlock();
        freeSpare(true);
    }
}

bool MemoryCache::freeAllSpare() noexcept
{
    return freeSpare(false);
}

bool MemoryCache::freeSpare(bool keepsSome) noexcept
{
    std::list<Block> freed;
    {
        const std::lock_guard lock(mutex_);
        std::size_t keptBytes = 0;
        std::size_t keptBlocks = 0;
        for (auto next = spare_.begin(); next != spare_.end();)
        {
            const auto block = next++;
            if (block->graphs > 0)
            {
                continue;
            }
            if (keepsSome && isReused(block->purpose) && keptBytes + block->bytes <= limit_
                && keptBlocks < c_mostSpareBlocks)
            {
                keptBytes += block->bytes;
                ++keptBlocks;
                continue;
            }
            if (isReused(block->purpose))
            {
                freedSizes_[freedCount_++ % freedSizes_.size()] = block->bytes;
            }
            spareBytes_ -= block->bytes;
            freed.splice(freed.end(), spare_, block);
        }
        if (!keepsSome)
        {
            limit_ = c_firstLimit;
            freedSizes_ = {};
        }
    }
    if (!freed.empty() && context_.isAlive())
    {
        const DeviceScope scope(context_.device());
        const OutsideCapture outsideCapture;
        for (const Block& block : freed)
        {
            succeeded(block.isHostMemory ? cudaFreeHost(block.data) : cudaFree(block.data));
        }
    }
    return !freed.empty();
}

} // namespace gmx::prim::detail
