/*! \internal \file
 * \brief The host's side of one operation on a GPU.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_GPU_CALL_H
#define MDPRIM_GPU_UTILS_CUDA_GPU_CALL_H

#include <algorithm>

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
        scope_(stream.device()), stream_(GpuStream::of(stream)),
        workspace_(stream_.resource<Workspace>())
    {}

    GpuStream& stream() const { return stream_; }
    GridScratch* scratch() const { return workspace_.scratch(); }

    /*! \brief Returns how many blocks should share each of \p segments of \p steps loop steps.
     *
     * A few steps get a thread each. Beyond one block per multiprocessor, a thread gets at least
     * \p stepsPerThread, which pay for its share of the final merge.
     */
    template<typename Kernel>
    unsigned blocksFor(Kernel* kernel, Index steps, Index stepsPerThread = 1,
                       Index segments = 1) const
    {
        const Index resident = std::min(factsOf(kernel).residentBlocks, GridScratch::c_maxBlocks);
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
        detail::launch(stream_.native(), kernel,
                       { blocks, dim3(c_blockThreads), 0, factsOf(kernel).awaitsEarlierWork },
                       arguments...);
    }

private:
    template<typename Kernel>
    const KernelFacts& factsOf(Kernel* kernel) const
    {
        const void* const key = reinterpret_cast<const void*>(kernel);
        if (const auto known = workspace_.kernels.find(key); known != workspace_.kernels.end())
        {
            return known->second;
        }
        cudaFuncAttributes attributes = {};
        int blocks = 0;
        check(cudaFuncGetAttributes(&attributes, key), "describing a kernel");
        check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, key, c_blockThreads, 0),
              "describing a kernel");
        return workspace_.kernels[key] = { Index{ blocks } * stream_.multiprocessors(),
                                           stream_.canOverlapKernels()
                                                   && attributes.ptxVersion >= 90 };
    }

    DeviceScope scope_;
    GpuStream& stream_;
    Workspace& workspace_;
};

} // namespace gmx::prim::detail

#endif
