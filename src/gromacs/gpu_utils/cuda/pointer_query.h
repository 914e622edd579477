/*! \internal \file
 * \brief Asks CUDA what kind of memory a pointer names.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_POINTER_QUERY_H
#define MDPRIM_GPU_UTILS_CUDA_POINTER_QUERY_H

#include "gromacs/gpu_utils/device.h"
#include "gromacs/gpu_utils/planner/overlap.h"
#include "gromacs/gpu_utils/stream_backend.h"

namespace gmx::prim::detail
{

enum class HostMemory
{
    Other,
    //! The first scalar of a side is in pinned memory.
    Pinned
};

//! Throws std::invalid_argument if a side of \p move is not where its view said that it was.
HostMemory requireMemory(const Move& move, Direction direction, Device gpu);

//! Returns the GPU's address for the start of \p range if one pinned allocation holds it, or null.
char* mappedAddress(const ByteRange& range);

} // namespace gmx::prim::detail

#endif
