/*! \internal \file
 * \brief What a GPU stream keeps for its kernels. None of it grows with their input.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_WORKSPACE_H
#define MDPRIM_GPU_UTILS_CUDA_WORKSPACE_H

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "gromacs/gpu_utils/cuda/gpu_stream.h"
#include "gromacs/gpu_utils/cuda/scratch.h"
#include "gromacs/gpu_utils/layout.h"

namespace gmx::prim::detail
{

//! Where the blocks that share a segment meet. Kernels leave it all zero.
struct GridScratch
{
    static constexpr Index c_maxBlocks = 1024;
    static constexpr Index c_words = Index{ 1 } << 17;

    unsigned tickets[c_maxBlocks];
    std::int64_t words[c_words];
};

struct KernelFacts
{
    Index residentBlocks;
    //! Whether awaitEarlierWork() was compiled in: a user's kernel may be for an older GPU.
    bool awaitsEarlierWork;
};

class Workspace
{
public:
    explicit Workspace(GpuStream& stream) : stream_(stream) {}

    //! Returns the stream's scratch or, as graphs may replay side by side, that of the one it
    //! captures.
    GridScratch* scratch();

    std::unordered_map<const void*, KernelFacts> kernels;

private:
    struct GraphScratch
    {
        ScratchMemory memory;
        unsigned long long capture;
        //! The graph and its copies share one more reference to this.
        std::shared_ptr<std::atomic<bool>> isInUse;
    };

    GridScratch* scratchOfGraph(cudaGraph_t graph, unsigned long long capture);

    GpuStream& stream_;
    std::vector<GraphScratch> graphScratches_;
    ScratchMemory scratch_{ nullptr, nullptr };
};

} // namespace gmx::prim::detail

#endif
