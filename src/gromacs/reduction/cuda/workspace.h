/*! \internal \file
 * \brief What a GPU stream keeps for its reductions. None of it grows with their input.
 */
#ifndef MDPRIM_REDUCTION_CUDA_WORKSPACE_H
#define MDPRIM_REDUCTION_CUDA_WORKSPACE_H

#include <cstddef>
#include <cstdint>
#include <unordered_map>

#include "gromacs/gpu_utils/cuda/gpu_stream.h"
#include "gromacs/gpu_utils/cuda/scratch.h"
#include "gromacs/reduction/join_tree.h"
#include "gromacs/reduction/results.h"

namespace gmx::prim::detail
{

//! Where the blocks that share a segment meet. Kernels leave the tickets and the words zero.
struct GridScratch
{
    static constexpr Index c_maxBlocks = 1024;
    static constexpr Index c_words = Index{ 1 } << 17;

    unsigned tickets[c_maxBlocks];
    std::int64_t words[c_words];
    alignas(c_maxValueBytes) char values[c_maxBlocks * c_maxValueBytes];
};

struct KernelFacts
{
    Index residentBlocks;
    //! Whether awaitEarlierWork() was compiled in, so that the launch may overlap that work.
    bool awaitsEarlierWork;
};

class Workspace
{
public:
    explicit Workspace(GpuStream& stream) : stream_(stream) {}

    GridScratch* scratch();

    //! Returns where a kernel writes \p results: the same place, or pinned memory for the host's.
    Results stage(const Results& results);
    //! Waits for results that are bound for the host, and moves them there.
    void deliver(const Results& staged, const Results& results);

    std::unordered_map<const void*, KernelFacts> kernels;

private:
    GpuStream& stream_;
    ScratchMemory scratch_{ nullptr, nullptr };
    ScratchMemory pinned_{ nullptr, nullptr };
    Index pinnedBytes_ = 0;
};

} // namespace gmx::prim::detail

#endif
