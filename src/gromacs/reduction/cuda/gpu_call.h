/*! \internal \file
 * \brief The host's side of one reduction on a GPU.
 */
#ifndef MDPRIM_REDUCTION_CUDA_GPU_CALL_H
#define MDPRIM_REDUCTION_CUDA_GPU_CALL_H

#include <algorithm>

#include "gromacs/gpu_utils/cuda/launch.h"
#include "gromacs/reduction/cuda/team.h"
#include "gromacs/reduction/cuda/workspace.h"

namespace gmx::prim::detail
{

//! The most blocks along a grid's y axis.
constexpr Index c_maxGridRows = 65535;

//! Launch a kernel that writes to results(), then call finish().
class GpuCall
{
public:
    //! Starts a call that has no results.
    explicit GpuCall(const Stream& stream) :
        GpuCall(stream, { nullptr, 0, 0, 0, 0, 0, ResultForm::Other, stream.device() })
    {}

    GpuCall(const Stream& stream, const Results& results) :
        scope_(stream.device()), stream_(GpuStream::of(stream)),
        workspace_(stream_.resource<Workspace>()), wanted_(results),
        staged_(workspace_.stage(results))
    {}

    const Results& results() const { return staged_; }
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

    //! Returns at once for results on the device, and otherwise when the host has them.
    void finish() const { workspace_.deliver(staged_, wanted_); }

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
    Results wanted_, staged_;
};

} // namespace gmx::prim::detail

#endif
