#include "gromacs/gpu_utils/transfer/cuda/staged_chunk.h"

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

Stores storesFor(Direction direction, BusPath path, Index bytes, int lanes)
{
    // The bus is slow to read many lines that are dirty in a core's own cache, a copy engine most
    // of all. A chunked transfer streams so much source through that cache that its lines have left
    // it.
    const bool streams =
            path == BusPath::Chunked
                    ? direction == Direction::Download
                    : direction == Direction::Upload
                              && bytes > (path == BusPath::Image ? Index{ 32 } << 10
                                                                 : lanes * cacheSizes().piece());
    return streams ? Stores::Streaming : Stores::Cached;
}

} // namespace

StagedChunk::StagedChunk(Direction direction, BusPath path, CopyTasks tasks, ByteRange buffer) :
    direction_(direction), path_(path), buffer_(buffer),
    rounds_(path == BusPath::Pipelined ? roundsFor(buffer.size()) : 1)
{
    char* next = buffer.begin;
    Index hostBytes = 0;
    for (const CopyTask& task : tasks)
    {
        Leg& leg = legs_[legCount_++];
        leg.task = (path == BusPath::Image ? stagedAsImage : staged)(task, direction, next);
        next += bufferBytes(task, direction, path);
        hostBytes += leg.task.host.bytesTouched();
    }
    lanes_ = hostBytes >= c_stagedBytesWorthThreads ? availableThreads() : 1;
    cacheUse_ = { storesFor(direction, path, static_cast<Index>(buffer.size()), lanes_),
                  path == BusPath::Chunked || hostBytes > lanes_ * cacheSizes().warmWork() };

    for (Leg* leg = legs_; leg != legs_ + legCount_; ++leg)
    {
        const CopyTask& task = leg->task.host.size() > 0 ? leg->task.host : leg->task.device;
        const Cut cut = cutOf(task, hostSide(task, direction), Index{ lanes_ } * rounds_);
        leg->axis = cut.axis;
        leg->laneLength = roundedUp((task.extents[cut.axis] + lanes_ - 1) / lanes_, cut.granule);
        leg->pieceLength = roundedUp((leg->laneLength + rounds_ - 1) / rounds_, cut.granule);
    }
}

Index StagedChunk::bufferBytes(const CopyTask& task, Direction direction, BusPath path)
{
    return roundedUp(path == BusPath::Image ? imageBytes(task, direction)
                                            : task.size() * stagedScalarBytes(task),
                     c_bufferAlignment);
}

AxisRanges StagedChunk::rangesOf(const Leg& leg, int firstRound, int endRound) const
{
    const Index first = firstRound * leg.pieceLength;
    return { leg.axis, lanes_, first, std::min(endRound * leg.pieceLength, leg.laneLength) - first,
             leg.laneLength };
}

void StagedChunk::launchRounds(CopyLauncher* launcher, int firstRound, int endRound)
{
    TaskPart parts[c_tasksPerLaunch];
    int count = 0;
    for (const Leg* leg = legs_; leg != legs_ + legCount_; ++leg)
    {
        const CopyTask& task = leg->task.device;
        const bool isAll = firstRound == 0 && endRound == rounds_;
        const AxisRanges ranges =
                isAll ? AxisRanges::whole(task) : rangesOf(*leg, firstRound, endRound);
        if (path_ == BusPath::Image)
        {
            launcher->copyAcrossBus(task.to.data, task.from.data, plainCopyBytes(task));
        }
        else if (task.size() > 0 && ranges.count > 0)
        {
            parts[count++] = { &task, ranges };
        }
    }
    ticket_ = launcher->launchAcrossBus(direction_, parts, count);
}

void StagedChunk::runLanes(CopyLauncher* launcher, int round, int thread, int threads) const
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
            const CopyTask& task = leg->task.host;
            const AxisRanges ranges = rangesOf(*leg, round, round + 1);
            const Index first = ranges.first + lane * ranges.pitch;
            const Index count = std::min(ranges.count, task.extents[ranges.axis] - first);
            if (task.size() > 0 && count > 0)
            {
                copyOnHost(simplified(sliced(task, ranges.axis, first, count)), cacheUse_,
                           launcher->faults());
            }
        }
    }
}

void StagedChunk::pack(CopyLauncher* launcher)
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

void StagedChunk::fetch(CopyLauncher* launcher)
{
    for (int round = 0; round < rounds_; ++round)
    {
        launchRounds(launcher, round, round + 1);
    }
}

void StagedChunk::unpack(CopyLauncher* launcher) const
{
    // The first round may lie behind a long kernel, and the others follow it closely.
    launcher->waitFor(ticket_ - static_cast<Ticket>(rounds_ - 1));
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

bool StagedChunk::willWrite(const ByteRange& range) const
{
    return direction_ == Direction::Download
           && std::any_of(legs_, legs_ + legCount_, [&](const Leg& leg)
                          { return hostReach(leg.task.host, direction_).overlaps(range); });
}

} // namespace gmx::prim::detail
