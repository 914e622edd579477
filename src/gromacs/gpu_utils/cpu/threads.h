/*! \internal \file
 * \brief The engine's OpenMP threads, as the CPU back end uses them.
 */
#ifndef MDPRIM_GPU_UTILS_CPU_THREADS_H
#define MDPRIM_GPU_UTILS_CPU_THREADS_H

#include <algorithm>
#include <exception>

#include <omp.h>

#include "gromacs/gpu_utils/layout.h"

namespace gmx::prim::detail
{

//! Returns the threads that a call may use: one inside an engine's parallel region.
inline int availableThreads()
{
    return omp_in_parallel() != 0 ? 1 : omp_get_max_threads();
}

/*! \brief Calls `work(thread, threads)` on each thread that OpenMP grants, or on the caller alone.
 *
 * The team is all threads or none, because libgomp ends the threads that a smaller team leaves
 * idle. Thread 0 is the caller. One of the exceptions that escape \p work is thrown again.
 */
template<typename Work>
void onThreads(bool isWorthThreads, const Work& work)
{
    if (!isWorthThreads || availableThreads() == 1)
    {
        work(0, 1);
        return;
    }
    std::exception_ptr error;
#pragma omp parallel default(shared)
    {
        try
        {
            work(omp_get_thread_num(), omp_get_num_threads());
        }
        catch (...)
        {
#pragma omp critical(mdprim_error)
            error = std::current_exception();
        }
    }
    if (error)
    {
        std::rethrow_exception(error);
    }
}

struct Share
{
    Index first;
    Index count;
};

/*! \brief Returns one of \p parts even shares of [0, count).
 *
 * Each starts at a multiple of \p granule, within one of where an engine's static loop would.
 */
inline Share shareOf(Index count, Index part, Index parts, Index granule = 1)
{
    const Index granules = (count + granule - 1) / granule;
    const auto start = [&](Index p)
    { return std::min(count, (granules / parts * p + granules % parts * p / parts) * granule); };
    return { start(part), start(part + 1) - start(part) };
}

} // namespace gmx::prim::detail

#endif
