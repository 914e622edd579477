/*! \internal \file
 * \brief Shows AddressSanitizer which part of an array's capacity is in use.
 */
#ifndef MDPRIM_GPU_UTILS_CPU_POISONED_MEMORY_H
#define MDPRIM_GPU_UTILS_CPU_POISONED_MEMORY_H

#include <cstddef>

#include "gromacs/gpu_utils/arrays/device_storage.h"

// Weak, so that any build of the library finds the sanitizer of a program that has one.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,cert-dcl37-c,cert-dcl51-cpp)
extern "C" [[gnu::weak]] void __asan_poison_memory_region(const volatile void*, std::size_t);
extern "C" [[gnu::weak]] void __asan_unpoison_memory_region(const volatile void*, std::size_t);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,cert-dcl37-c,cert-dcl51-cpp)

namespace gmx::prim::detail
{

//! Allows the memory of \p storage that \p layout takes, and forbids the rest to stale views.
inline void poisonSpareCapacity(const DeviceStorage& storage, const Layout& layout,
                                std::size_t elementBytes)
{
    if (__asan_poison_memory_region != nullptr && !storage.device().isGpu())
    {
        const std::size_t used = static_cast<std::size_t>(layout.storageSize()) * elementBytes;
        const std::size_t all = static_cast<std::size_t>(storage.capacity()) * elementBytes;
        // The sanitizer cannot forbid the start of an 8-byte word and allow its end.
        __asan_poison_memory_region(storage.data(), (all + 7) / 8 * 8);
        __asan_unpoison_memory_region(storage.data(), used);
    }
}

} // namespace gmx::prim::detail

#endif
