#include "gromacs/gpu_utils/cuda/bus_transfer.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/gpu_utils/cuda/pointer_query.h"
#include "gromacs/gpu_utils/cuda/runtime.h"
#include "gromacs/gpu_utils/message.h"

namespace gmx::prim::detail
{
namespace
{

//! Up to this size a second round would gain less than a copy engine's shorter latency.
constexpr Index c_mostImageBytes = Index{ 512 } << 10;
//! Two relayed segments of this size stay in the last-level cache, and so cost no memory traffic.
Index relayBytes(Direction direction)
{
    return Index{ direction == Direction::Upload ? 4 : 8 } << 20;
}

//! Returns the share of a dense, pinned move that the GPU takes while the host stages the rest.
double balancedShare(const Move& move, Direction direction)
{
    // Rough rates in GB/s. Only their ratios count, and only for speed.
    constexpr double c_busRate = 50;
    constexpr double c_threadRate = 5.5;
    // The host converts this much sooner than a kernel has read it.
    constexpr Index c_mostStagedBytes = Index{ 64 } << 10;
    constexpr Index c_leastSharedBytes = Index{ 512 } << 10;
    constexpr double c_leastShare = 0.2;

    const int hostBytes = sizeOf(hostSide(move, direction).type);
    const double narrowing = static_cast<double>(stagedScalarBytes(move)) / hostBytes;
    const Index bytes = move.size() * hostBytes;
    if (narrowing >= 1 || bytes < c_leastSharedBytes)
    {
        return narrowing < 1 && bytes <= c_mostStagedBytes ? 0 : 1;
    }
    const double hostRate = c_threadRate * availableThreads();
    const double share = 1 - hostRate / (c_busRate + hostRate * (1 - narrowing));
    return share < c_leastShare ? 0 : share;
}

class BusTransfer
{
public:
    BusTransfer(const GpuStream& stream, MoveLauncher& launcher, StagingRing& ring,
                Direction direction, Caller caller) :
        stream_(stream), launcher_(launcher), ring_(ring), direction_(direction), caller_(caller)
    {}

    Ticket start(Moves moves)
    {
        bool anyIsPinned = false;
        for (const Move& move : moves)
        {
            anyIsPinned = requireMemory(move, direction_, stream_.device()) == HostMemory::Pinned
                          || anyIsPinned;
        }
        if (stream_.isCapturing())
        {
            fail<std::logic_error>("an upload or download works on the host too, so a CUDA graph "
                                   "cannot capture it");
        }
        Index stagedBytes = 0;
        for (const Move& move : moves)
        {
            ring_.completeDownloadsInto(hostReach(move, direction_), direction_);
            stagedBytes += Segment::bufferBytes(move, direction_, Crossing::Rounds);
        }
        crossing_ =
                stagedBytes > StagingRing::c_mostSegmentBytes ? Crossing::Relay : Crossing::Rounds;
        launcher_.beginTransfer(caller_);

        bool mustWait = direction_ == Direction::Download;
        for (Move move : moves)
        {
            const Index image = moves.count == 1 ? imageBytes(move, direction_) : 0;
            const double share = anyIsPinned ? takeDirectShare(&move) : 0;
            hasDirectShare_ = hasDirectShare_ || share > 0;
            mustWait = mustWait || hasDirectShare_ || move.isChecked();
            if (share == 0 && image > 0 && image <= c_mostImageBytes)
            {
                crossing_ = Crossing::Image;
                stagedBytes = image;
            }
            if (move.size() > 0)
            {
                ring_.reserve(stagedBytes);
                stage(move);
            }
        }
        launchGroups();
        return mustWait && moves.count > 0 ? launcher_.lastTicket() : 0;
    }

private:
    //! Moves that wait to be launched together.
    struct Group
    {
        Move moves[c_movesPerLaunch];
        std::size_t count = 0;

        bool isFull() const { return count == c_movesPerLaunch; }
        Moves take() { return { moves, std::exchange(count, 0) }; }
    };

