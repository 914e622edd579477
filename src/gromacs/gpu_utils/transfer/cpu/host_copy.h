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

//! Runs \p task on this thread.
void copyOnHost(const CopyTask& task, CacheUse cacheUse, Faults* faults);

//! Runs independent \p tasks and chains on the engine's threads, and then throws for a fault.
void copyOnCpu(CopyTasks tasks);

} // namespace gmx::prim::detail

#endif
