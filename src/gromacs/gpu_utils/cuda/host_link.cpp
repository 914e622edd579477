#include "gromacs/gpu_utils/cuda/host_link.h"

#include <algorithm>
#include <utility>

#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/gpu_utils/cuda/gpu_stream.h"
#include "gromacs/gpu_utils/cuda/pointer_query.h"
#include "gromacs/gpu_utils/cuda/runtime.h"
#include "gromacs/gpu_utils/tune.h"

namespace gmx::prim::detail
{
namespace
{

#define c_segmentBytes (Index{ tune("SEGMENT_MB", 16) } << 20)
#define c_mostBufferBytes (Index{ tune("BUFFER_MB", 48) } << 20)
constexpr Index c_leastBufferBytes = Index{ 1 } << 20;
constexpr std::size_t c_mostSegments = 32;

//! Whether the host side is one run without gaps, which the bus carries in full packets.
bool isDense(const Move& move, Direction direction)
{
    const Side& side = hostSide(move, direction);
    const bool isIndexed =
            move.mapRole == (direction == Direction::Upload ? MapRole::Gather : MapRole::Scatter);
    return !isIndexed
           && static_cast<Index>(hostReach(move, direction).size())
                      == move.size() * sizeOf(side.type);
}

//! Returns the bytes of \p move if it is one plain copy of consecutive bytes, and otherwise 0.
Index plainCopyBytes(const Move& move)
{
    const int axis = axesByStride(move.extents, move.to)[0];
    const Index bytes = sizeOf(move.to.type);
    const bool isPlain = move.isCopy() && !move.hasIrregularItems() && !move.from.isSplit()
                         && !move.to.isSplit() && move.extents[axis] == move.size()
                         && move.from.strides[axis] == bytes && move.to.strides[axis] == bytes;
    return isPlain ? move.size() * bytes : 0;
}

} // namespace

template<typename Predicate>
void HostLink::completeThrough(const Predicate& isInTheWay)
{
    for (auto count =
                 segments_.rend() - std::find_if(segments_.rbegin(), segments_.rend(), isInTheWay);
         count > 0; --count)
    {
        const Segment& oldest = segments_.front();
        try
        {
            oldest.direction() == Direction::Download ? oldest.unpack(&launcher_)
                                                      : launcher_.waitFor(oldest.ticket());
        }
        catch (...)
        {
            segments_.clear(); // The GPU has failed, and the caller may now free its arrays.
            throw;
        }
        segments_.erase(segments_.begin());
    }
}

Ticket HostLink::start(Direction direction, Caller caller, Moves moves)
{
    launcher_.prepareSignals();
    segments_.reserve(c_mostSegments);
    Index stagedBytes = 0;
    for (const Move& move : moves)
    {
        const ByteRange reach = hostReach(move, direction);
        completeThrough([&](const Segment& segment) { return segment.willWrite(reach); });
        stagedBytes += Segment::bufferBytes(move);
    }

    Group direct;
    Group staged;
    bool gpuHasLastWord = direction == Direction::Download;
    for (Move move : moves)
    {
        const ByteRange reach = hostReach(move, direction);
        char* const mapped = move.isConstant() ? nullptr : mappedAddress(reach);
        const double share = mapped != nullptr ? directShare(move, direction, caller) : 0;
        gpuHasLastWord = gpuHasLastWord || share > 0 || move.isChecked();
        if (share > 0)
        {
            const Cut cut = cutOf(move, hostSide(move, direction), 16);
            const Index extent = move.extents[cut.axis];
            const Index rest = static_cast<Index>((1 - share) * static_cast<double>(extent))
                               / cut.granule * cut.granule;
            Move& part = direct.moves[direct.count++] = sliced(move, cut.axis, rest, extent - rest);
            char*& address = (direction == Direction::Upload ? part.from : part.to).data;
            address = mapped + (address - reach.begin);
            move.extents[cut.axis] = rest;
            if (direct.count == c_movesPerLaunch)
            {
                launchDirect(direction, &direct);
            }
        }
        else if (direction == Direction::Upload)
        {
            launcher_.waitFor(
                    lastDirectDownload_); // It may be writing a pinned part of the source.
        }
        if (move.size() > 0)
        {
            growBuffer(stagedBytes);
            forEachStagedPart(move, direction, c_segmentBytes,
                              [&](const Move& part)
                              {
                                  if (staged.count == c_movesPerLaunch
                                      || staged.bytes + Segment::bufferBytes(part) > c_segmentBytes)
                                  {
                                      launchDirect(direction, &direct);
                                      launchStaged(direction, &staged);
                                  }
                                  staged.moves[staged.count++] = part;
                                  staged.bytes += Segment::bufferBytes(part);
                              });
        }
    }
    launchDirect(direction, &direct);
    launchStaged(direction, &staged);
    return gpuHasLastWord && moves.count > 0 ? launcher_.lastTicket() : 0;
}

void HostLink::finish(Ticket ticket)
{
    completeThrough([&](const Segment& segment) { return segment.ticket() <= ticket; });
    launcher_.waitFor(ticket);
}

void HostLink::finishDownloads()
{
    completeThrough([](const Segment& segment)
                    { return segment.direction() == Direction::Download; });
}

double HostLink::directShare(const Move& move, Direction direction, Caller caller) const
{
    // Rough rates in GB/s. Only their ratios count, and only for speed.
    constexpr double c_busRate = 50;
    const double c_threadRate = tune("THREAD_RATE", 7);
    const double c_memoryRate = tune("MEMORY_RATE", 80);
    const Index c_leastSharedBytes = Index{ tune("SHARE_KB", 1024) } << 10;

    const auto hostBytes = static_cast<double>(sizeOf(hostSide(move, direction).type));
    const double narrowing = static_cast<double>(stagedScalarBytes(move)) / hostBytes;
    const double hostRate = std::min(c_threadRate * availableThreads(), c_memoryRate);
    double share = 0;
    if (isDense(move, direction) && !(direction == Direction::Download && move.arithmetic.adds))
    {
        // The host stages as much as it can while the bus carries both shares.
        const bool isShared =
                narrowing < 1
                && move.size() * sizeOf(hostSide(move, direction).type) >= c_leastSharedBytes;
        share = isShared ? std::max(1 - hostRate / (c_busRate + hostRate * (1 - narrowing)), 0.0)
                         : 1;
    }
    if (direction == Direction::Upload && share < 1)
    {
        // Work that is still queued may write to pinned memory, so the host must not read it yet.
        if (caller == Caller::GoesOn)
        {
            return isFinished(cudaStreamQuery(stream_.native())) ? share : 1;
        }
        check(cudaStreamSynchronize(stream_.native()), "waiting for a stream");
    }
    return share;
}

void HostLink::launchDirect(Direction direction, Group* group)
{
    // From here on the copy engines are faster than a kernel, and they leave the GPU free.
    const Index c_leastEngineBytes = Index{ tune("ENGINE_KB", 1024) } << 10;

    if (group->count == 0)
    {
        return;
    }
    MovePart parts[c_movesPerLaunch];
    int count = 0;
    for (const Move& move : Moves{ group->moves, std::exchange(group->count, 0) })
    {
        if (const Index bytes = plainCopyBytes(move); bytes >= c_leastEngineBytes)
        {
            check(cudaMemcpyAsync(move.to.data, move.from.data, static_cast<std::size_t>(bytes),
                                  cudaMemcpyDefault, stream_.native()),
                  "copying");
        }
        else
        {
            parts[count++] = { &move, Comb::whole(move) };
        }
    }
    const Ticket ticket = launcher_.launchAcrossBus(direction, parts, count);
    lastDirectDownload_ = direction == Direction::Download ? ticket : lastDirectDownload_;
}

void HostLink::launchStaged(Direction direction, Group* group)
{
    if (group->count == 0)
    {
        return;
    }
    const ByteRange buffer = claim(std::exchange(group->bytes, 0));
    Segment& segment = segments_.emplace_back(
            direction, Moves{ group->moves, std::exchange(group->count, 0) }, buffer);
    try
    {
        direction == Direction::Upload ? segment.pack(&launcher_) : segment.fetch(&launcher_);
    }
    catch (...)
    {
        segments_.clear(); // As in completeThrough().
        throw;
    }
}

void HostLink::growBuffer(Index wantedBytes)
{
    // Room for two calls lets one be packed while the other crosses the bus.
    if (capacity_ < std::clamp(2 * wantedBytes, c_leastBufferBytes, c_mostBufferBytes))
    {
        completeThrough([](const Segment& /*segment*/) { return true; });
        const Index capacity = std::clamp(3 * wantedBytes, c_leastBufferBytes, c_mostBufferBytes);
        capacity_ = 0;
        buffer_.reset();
        buffer_ = allocateMappedScratch(stream_.device(), static_cast<std::size_t>(capacity));
        capacity_ = capacity;
    }
}

ByteRange HostLink::claim(Index bytes)
{
    while (!segments_.empty()
           && (segments_.size() == c_mostSegments
               || (segments_.front().direction() == Direction::Upload
                   && launcher_.hasFinished(segments_.front().ticket()))))
    {
        completeThrough([&](const Segment& segment) { return &segment == &segments_.front(); });
    }
    char* const start = static_cast<char*>(buffer_.get());
    char* const next = segments_.empty() ? start : segments_.back().buffer().end;
    char* const begin = bytes <= start + capacity_ - next ? next : start;
    const ByteRange range = { begin, begin + bytes };
    completeThrough([&](const Segment& segment) { return segment.buffer().overlaps(range); });
    return range;
}

} // namespace gmx::prim::detail
