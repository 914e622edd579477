#include "gromacs/gpu_utils/cuda/staging_ring.h"

#include <algorithm>

namespace gmx::prim::detail
{
namespace
{

constexpr Index c_leastBufferBytes = Index{ 1 } << 20;
constexpr Index c_mostBufferBytes = 3 * StagingRing::c_mostSegmentBytes;
constexpr std::size_t c_mostSegments = 32;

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
        segments_.clear();
        throw;
    }
}

template<typename Predicate>
void StagingRing::completeThrough(const Predicate& isInTheWay)
{
    const auto end = std::find_if(segments_.rbegin(), segments_.rend(), isInTheWay).base();
    if (end == segments_.begin())
    {
        return;
    }
    orAbandon(
            [&]
            {
                for (auto segment = segments_.begin(); segment != end; ++segment)
                {
                    if (segment->direction() == Direction::Download)
                    {
                        segment->unpack(&launcher_);
                    }
                }
                launcher_.waitFor((end - 1)->ticket());
            });
    segments_.erase(segments_.begin(), end);
}

void StagingRing::completeUpTo(Ticket ticket)
{
    completeThrough([&](const Segment& segment) { return segment.ticket() <= ticket; });
}

void StagingRing::completeDownloads()
{
    completeThrough([](const Segment& segment)
                    { return segment.direction() == Direction::Download; });
}

void StagingRing::noteDirectDownload(const ByteRange& range, Ticket ticket)
{
    const ByteRange& old = launcher_.hasFinished(lastDirectDownload_) ? range : directlyWritten_;
    lastDirectDownload_ = ticket;
    directlyWritten_ = { std::min(old.begin, range.begin), std::max(old.end, range.end) };
}

void StagingRing::completeDownloadsInto(const ByteRange& range, Direction direction)
{
    completeThrough([&](const Segment& segment) { return segment.willWrite(range); });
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
        segments_.reserve(c_mostSegments);
        const Index capacity = std::clamp(3 * bytes, c_leastBufferBytes, c_mostBufferBytes);
        capacity_ = 0;
        buffer_.reset();
        buffer_ = allocateMappedScratch(gpu_, static_cast<std::size_t>(capacity));
        capacity_ = capacity;
    }
}

void StagingRing::start(Direction direction, Crossing crossing, Moves moves, Index bytes,
                        Index window)
{
    const auto isSpent = [&](const Segment& segment)
    { return segment.direction() == Direction::Upload && launcher_.hasFinished(segment.ticket()); };
    segments_.erase(segments_.begin(),
                    std::find_if_not(segments_.begin(), segments_.end(), isSpent));
    if (segments_.size() == c_mostSegments)
    {
        completeUpTo(segments_[c_mostSegments / 2].ticket());
    }

    char* const first = static_cast<char*>(buffer_.get());
    char* const next = segments_.empty() ? first : segments_.back().buffer().end;
    char* const begin = next - first + bytes <= std::min(capacity_, window) ? next : first;
    const ByteRange range = { begin, begin + bytes };
    completeThrough([&](const Segment& segment) { return segment.buffer().overlaps(range); });

    Segment& segment = segments_.emplace_back(direction, crossing, moves, range);
    orAbandon(
            [&]
            {
                direction == Direction::Upload ? segment.pack(&launcher_)
                                               : segment.fetch(&launcher_);
            });
}

} // namespace gmx::prim::detail
