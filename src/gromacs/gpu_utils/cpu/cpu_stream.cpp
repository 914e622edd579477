#include "gromacs/gpu_utils/cpu/cpu_stream.h"

#include <algorithm>
#include <atomic>

#include "gromacs/gpu_utils/cpu/host_memory.h"
#include "gromacs/gpu_utils/cpu/host_move.h"
#include "gromacs/gpu_utils/cpu/threads.h"

namespace gmx::prim::detail
{
namespace
{

//! A thread's share of a destination this large would not stay in its caches.
constexpr Index c_streamingBytesPerThread = Index{ 2 } << 20;
constexpr Index c_leastStreamingBytes = Index{ 12 } << 20;
//! Moves take turns on pieces of this size, so that xyz and q meet in the cache.
constexpr Index c_turnBytes = Index{ 256 } << 10;

//! Does each operation within the call, and so has no state.
class CpuStream final : public StreamBackend
{
public:
    CUstream_st* native() const override { return nullptr; }
    void synchronize() override {}
    void record(Event& /*event*/) override {}
    void wait(const Event& event) override { event.synchronize(); }
    void* allocate(std::size_t bytes) override { return allocateHost(bytes, 256); }
    void deallocate(void* memory) noexcept override { std::free(memory); }
    void finish(Ticket /*ticket*/) override {}
    void reportFaults() override {}

    Ticket start(Direction /*direction*/, Caller /*caller*/, Moves moves) override
    {
        Index bytes = 0;
        Index written = 0;
        for (const Move& move : moves)
        {
            bytes += move.bytesTouched();
            written += move.size() * sizeOf(move.to.type);
        }
        std::atomic<bool> allFit = true;
        onThreads(bytes >= c_bytesWorthThreads,
                  [&](int thread, int threads)
                  {
                      const bool isLarge = written > std::max(c_leastStreamingBytes,
                                                              threads * c_streamingBytesPerThread);
                      const CacheUse cacheUse = { isLarge ? Stores::Streaming : Stores::Cached,
                                                  bytes > threads * c_bytesInCache };
                      const Index turns = moves.count > 1 ? bytes / threads / c_turnBytes + 1 : 1;
                      for (Index piece = thread * turns; piece < (thread + 1) * turns; ++piece)
                      {
                          for (const Move& move : moves)
                          {
                              if (!moveOnHost(pieceOf(move, piece, threads * turns), cacheUse))
                              {
                                  allFit = false;
                              }
                          }
                      }
                  });
        if (!allFit)
        {
            failValueRange();
        }
        return 0;
    }

private:
    static Move pieceOf(const Move& move, Index piece, Index pieces)
    {
        if (pieces == 1)
        {
            return move;
        }
        const Cut cut = cutOf(move, move.to, move.isConstant() ? move.to : move.from, pieces);
        const Share share = shareOf(move.extents[cut.axis], piece, pieces, cut.granule);
        return sliced(move, cut.axis, share.first, share.count);
    }
};

} // namespace

std::shared_ptr<StreamBackend> createCpuStream()
{
    return std::make_shared<CpuStream>();
}

} // namespace gmx::prim::detail
