#include "gromacs/gpu_utils/cuda/segment.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "gromacs/gpu_utils/cpu/spin_wait.h"
#include "gromacs/gpu_utils/cpu/threads.h"

namespace gmx::prim::detail
{
namespace
{

constexpr int c_mostRounds = 16;
constexpr Index c_bufferAlignment = 256;

//! Balances what launches cost against the one round during which the host or the bus is idle.
int roundsFor(std::size_t bytes)
{
    constexpr double c_bytesOfOneLaunch = 256 << 10;
    return std::clamp(static_cast<int>(std::sqrt(static_cast<double>(bytes) / c_bytesOfOneLaunch)),
                      1, c_mostRounds);
}

Stores storesFor(Direction direction, Crossing crossing, Index bytes, int lanes)
{
    // The bus is slow to read many lines that are dirty in a core's own cache, a copy engine most
    // of all. A relay streams so much source through that cache that its lines have left it.
    const bool streams =
            crossing == Crossing::Relay
                    ? direction == Direction::Download
                    : direction == Direction::Upload
                              && bytes > (crossing == Crossing::Image ? Index{ 32 } << 10
                                                                      : Index{ lanes } << 18);
    return streams ? Stores::Streaming : Stores::Cached;
}

} // namespace

Segment::Segment(Direction direction, Crossing crossing, Moves moves, ByteRange buffer) :
    direction_(direction), crossing_(crossing), buffer_(buffer),
    rounds_(crossing == Crossing::Rounds ? roundsFor(buffer.size()) : 1)
{
    char* next = buffer.begin;
    Index hostBytes = 0;
    for (const Move& move : moves)
    {
        Leg& leg = legs_[legCount_++];
        leg.move = (crossing == Crossing::Image ? stagedAsImage : staged)(move, direction, next);
        next += bufferBytes(move, direction, crossing);
        hostBytes += leg.move.host.bytesTouched();
    }
    lanes_ = hostBytes >= c_bytesWorthThreads ? availableThreads() : 1;
    cacheUse_ = { storesFor(direction, crossing, static_cast<Index>(buffer.size()), lanes_),
                  crossing == Crossing::Relay || hostBytes > lanes_ * c_bytesInCache };

    for (Leg* leg = legs_; leg != legs_ + legCount_; ++leg)
    {
        const Move& move = leg->move.host.size() > 0 ? leg->move.host : leg->move.device;
        const Cut cut = cutOf(move, hostSide(move, direction), Index{ lanes_ } * rounds_);
        leg->axis = cut.axis;
        leg->laneLength = roundedUp((move.extents[cut.axis] + lanes_ - 1) / lanes_, cut.granule);
        leg->pieceLength = roundedUp((leg->laneLength + rounds_ - 1) / rounds_, cut.granule);
    }
}

Index Segment::bufferBytes(const Move& move, Direction direction, Crossing crossing)
{
    return roundedUp(crossing == Crossing::Image ? imageBytes(move, direction)
                                                 : move.size() * stagedScalarBytes(move),
                     c_bufferAlignment);
}

Comb Segment::combOf(const Leg& leg, int firstRound, int endRound) const
{
    const Index first = firstRound * leg.pieceLength;
    return { leg.axis, lanes_, first, std::min(endRound * leg.pieceLength, leg.laneLength) - first,
             leg.laneLength };
}

void Segment::launchRounds(MoveLauncher* launcher, int firstRound, int endRound)
{
    MovePart parts[c_movesPerLaunch];
    int count = 0;
    for (const Leg* leg = legs_; leg != legs_ + legCount_; ++leg)
    {
        const Move& move = leg->move.device;
        const bool isAll = firstRound == 0 && endRound == rounds_;
        const Comb comb = isAll ? Comb::whole(move) : combOf(*leg, firstRound, endRound);
        if (crossing_ == Crossing::Image)
        {
            launcher->copyAcrossBus(move.to.data, move.from.data, plainCopyBytes(move));
        }
        else if (move.size() > 0 && comb.count > 0)
        {
            parts[count++] = { &move, comb };
        }
    }
    ticket_ = launcher->launchAcrossBus(direction_, parts, count);
}

void Segment::runLanes(MoveLauncher* launcher, int round, int thread, int threads) const
{
    // The caller has just written these, and a thread would otherwise miss on them one by one.
    for (std::size_t byte = 0; round == 0 && byte < legCount_ * sizeof(Leg); byte += 64)
    {
        __builtin_prefetch(reinterpret_cast<const char*>(legs_) + byte);
    }
    for (int lane = thread; lane < lanes_; lane += threads)
    {
        for (const Leg* leg = legs_; leg != legs_ + legCount_; ++leg)
        {
            const Move& move = leg->move.host;
            const Comb comb = combOf(*leg, round, round + 1);
            const Index first = comb.first + lane * comb.pitch;
            const Index count = std::min(comb.count, move.extents[comb.axis] - first);
            if (move.size() > 0 && count > 0
                && !moveOnHost(simplified(sliced(move, comb.axis, first, count)), cacheUse_))
            {
                launcher->raiseValueFault();
            }
        }
    }
}

void Segment::pack(MoveLauncher* launcher)
{
    struct alignas(64) Counter
    {
        std::atomic<int> threads = 0;
    };
    Counter packed[c_mostRounds];
    int launched = 0;
    const auto launchWhatIsPacked = [&](int threads)
    {
        int ready = launched;
        while (ready < rounds_ && packed[ready].threads.load(std::memory_order_acquire) == threads)
        {
            ++ready;
        }
        if (ready > launched)
        {
            launchRounds(launcher, launched, ready);
            launched = ready;
        }
    };

    onThreads(lanes_ > 1,
              [&](int thread, int threads)
              {
                  for (int round = 0; round < rounds_; ++round)
                  {
                      runLanes(launcher, round, thread, threads);
                      packed[round].threads.fetch_add(1, std::memory_order_release);
                      // CUDA is called from the caller's thread alone. That one falls behind by
                      // each launch, so it waits for the others in the first round only.
                      for (SpinWait spin; thread == 0; spin.pause())
                      {
                          launchWhatIsPacked(threads);
                          if (launched > 0 && (launched == rounds_ || round + 1 < rounds_))
                          {
                              break;
                          }
                      }
                  }
              });
}

void Segment::fetch(MoveLauncher* launcher)
{
    for (int round = 0; round < rounds_; ++round)
    {
        launchRounds(launcher, round, round + 1);
    }
}

void Segment::unpack(MoveLauncher* launcher) const
{
    std::atomic<bool> hasFailed = false;
    const auto arrives = [&](Ticket ticket, int thread)
    {
        try
        {
            if (thread == 0)
            {
                launcher->waitFor(ticket);
            }
        }
        catch (...)
        {
            hasFailed = true;
            throw;
        }
        for (SpinWait spin; !launcher->hasFinished(ticket) && !hasFailed;)
        {
            spin.pause();
        }
        return !hasFailed;
    };
    onThreads(lanes_ > 1,
              [&](int thread, int threads)
              {
                  for (int round = 0;
                       round < rounds_
                       && arrives(ticket_ - static_cast<Ticket>(rounds_ - 1 - round), thread);
                       ++round)
                  {
                      runLanes(launcher, round, thread, threads);
                  }
              });
}

bool Segment::willWrite(const ByteRange& range) const
{
    return direction_ == Direction::Download
           && std::any_of(legs_, legs_ + legCount_, [&](const Leg& leg)
                          { return hostReach(leg.move.host, direction_).overlaps(range); });
}

} // namespace gmx::prim::detail
