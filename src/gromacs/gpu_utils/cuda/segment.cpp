#include "gromacs/gpu_utils/cuda/segment.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "gromacs/gpu_utils/cpu/host_move.h"
#include "gromacs/gpu_utils/cpu/spin_wait.h"
#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/gpu_utils/tune.h"

namespace gmx::prim::detail
{
namespace
{

constexpr int c_mostRounds = 32;
constexpr Index c_bufferAlignment = 256;

Index roundedUp(Index count, Index multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}

//! Balances what launches cost against the one round during which the host or the bus is idle.
int launchesFor(std::size_t bytes)
{
    const double c_bytesOfOneLaunch = tune("LAUNCH_KB", 128) << 10;
    return std::clamp(static_cast<int>(std::sqrt(static_cast<double>(bytes) / c_bytesOfOneLaunch)),
                      1, c_mostRounds);
}

} // namespace

ByteRange hostReach(const Move& move, Direction direction)
{
    Region region = regionOf(move, hostSide(move, direction));
    if (move.mapRole == (direction == Direction::Upload ? MapRole::Gather : MapRole::Scatter))
    {
        region.extents[0] = move.map.bound;
    }
    ByteRange range = region.hull();
    if (region.side.isSplit())
    {
        (region.side.lowOffset < 0 ? range.begin : range.end) += region.side.lowOffset;
    }
    return range;
}

Segment::Segment(Direction direction, Moves moves, ByteRange buffer) :
    direction_(direction), buffer_(buffer)
{
    char* next = buffer.begin;
    Index hostBytes = 0;
    for (const Move& move : moves)
    {
        Leg& leg = legs_[legCount_++];
        leg.move = staged(move, direction, next);
        next += bufferBytes(move);
        hostBytes += leg.move.host.bytesTouched();
    }
    lanes_ = hostBytes >= (tune("THREAD_KB", 192) << 10) ? availableThreads() : 1;
}

Index Segment::bufferBytes(const Move& move)
{
    return roundedUp(move.size() * stagedScalarBytes(move), c_bufferAlignment);
}

void Segment::divide(int rounds)
{
    rounds_ = rounds;
    for (Leg* leg = legs_; leg != legs_ + legCount_; ++leg)
    {
        const bool hasHost = leg->move.host.size() > 0;
        const Move& move = hasHost ? leg->move.host : leg->move.device;
        const Cut cut = cutOf(move, direction_ == Direction::Upload ? move.to : move.from,
                              Index{ lanes_ } * rounds);
        leg->axis = cut.axis;
        leg->laneLength = roundedUp((move.extents[cut.axis] + lanes_ - 1) / lanes_, cut.granule);
        leg->pieceLength = roundedUp((leg->laneLength + rounds - 1) / rounds, cut.granule);
    }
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
        if (move.size() > 0 && comb.count > 0)
        {
            parts[count++] = { &move, comb };
        }
    }
    ticket_ = launcher->launchAcrossBus(direction_, parts, count);
}

void Segment::runPiece(MoveLauncher* launcher, int round, int lane) const
{
    const Stores stores =
            direction_ == Direction::Upload
                            && buffer_.size() >= (std::size_t(tune("STREAM_KB", 0)) << 10)
                    ? Stores::Streaming
                    : Stores::Cached;
    for (const Leg* leg = legs_; leg != legs_ + legCount_; ++leg)
    {
        const Move& move = leg->move.host;
        const Comb comb = combOf(*leg, round, round + 1);
        const Index first = comb.first + lane * comb.pitch;
        const Index count = std::min(comb.count, move.extents[comb.axis] - first);
        if (move.size() > 0 && count > 0
            && !moveOnHost(simplified(sliced(move, comb.axis, first, count)), stores))
        {
            launcher->raiseFault();
        }
    }
}

void Segment::pack(MoveLauncher* launcher)
{
    // In a team this large, the caller only launches, and the others share its lane.
    const int c_teamWithLauncher = tune("LAUNCHER_TEAM", 6);
    const Index c_leastPieceBytes = tune("PIECE_KB", 12) << 10;

    const auto pieces = static_cast<Index>(buffer_.size()) / c_leastPieceBytes;
    divide(lanes_ >= c_teamWithLauncher ? static_cast<int>(std::clamp<Index>(
                                                  pieces / lanes_, 1, tune("ROUNDS", c_mostRounds)))
                                        : launchesFor(buffer_.size()));

    struct alignas(64) Counter
    {
        std::atomic<int> pieces = 0;
    };
    Counter packed[c_mostRounds];
    const auto isPacked = [&](int round)
    { return packed[round].pieces.load(std::memory_order_acquire) == lanes_; };
    const auto packPiece = [&](int round, int lane)
    {
        runPiece(launcher, round, lane);
        packed[round].pieces.fetch_add(1, std::memory_order_release);
    };

    int launched = 0;
    // Rounds gather while two launches are queued, so launches grow when the bus is the limit.
    const auto launchWhatIsReady = [&]
    {
        int ready = launched;
        while (ready < rounds_ && isPacked(ready))
        {
            ++ready;
        }
        if (ready == rounds_ ? ready > launched
                             : ready > launched
                                       && (launched == 0
                                           || launcher->hasFinished(ticket_ - tune("QUEUED", 1))))
        {
            launchRounds(launcher, launched, ready);
            launched = ready;
        }
    };

    onThreads(lanes_ > 1,
              [&](int thread, int threads)
              {
                  const bool hasLauncher =
                          threads == lanes_ && threads >= c_teamWithLauncher && rounds_ > 1;
                  for (int round = 0; round < rounds_ && !(hasLauncher && thread == 0); ++round)
                  {
                      // The launcher's pieces are packed ahead of their rounds, to hold up none.
                      if (hasLauncher && round % (threads - 1) == 0 && round + thread - 1 < rounds_)
                      {
                          packPiece(round + thread - 1, 0);
                      }
                      for (int lane = thread; lane < lanes_; lane += threads)
                      {
                          packPiece(round, lane);
                      }
                      if (thread == 0)
                      {
                          launchWhatIsReady();
                      }
                  }
                  for (SpinWait spin; thread == 0 && launched < rounds_; spin.pause())
                  {
                      launchWhatIsReady();
                  }
              });
}

void Segment::fetch(MoveLauncher* launcher)
{
    divide(launchesFor(buffer_.size()));
    for (int round = 0; round < rounds_; ++round)
    {
        launchRounds(launcher, round, round + 1);
    }
}

void Segment::unpack(MoveLauncher* launcher) const
{
    std::atomic<bool> hasFailed = false;
    onThreads(lanes_ > 1,
              [&](int thread, int threads)
              {
                  for (int round = 0; round < rounds_; ++round)
                  {
                      const Ticket ticket = ticket_ - static_cast<Ticket>(rounds_ - 1 - round);
                      try
                      {
                          if (thread == 0) // CUDA is called from the caller's thread alone.
                          {
                              launcher->waitFor(ticket);
                          }
                      }
                      catch (...)
                      {
                          hasFailed = true;
                          throw;
                      }
                      for (SpinWait spin; !launcher->hasFinished(ticket); spin.pause())
                      {
                          if (hasFailed)
                          {
                              return;
                          }
                      }
                      for (int lane = thread; lane < lanes_; lane += threads)
                      {
                          runPiece(launcher, round, lane);
                      }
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
