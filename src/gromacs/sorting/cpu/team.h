/*! \internal \file
 * \brief Threads that work in phases, and tell each other where their output starts.
 */
#ifndef MDPRIM_SORTING_CPU_TEAM_H
#define MDPRIM_SORTING_CPU_TEAM_H

#include <cstdint>
#include <numeric>

#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/sorting/cpu/scratch.h"

namespace gmx::prim::detail
{

//! One thread's view of those of onThreads(). Work that waits for the others must not throw.
struct PhasedTeam
{
    int thread, threads;
    //! One for each thread.
    std::uint64_t* sums;

    bool isLast() const { return thread == threads - 1; }

    Share share(Index count) const
    {
        constexpr Index c_granule = 64;
        return threads == 1 ? Share{ 0, count } : shareOf(count, thread, threads, c_granule);
    }

    void waitForAll() const
    {
        // A thread that works alone may be in an engine's parallel region.
        if (threads > 1)
        {
#pragma omp barrier
        }
    }

    //! Returns the sum of `ownSum()` over the threads before this one. Wait before the next call.
    template<typename OwnSum>
    std::uint64_t sumOfEarlier(const OwnSum& ownSum) const
    {
        if (!isLast())
        {
            sums[thread] = ownSum();
        }
        waitForAll();
        return std::accumulate(sums, sums + thread, std::uint64_t{ 0 });
    }
};

//! Calls `work(team)` as onThreads() would. It takes the calling thread's sortingScratch().
template<typename Work>
void onPhasedTeam(bool isWorthThreads, const Work& work)
{
    auto* const sums = static_cast<std::uint64_t*>(
            isWorthThreads ? sortingScratch(availableThreads() * sizeof(std::uint64_t)) : nullptr);
    onThreads(isWorthThreads,
              [&](int thread, int threads) { work(PhasedTeam{ thread, threads, sums }); });
}

} // namespace gmx::prim::detail

#endif
