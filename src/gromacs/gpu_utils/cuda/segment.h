/*! \internal \file
 * \brief Moves that cross the bus together, in rounds, so that the host and the GPU overlap.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_SEGMENT_H
#define MDPRIM_GPU_UTILS_CUDA_SEGMENT_H

#include "gromacs/gpu_utils/cpu/host_move.h"
#include "gromacs/gpu_utils/cuda/move_launcher.h"
#include "gromacs/gpu_utils/planner/overlap.h"
#include "gromacs/gpu_utils/planner/staging.h"

namespace gmx::prim::detail
{

//! How a segment crosses the bus.
enum class Crossing
{
    //! As one image, on a copy engine, which answers sooner than a kernel does.
    Image,
    //! In several launches, so that the GPU and the host work at the same time.
    Rounds,
    //! In one launch, as one of many segments that overlap each other instead.
    Relay
};

/*! \brief Up to c_movesPerLaunch staged moves, and the part of the staging buffer that they hold.
 *
 * Each move is cut into one lane per thread, as an engine's static OpenMP loop cuts it, so that a
 * thread finds its lane in its own cache. A round takes the next piece of every lane.
 */
class Segment
{
public:
    Segment(Direction direction, Crossing crossing, Moves moves, ByteRange buffer);

    //! Returns the bytes of buffer that \p move needs.
    static Index bufferBytes(const Move& move, Direction direction, Crossing crossing);

    //! Uploads: fills the buffer on the host's threads, and queues the rounds as they get ready.
    void pack(MoveLauncher* launcher);
    //! Downloads: queues all the rounds.
    void fetch(MoveLauncher* launcher);
    //! Downloads: empties the buffer on the host's threads as the rounds arrive.
    void unpack(MoveLauncher* launcher) const;

    Direction direction() const { return direction_; }
    const ByteRange& buffer() const { return buffer_; }
    //! Returns the ticket of its last launch.
    Ticket ticket() const { return ticket_; }
    //! Returns whether a download has still to write to \p range.
    bool willWrite(const ByteRange& range) const;

private:
    struct Leg
    {
        StagedMove move;
        int axis;
        Index laneLength;
        Index pieceLength;
    };

    Comb combOf(const Leg& leg, int firstRound, int endRound) const;
    void launchRounds(MoveLauncher* launcher, int firstRound, int endRound);
    //! Runs the host's half of \p round, on the lanes of one of \p threads.
    void runLanes(MoveLauncher* launcher, int round, int thread, int threads) const;

    Direction direction_;
    Crossing crossing_;
    ByteRange buffer_;
    CacheUse cacheUse_;
    Leg legs_[c_movesPerLaunch];
    int legCount_ = 0;
    int lanes_;
    int rounds_;
    Ticket ticket_ = 0;
};

} // namespace gmx::prim::detail

#endif
