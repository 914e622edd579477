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
#include "testutils/thread_count.h"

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

//! Atoms in the slots of a search grid: shuffled within columns, with 6 holes after each 60.
struct GridOrder
{
    explicit GridOrder(Index atoms) : slotOfAtom(atoms)
    {
        constexpr Index c_column = 256;
        std::vector<int> order = atomOrder(atoms, false);
        std::mt19937_64 random(benchmarkSeed());
        for (Index first = 0; first < atoms; first += c_column)
        {
            std::shuffle(order.begin() + first, order.begin() + std::min(atoms, first + c_column),
                         random);
        }
        for (Index i = 0; i < atoms; ++i)
        {
            slotOfAtom[order[i]] = static_cast<int>(atomOfSlot.size());
            atomOfSlot.push_back(order[i]);
            atomOfSlot.insert(atomOfSlot.end(), i % 60 == 59 ? 6 : 0, -1);
        }
    }

    Index slots() const { return static_cast<Index>(atomOfSlot.size()); }

    std::vector<int> slotOfAtom;
    std::vector<int> atomOfSlot;
};

} // namespace gmx::prim::test

#endif
