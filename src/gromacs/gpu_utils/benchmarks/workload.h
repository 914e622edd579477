/*! \internal \file
 * \brief What the transfer benchmarks share: an engine's threaded loop, and its maps.
 */
#ifndef MDPRIM_GPU_UTILS_BENCHMARKS_WORKLOAD_H
#define MDPRIM_GPU_UTILS_BENCHMARKS_WORKLOAD_H

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include <omp.h>

#include "gromacs/gpu_utils/layout.h"
#include "testutils/comparison.h"

//! Compiles a peer's loop for each SIMD level, as an engine built for its machine would have it.
#ifdef __x86_64__
#    define MDPRIM_PEER_LOOP [[gnu::target_clones("default", "avx2", "avx512f")]]
#else
#    define MDPRIM_PEER_LOOP
#endif

namespace gmx::prim::test
{

//! Calls `work(begin, end)` on each thread's share of [0, count), as a static OpenMP loop would.
template<typename Work>
void onShares(Index count, const Work& work)
{
#pragma omp parallel default(shared)
    {
        const Index thread = omp_get_thread_num();
        const Index threads = omp_get_num_threads();
        work(count * thread / threads, count * (thread + 1) / threads);
    }
}

//! Returns each atom once: in order, or shuffled.
inline std::vector<int> atomOrder(Index atoms, bool isShuffled)
{
    std::vector<int> order(atoms);
    std::iota(order.begin(), order.end(), 0);
    if (isShuffled)
    {
        std::shuffle(order.begin(), order.end(), std::mt19937_64(benchmarkSeed()));
    }
    return order;
}

} // namespace gmx::prim::test

#endif
