/*! \internal \file
 * \brief The memory in which the blocks of a GPU stream's kernels meet.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_WORKSPACE_H
#define MDPRIM_GPU_UTILS_CUDA_WORKSPACE_H

#include <cstdint>

#include "gromacs/gpu_utils/cuda/gpu_stream.h"
#include "gromacs/gpu_utils/layout.h"

namespace gmx::prim::detail
{

//! Where the blocks that share a segment meet. Kernels leave it all zero.
struct GridScratch
{
    static constexpr Index c_maxBlocks = 1024;
    static constexpr Index c_words = Index{ 1 } << 17;

    unsigned tickets[c_maxBlocks];
    //! Only as many exist as were asked for.
    std::int64_t words[c_words];
};

class Workspace
{
public:
    explicit Workspace(GpuStream& stream) : stream_(stream) {}

    /*! \brief Returns scratch with \p words at least, for the next launch.
     *
     * Graphs may replay side by side, so each has its own.
     */
    GridScratch* scratch(Index words);

private:
    GpuStream& stream_;
    Allocation scratch_;
    std::size_t bytes_ = 0;
};

} // namespace gmx::prim::detail

#endif
