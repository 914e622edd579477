/*! \internal \file
 * \brief Runs copy tasks on the host.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_CPU_HOST_COPY_H
#define MDPRIM_GPU_UTILS_TRANSFER_CPU_HOST_COPY_H

#include "gromacs/gpu_utils/cpu/prefetch.h"
#include "gromacs/gpu_utils/transfer/plan/copy_task.h"

namespace gmx::prim::detail
{

enum class Stores
{
    Cached,
    //! Whole cache lines bypass the caches, which saves reading them first.
    Streaming
};

struct CacheUse
{
    Stores stores = Stores::Cached;
    //! Prefetching pays for data in memory, and slows down work on data that is in the cache.
    bool prefetches = false;
};

//! Runs \p task on this thread, and returns whether every value fitted its destination.
bool copyOnHost(const CopyTask& task, CacheUse cacheUse);

//! Runs independent \p tasks on the engine's threads, and returns whether every value fitted.
bool copyOnThreads(CopyTasks tasks);

} // namespace gmx::prim::detail

#endif
