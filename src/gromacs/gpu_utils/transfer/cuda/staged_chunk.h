/*! \internal \file
 * \brief Tasks that cross the bus together, in rounds, so that the host and the GPU overlap.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_CUDA_STAGED_CHUNK_H
#define MDPRIM_GPU_UTILS_TRANSFER_CUDA_STAGED_CHUNK_H

#include "gromacs/gpu_utils/arrays/overlap.h"
#include "gromacs/gpu_utils/transfer/cpu/host_copy.h"
#include "gromacs/gpu_utils/transfer/cuda/copy_launcher.h"
#include "gromacs/gpu_utils/transfer/plan/staging.h"

namespace gmx::prim::detail
{

//! How a chunk crosses the bus.
enum class BusPath
{
    //! As one image, on a copy engine, which answers sooner than a kernel does.
    Image,
    //! In several launches, so that the GPU and the host work at the same time.
    Pipelined,
    //! In one launch, as one of many chunks that overlap each other instead.
    Chunked
};

/*! \brief Up to c_tasksPerLaunch staged tasks, and the part of the staging buffer that they hold.
 *
 * Each task is cut into one lane per thread, as an engine's static OpenMP loop cuts it, so that a
 * thread finds its lane in its own cache. A round takes the next piece of every lane.
 */
class StagedChunk
{
public:
    StagedChunk(Direction direction, BusPath path, CopyTasks tasks, ByteRange buffer);

    //! Returns the bytes of buffer that \p task needs.
    static Index bufferBytes(const CopyTask& task, Direction direction, BusPath path);

    //! Uploads: fills the buffer on the host's threads, and queues the rounds as they get ready.
    void pack(CopyLauncher* launcher);
    //! Downloads: queues all the rounds.
    void fetch(CopyLauncher* launcher);
    //! Downloads: empties the buffer on the host's threads as the rounds arrive.
    void unpack(CopyLauncher* launcher) const;

    Direction direction() const { return direction_; }
    const ByteRange& buffer() const { return buffer_; }
    //! Returns the ticket of its last launch.
    Ticket ticket() const { return ticket_; }
    //! Returns whether a download has still to write to \p range.
    bool willWrite(const ByteRange& range) const;

private:
    struct Leg
    {
        StagedTask task;
        int axis;
        Index laneLength;
        Index pieceLength;
    };

    AxisRanges rangesOf(const Leg& leg, int firstRound, int endRound) const;
    void launchRounds(CopyLauncher* launcher, int firstRound, int endRound);
    //! Runs the host's half of \p round, on the lanes of one of \p threads.
    void runLanes(CopyLauncher* launcher, int round, int thread, int threads) const;

    Direction direction_;
    BusPath path_;
    ByteRange buffer_;
    CacheUse cacheUse_;
    Leg legs_[c_tasksPerLaunch];
    int legCount_ = 0;
    int lanes_;
    int rounds_;
    Ticket ticket_ = 0;
};

} // namespace gmx::prim::detail

#endif
