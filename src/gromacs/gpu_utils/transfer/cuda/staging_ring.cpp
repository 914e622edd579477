#include "gromacs/gpu_utils/transfer/cuda/staging_ring.h"

#include <algorithm>

namespace gmx::prim::detail
{
namespace
{

constexpr Index c_leastBufferBytes = Index{ 1 } << 20;
constexpr Index c_mostBufferBytes = 3 * StagingRing::c_mostChunkBytes;
constexpr std::size_t c_mostChunks = 32;

} // namespace

template<typename Work>
void StagingRing::orAbandon(const Work& work)
{
    try
    {
        work();
    }
    catch (...)
    {
        chunks_.clear();
        throw;
    }
}

template<typename Predicate>
void StagingRing::completeThrough(const Predicate& isInTheWay)
{
    const auto end = std::find_if(chunks_.rbegin(), chunks_.rend(), isInTheWay).base();
    if (end == chunks_.begin())
    {
        return;
    }
    orAbandon(
            [&]
            {
                for (auto chunk = chunks_.begin(); chunk != end; ++chunk)
                {
                    if (chunk->direction() == Direction::Download)
                    {
                        chunk->unpack(&launcher_);
                    }
                }
                launcher_.waitFor((end - 1)->ticket());
            });
    chunks_.erase(chunks_.begin(), end);
}

void StagingRing::completeUpTo(Ticket ticket)
{
    completeThrough([&](const StagedChunk& chunk) { return chunk.ticket() <= ticket; });
}

void StagingRing::completeDownloads()
{
    completeThrough([](const StagedChunk& chunk)
                    { return chunk.direction() == Direction::Download; });
}

void StagingRing::noteDirectDownload(const ByteRange& range, Ticket ticket)
{
    const ByteRange& old = launcher_.hasFinished(lastDirectDownload_) ? range : directlyWritten_;
    lastDirectDownload_ = ticket;
    directlyWritten_ = { std::min(old.begin, range.begin), std::max(old.end, range.end) };
}

void StagingRing::completeDownloadsInto(const ByteRange& range, Direction direction)
{
    completeThrough([&](const StagedChunk& chunk) { return chunk.willWrite(range); });
    if (direction == Direction::Upload && directlyWritten_.overlaps(range))
    {
        launcher_.waitFor(std::min(lastDirectDownload_, launcher_.lastTicket()));
    }
}

void StagingRing::reserve(Index bytes)
{
    // Room for two calls lets one be packed while the other crosses the bus.
    if (capacity_ < std::clamp(2 * bytes, c_leastBufferBytes, c_mostBufferBytes))
    {
        completeUpTo(launcher_.lastTicket());
        chunks_.reserve(c_mostChunks);
        const Index capacity = std::clamp(3 * bytes, c_leastBufferBytes, c_mostBufferBytes);
        capacity_ = 0;
        buffer_.reset();
        buffer_ = allocateMappedScratch(gpu_, static_cast<std::size_t>(capacity));
        capacity_ = capacity;
    }
}

void StagingRing::start(Direction direction, BusPath path, CopyTasks tasks, Index bytes,
                        Index window)
{
    const auto isSpent = [&](const StagedChunk& chunk)
    { return chunk.direction() == Direction::Upload && launcher_.hasFinished(chunk.ticket()); };
    chunks_.erase(chunks_.begin(), std::find_if_not(chunks_.begin(), chunks_.end(), isSpent));
    if (chunks_.size() == c_mostChunks)
    {
        completeUpTo(chunks_[c_mostChunks / 2].ticket());
    }

    char* const first = static_cast<char*>(buffer_.get());
    char* const next = chunks_.empty() ? first : chunks_.back().buffer().end;
    char* const begin = next - first + bytes <= std::min(capacity_, window) ? next : first;
    const ByteRange range = { begin, begin + bytes };
    completeThrough([&](const StagedChunk& chunk) { return chunk.buffer().overlaps(range); });

    StagedChunk& chunk = chunks_.emplace_back(direction, path, tasks, range);
    orAbandon(
            [&]
            { direction == Direction::Upload ? chunk.pack(&launcher_) : chunk.fetch(&launcher_); });
}

} // namespace gmx::prim::detail
