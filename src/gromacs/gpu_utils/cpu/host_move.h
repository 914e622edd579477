/*! \internal \file
 * \brief Runs a move on the calling thread.
 */
#ifndef MDPRIM_GPU_UTILS_CPU_HOST_MOVE_H
#define MDPRIM_GPU_UTILS_CPU_HOST_MOVE_H

#include "gromacs/gpu_utils/planner/move.h"

namespace gmx::prim::detail
{

//! Reading and writing fewer bytes than this is over before a team of threads has started.
constexpr Index c_bytesWorthThreads = Index{ 192 } << 10;

enum class Stores
{
    Cached,
    //! Whole cache lines bypass the caches, which saves reading them first.
    Streaming
};

//! Runs \p move, and returns whether every value fitted its destination.
bool moveOnHost(const Move& move, Stores stores);

} // namespace gmx::prim::detail

#endif
