/*! \internal \file
 * \brief The temporary memory of the GPU back end.
 */
#ifndef MDPRIM_SORTING_CUDA_TEMPORARY_H
#define MDPRIM_SORTING_CUDA_TEMPORARY_H

#include <cstddef>
#include <vector>

#include "gromacs/gpu_utils/cuda/gpu_call.h"

namespace gmx::prim::detail
{

struct SortingMemory
{
    explicit SortingMemory(const GpuStream& /*stream*/) {}

    //! The earlier ones stay, since queued work and graphs may use them.
    std::vector<ScratchMemory> allocations;
    std::size_t capacity = 0;
};

//! Returns device memory for the work of one call.
inline void* sortingTemporary(const GpuCall& call, std::size_t bytes)
{
    auto& memory = call.stream().resource<SortingMemory>();
    if (bytes > memory.capacity)
    {
        memory.allocations.push_back(allocateDeviceScratch(call.stream().device(), 2 * bytes));
        memory.capacity = 2 * bytes;
    }
    return memory.allocations.back().get();
}

} // namespace gmx::prim::detail

#endif
