/*! \internal \file
 * \brief The sizes at which the CPU back end changes its ways. None of them changes a result.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_CPU_TUNING_H
#define MDPRIM_GPU_UTILS_CPU_TUNING_H

#include "gromacs/gpu_utils/layout.h"

namespace gmx::prim::detail
{

// Below each of these, one thread is done before a team has started and merged.

//! The bytes that a transfer reads and writes.
constexpr Index c_copiedBytesWorthThreads = Index{ 192 } << 10;
//! The same on the way to or from a GPU, where the engine's threads have just written the array.
constexpr Index c_stagedBytesWorthThreads = Index{ 64 } << 10;
//! The bytes of the array that a BLAS routine updates.
constexpr Index c_updatedBytesWorthThreads = Index{ 256 } << 10;
//! The bytes of one array of a dot product or a norm.
constexpr Index c_multipliedBytesWorthThreads = Index{ 96 } << 10;
//! The terms of a sum, or the pointers of a table that is checked.
constexpr Index c_termsWorthThreads = Index{ 1 } << 15;
//! The counts of a scan, or the flags of a selection.
constexpr Index c_scannedElementsWorthThreads = Index{ 1 } << 16;
//! The keys of a sort.
constexpr Index c_sortedKeysWorthThreads = Index{ 1 } << 15;
//! The time that a user's functor needs on one thread.
constexpr double c_microsecondsWorthThreads = 6;

constexpr Index c_lineBytes = 64;

//! In bytes.
struct CacheSizes
{
    Index first;
    Index second;
    //! The part of the last level that one process can count on.
    Index shared;

    //! Up to this size an array that is updated gains nothing from prefetching.
    Index ownArray() const { return second / 2; }
    //! A thread that reads and writes up to this much finds most of it in some cache.
    Index warmWork() const { return second + second / 2; }
    //! A piece that is still in the cache when the next task or the bus comes to it.
    Index piece() const { return second / 8; }
    //! A destination larger than this would not stay in the caches of \p threads.
    Index keptOutput(int threads) const
    {
        return threads * second > shared / 2 ? threads * second : shared / 2;
    }
};

CacheSizes readCacheSizes();

inline const CacheSizes& cacheSizes()
{
    static const CacheSizes s_sizes = readCacheSizes();
    return s_sizes;
}

} // namespace gmx::prim::detail

#endif
