/*! \internal \file
 * \brief Uploads and downloads on a GPU stream: picks each move's path, and owns the staging.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_HOST_LINK_H
#define MDPRIM_GPU_UTILS_CUDA_HOST_LINK_H

#include <vector>

#include "gromacs/gpu_utils/cuda/move_launcher.h"
#include "gromacs/gpu_utils/cuda/scratch.h"
#include "gromacs/gpu_utils/cuda/segment.h"

namespace gmx::prim::detail
{

class GpuStream;

//! The stream's device must be current in each call.
class HostLink
{
public:
    HostLink(const GpuStream& stream, MoveLauncher& launcher) : stream_(stream), launcher_(launcher)
    {}

    //! See StreamBackend::start().
    Ticket start(Direction direction, Caller caller, Moves moves);
    //! Completes every transfer up to \p ticket.
    void finish(Ticket ticket);
    //! Completes the downloads that have work left on the host.
    void finishDownloads();

private:
    //! Moves that wait to be launched together.
    struct Group
    {
        Move moves[c_movesPerLaunch];
        std::size_t count = 0;
        Index bytes = 0;
    };

    //! Returns the share of a pinned \p move that the GPU should read or write in place.
    double directShare(const Move& move, Direction direction, Caller caller) const;
    void launchDirect(Direction direction, Group* group);
    void launchStaged(Direction direction, Group* group);

    void growBuffer(Index wantedBytes);
    //! Returns the next \p bytes of the buffer, once the segments that held them are complete.
    ByteRange claim(Index bytes);
    //! Completes segments, oldest first, up to the last one for which \p isInTheWay holds.
    template<typename Predicate>
    void completeThrough(const Predicate& isInTheWay);

    const GpuStream& stream_;
    MoveLauncher& launcher_;
    ScratchMemory buffer_{ nullptr, nullptr };
    Index capacity_ = 0;
    //! The segments that hold a part of the buffer, oldest first.
    std::vector<Segment> segments_;
    //! The last download that the GPU writes in place.
    Ticket lastDirectDownload_ = 0;
};

} // namespace gmx::prim::detail

#endif
