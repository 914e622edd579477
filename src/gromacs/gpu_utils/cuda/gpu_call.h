/*! \internal \file
 * \brief The host's side of one operation on a GPU.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_GPU_CALL_H
#define MDPRIM_GPU_UTILS_CUDA_GPU_CALL_H

#include <algorithm>
#include <array>

#include "gromacs/gpu_utils/cuda/launch.h"
#include "gromacs/gpu_utils/cuda/launch_overlap.h"
#include "gromacs/gpu_utils/cuda/team.h"
#include "gromacs/gpu_utils/cuda/workspace.h"

namespace gmx::prim::detail
{

//! The most blocks along a grid's y axis.
constexpr Index c_maxGridRows = 65535;

//! Keeps the stream's GPU current, and shapes and launches kernels.
class GpuCall
{
public:
    explicit GpuCall(const Stream& stream) :
        scope_(stream.device()), stream_(GpuStream::of(stream)), turn_(stream_.lock()),
        workspace_(stream_.resource<Workspace>())
    {}

    GpuStream& stream() const { return stream_; }
    //! Returns scratch for the next launch, which uses up to \p words of it.
    GridScratch* scratch(Index words = GridScratch::c_words) const
    {
        return workspace_.scratch(words);
    }

    /*! \brief Returns \p bytes of device memory, aligned to 256 and not initialised.
     *
     * They serve the work that is queued while this object lives, in a graph too. Once warm, this
     * neither allocates nor waits. One call may ask four times.
     */
    void* temporary(std::size_t bytes) const
    {
        Allocation& memory = temporaries_.at(temporariesMade_++);
        memory = stream_.allocate(Purpose::Temporary, bytes);
        return memory.get();
    }

    /*! \brief Returns how many blocks should share each of \p segments of \p steps loop steps.
     *
     * A few steps get a thread each. Beyond one block per multiprocessor, a thread gets at least
     * \p stepsPerThread, which pay for its share of the final merge.
     */
    template<typename Kernel>
    unsigned blocksFor(Kernel* kernel, Index steps, Index stepsPerThread = 1,
                       Index segments = 1) const
    {
        const Index resident = std::min(residentBlocks(kernel), GridScratch::c_maxBlocks);
        const Index most = (steps + c_blockThreads - 1) / c_blockThreads;
        const Index multiprocessors = stream_.multiprocessors();
        const Index waves =
                std::max<Index>(1, most * segments / (stepsPerThread * multiprocessors));
        return static_cast<unsigned>(std::max<Index>(
                1, std::min(most, std::min(resident, waves * multiprocessors) / segments)));
    }

    //! Launches blocks of c_blockThreads. The kernel must call awaitEarlierWork().
    template<typename... Parameters, typename... Arguments>
    void launch(void (*kernel)(Parameters...), dim3 blocks, const Arguments&... arguments) const
    {
        detail::launch(stream_, kernel, { blocks, dim3(c_blockThreads), 0, true }, arguments...);
    }

private:
    template<typename Kernel>
    Index residentBlocks(Kernel* kernel) const
    {
        const void* const key = reinterpret_cast<const void*>(kernel);
        Index& resident = stream_.factsOf(key).residentBlocks;
        if (resident == 0)
        {
            int blocks = 0;
            check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, key, c_blockThreads, 0),
                  "describing a kernel");
            resident = Index{ blocks } * stream_.multiprocessors();
        }
        return resident;
    }

    DeviceScope scope_;
    GpuStream& stream_;
    GpuStream::Lock turn_;
    Workspace& workspace_;
    mutable std::array<Allocation, 4> temporaries_;
    mutable std::size_t temporariesMade_ = 0;
};

} // namespace gmx::prim::detail

#endif
