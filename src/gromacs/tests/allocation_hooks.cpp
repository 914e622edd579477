// The linker sends the library's calls of each NAME to __wrap_NAME, and __real_NAME to the
// original.
#include "gromacs/tests/allocation_hooks.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <new>

#ifdef MDPRIM_HAVE_CUDA
#    include <cuda_runtime_api.h>
#endif

namespace gmx::prim::test
{

Allocations& allocations()
{
    thread_local Allocations instance;
    return instance;
}

namespace
{

bool nextFails()
{
    Allocations& state = allocations();
    const long number = state.made++;
    return number >= state.firstFailure && number <= state.lastFailure;
}

thread_local std::array<void*, 256> t_live;

//! Moves one entry of the list of live allocations from \p before to \p after.
void relist(void* before, void* after)
{
    auto* const entry = std::find(t_live.begin(), t_live.end(), before);
    if (before != after && entry != t_live.end())
    {
        *entry = after;
        allocations().live += after != nullptr ? 1 : -1;
    }
}

} // namespace
} // namespace gmx::prim::test

using gmx::prim::test::nextFails;
using gmx::prim::test::relist;

extern "C" void* __real_aligned_alloc(std::size_t alignment, std::size_t bytes);
extern "C" void __real_free(void* memory);

extern "C" void* __wrap_aligned_alloc(std::size_t alignment, std::size_t bytes)
{
    void* const memory = nextFails() ? nullptr : __real_aligned_alloc(alignment, bytes);
    relist(nullptr, memory);
    return memory;
}

extern "C" void __wrap_free(void* memory)
{
    relist(memory, nullptr);
    __real_free(memory);
}

void* operator new(std::size_t bytes)
{
    void* const memory = nextFails() ? nullptr : std::malloc(std::max<std::size_t>(bytes, 1));
    return memory != nullptr ? memory : throw std::bad_alloc();
}

void operator delete(void* memory) noexcept
{
    __real_free(memory);
}

void operator delete(void* memory, std::size_t /*bytes*/) noexcept
{
    __real_free(memory);
}

#ifdef MDPRIM_HAVE_CUDA

//! Hooks a CUDA function whose first parameter, `memory`, receives an allocation.
#    define MDPRIM_HOOK_ALLOCATION(name, isRefused, parameters, arguments)                         \
        extern "C" cudaError_t __real_##name parameters;                                           \
        extern "C" cudaError_t __wrap_##name parameters                                            \
        {                                                                                          \
            const cudaError_t error = nextFails() || (isRefused) ? cudaErrorMemoryAllocation       \
                                                                 : __real_##name arguments;        \
            relist(nullptr, error == cudaSuccess ? *memory : nullptr);                             \
            return error;                                                                          \
        }

//! Hooks a CUDA function that does \p counting, and then its work.
#    define MDPRIM_HOOK(name, counting, parameters, arguments)                                     \
        extern "C" cudaError_t __real_##name parameters;                                           \
        extern "C" cudaError_t __wrap_##name parameters                                            \
        {                                                                                          \
            counting;                                                                              \
            return __real_##name arguments;                                                        \
        }

using gmx::prim::test::allocations;

MDPRIM_HOOK_ALLOCATION(cudaMalloc, false, (void** memory, std::size_t bytes), (memory, bytes))
MDPRIM_HOOK_ALLOCATION(cudaMallocManaged, false, (void** memory, std::size_t bytes, unsigned flags),
                       (memory, bytes, flags))
MDPRIM_HOOK_ALLOCATION(cudaHostAlloc, allocations().refusesPinning,
                       (void** memory, std::size_t bytes, unsigned flags), (memory, bytes, flags))
MDPRIM_HOOK(cudaFree, (relist(memory, nullptr), ++allocations().waits), (void* memory), (memory))
MDPRIM_HOOK(cudaFreeHost, (relist(memory, nullptr), ++allocations().waits), (void* memory),
            (memory))
MDPRIM_HOOK(cudaStreamSynchronize, ++allocations().waits, (cudaStream_t stream), (stream))
MDPRIM_HOOK(cudaEventSynchronize, ++allocations().waits, (cudaEvent_t event), (event))
MDPRIM_HOOK(cudaEventCreateWithFlags, ++allocations().made, (cudaEvent_t * event, unsigned flags),
            (event, flags))

extern "C" cudaError_t __real_cudaHostRegister(void* memory, std::size_t bytes, unsigned flags);

extern "C" cudaError_t __wrap_cudaHostRegister(void* memory, std::size_t bytes, unsigned flags)
{
    return nextFails() || allocations().refusesPinning
                   ? cudaErrorMemoryAllocation
                   : __real_cudaHostRegister(memory, bytes, flags);
}

#endif
