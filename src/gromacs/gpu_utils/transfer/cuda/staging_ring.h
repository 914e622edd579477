/*! \internal \file
 * \brief A stream's pinned staging buffer, and the chunks that are using it.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_CUDA_STAGING_RING_H
#define MDPRIM_GPU_UTILS_TRANSFER_CUDA_STAGING_RING_H

#include <vector>

#include "gromacs/gpu_utils/cuda/scratch.h"
#include "gromacs/gpu_utils/transfer/cuda/copy_launcher.h"
#include "gromacs/gpu_utils/transfer/cuda/staged_chunk.h"

namespace gmx::prim::detail
{

//! Chunks are completed in order: an upload has crossed the bus, a download has been unpacked.
class StagingRing
{
public:
    //! The most that one chunk may take.
    static constexpr Index c_mostChunkBytes = Index{ 16 } << 20;

    StagingRing(Device gpu, CopyLauncher& launcher) : gpu_(gpu), launcher_(launcher) {}

    //! Grows the buffer, up to its limit, for a transfer that stages \p bytes.
    void reserve(Index bytes);
    //! Starts a chunk that takes \p bytes, within the buffer's first \p window bytes.
    void start(Direction direction, BusPath path, CopyTasks tasks, Index bytes, Index window);

    //! Notes that the GPU is about to write to \p range in place, under \p ticket.
    void noteDirectDownload(const ByteRange& range, Ticket ticket);

    void completeUpTo(Ticket ticket);
    void completeDownloads();
    //! Completes the downloads that are in the way of a transfer in \p direction that uses \p
    //! range.
    void completeDownloadsInto(const ByteRange& range, Direction direction);

private:
    //! Completes the chunks up to the last one for which \p isInTheWay holds.
    template<typename Predicate>
    void completeThrough(const Predicate& isInTheWay);
    //! Forgets all chunks if \p work throws: the GPU has failed, and their arrays may be freed.
    template<typename Work>
    void orAbandon(const Work& work);

    Device gpu_;
    CopyLauncher& launcher_;
    ScratchMemory buffer_{ nullptr, nullptr };
    Index capacity_ = 0;
    //! Oldest first.
    std::vector<StagedChunk> chunks_;
    //! Holds all that the GPU may still be writing in place.
    ByteRange directlyWritten_;
    Ticket lastDirectDownload_ = 0;
};

} // namespace gmx::prim::detail

#endif