    //! Takes from \p move the share that the GPU reads or writes in place, and returns that share.
    double takeDirectShare(Move* move)
    {
        const ByteRange reach = hostReach(*move, direction_);
        char* const mapped = move->isConstant() ? nullptr : mappedAddress(reach);
        const bool suitsBus = isDenseOnHost(*move, direction_)
                              && !(direction_ == Direction::Download && move->arithmetic.adds);
        double share = mapped != nullptr && suitsBus ? balancedShare(*move, direction_) : 0;
        if (direction_ == Direction::Upload && share < 1 && mapped != nullptr)
        {
            // Work that is still queued may write to the source, so the host must not read it yet.
            if (caller_ == Caller::GoesOn && !isFinished(cudaStreamQuery(stream_.native())))
            {
                share = 1;
            }
            else
            {
                launcher_.waitForAll();
            }
        }
        if (share > 0)
        {
            if (direct_.isFull())
            {
                launchGroups();
            }
            const Cut cut = cutOf(*move, hostSide(*move, direction_), 16);
            const Index extent = move->extents[cut.axis];
            const Index rest = static_cast<Index>((1 - share) * static_cast<double>(extent))
                               / cut.granule * cut.granule;
            Move& part = direct_.moves[direct_.count++] =
                    sliced(*move, cut.axis, rest, extent - rest);
            if (direction_ == Direction::Download)
            {
                ring_.noteDirectDownload(reach,
                                         launcher_.lastTicket() + 1); // Direct moves go first.
            }
            char*& address = (direction_ == Direction::Upload ? part.from : part.to).data;
            address = mapped + (address - reach.begin);
            move->extents[cut.axis] = rest;
        }
        return share;
    }

    void stage(const Move& move)
    {
        const Index most = crossing_ == Crossing::Relay ? relayBytes(direction_)
                                                        : StagingRing::c_mostSegmentBytes;
        forEachStagedPart(move, direction_, most,
                          [&](const Move& part)
                          {
                              const Index bytes = Segment::bufferBytes(part, direction_, crossing_);
                              if (staged_.isFull() || groupBytes_ + bytes > most)
                              {
                                  launchGroups();
                              }
                              staged_.moves[staged_.count++] = part;
                              groupBytes_ += bytes;
                          });
    }

    void launchGroups()
    {
        if (direct_.count > 0)
        {
            launchDirect(direct_.take());
        }
        if (staged_.count > 0)
        {
            // The whole buffer holds up less a caller that goes on, or one behind a direct share.
            const bool recycles =
                    crossing_ == Crossing::Relay && caller_ == Caller::Waits && !hasDirectShare_;
            ring_.start(direction_, crossing_, staged_.take(), std::exchange(groupBytes_, 0),
                        recycles ? 2 * relayBytes(direction_) : std::numeric_limits<Index>::max());
        }
    }

    void launchDirect(Moves moves)
    {
        MovePart parts[c_movesPerLaunch];
        int count = 0;
        for (const Move& move : moves)
        {
            const Index bytes = plainCopyBytes(move);
            if (bytes > (moves.count == 1 ? 0 : c_mostImageBytes))
            {
                launcher_.copyAcrossBus(move.to.data, move.from.data, bytes);
            }
            else
            {
                parts[count++] = { &move, Comb::whole(move) };
            }
        }
        launcher_.launchAcrossBus(direction_, parts, count);
    }

    const GpuStream& stream_;
    MoveLauncher& launcher_;
    StagingRing& ring_;
    Direction direction_;
    Caller caller_;
    Crossing crossing_ = Crossing::Rounds;
    bool hasDirectShare_ = false;
    Group direct_;
    Group staged_;
    Index groupBytes_ = 0;
};

} // namespace

Ticket startBusTransfer(const GpuStream& stream, MoveLauncher& launcher, StagingRing& ring,
                        Direction direction, Caller caller, Moves moves)
{
    return BusTransfer(stream, launcher, ring, direction, caller).start(moves);
}

} // namespace gmx::prim::detail
