/*! \internal \file
 * \brief Asks for the memory ahead of a loop, in the order that this processor serves fastest.
 */
#ifndef MDPRIM_GPU_UTILS_CPU_PREFETCH_H
#define MDPRIM_GPU_UTILS_CPU_PREFETCH_H

#include <cstdint>

#include <omp.h>

#include "gromacs/gpu_utils/cpu/tuning.h"

namespace gmx::prim::detail
{

enum class Prefetch
{
    //! Prefetching slows down work on data that is in the cache.
    None,
    //! At a fixed distance.
    Linear,
    /*! \brief From four pages in turn.
     *
     * An Intel core follows each page with only a few requests, so this feeds it half as much
     * again. On an AMD core it costs a third.
     */
    Interleaved
};

//! Returns the order for a run of \p bytes that comes from memory.
inline Prefetch prefetchFor([[maybe_unused]] Index bytes)
{
#ifdef __x86_64__
    // The first pages of a run get no help, and as many are fetched past its end.
    constexpr Index c_leastInterleavedBytes = Index{ 128 } << 10;
    if (bytes >= c_leastInterleavedBytes && __builtin_cpu_is("intel"))
    {
        return Prefetch::Interleaved;
    }
#endif
    return Prefetch::Linear;
}

//! A loop calls this as it reaches the \p bytes at \p place. They need not be in an array.
[[gnu::always_inline]] inline void prefetchAfter(Prefetch order, const void* place,
                                                 Index bytes = c_lineBytes)
{
    constexpr std::uintptr_t c_distance = 3072;
    constexpr std::uintptr_t c_pageBytes = 4096;
    constexpr std::uintptr_t c_pages = 4;
    constexpr std::uintptr_t c_groupBytes = c_pages * c_pageBytes;
    for (Index byte = 0; order != Prefetch::None && byte < bytes; byte += c_lineBytes)
    {
        const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(place) + byte;
        // NOLINTBEGIN(performance-no-int-to-ptr)
        if (order == Prefetch::Linear)
        {
            __builtin_prefetch(reinterpret_cast<const void*>(address + c_distance));
            continue;
        }
        const std::uintptr_t line = address % c_groupBytes / c_lineBytes;
        const std::uintptr_t nextGroup = (address | (c_groupBytes - 1)) + 1;
        __builtin_prefetch(reinterpret_cast<const void*>(nextGroup + line % c_pages * c_pageBytes
                                                         + line / c_pages * c_lineBytes),
                           0, 2);
        // NOLINTEND(performance-no-int-to-ptr)
    }
}

//! Returns the order for one of a thread's arrays of \p bytes, of which nothing else is known.
inline Prefetch prefetchForArray(Index bytes)
{
    const CacheSizes& caches = cacheSizes();
    if (bytes <= caches.first)
    {
        return Prefetch::None;
    }
    return bytes * omp_get_num_threads() > caches.shared ? prefetchFor(bytes) : Prefetch::Linear;
}

} // namespace gmx::prim::detail

#endif
