/*! \libinternal \file
 * \brief Host memory that a GPU can read and write directly.
 *
 * \inlibraryapi
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_PINNED_VECTOR_H
#define MDPRIM_GPU_UTILS_PINNED_VECTOR_H

#include <cstddef>
#include <memory>
#include <vector>

#include "gromacs/gpu_utils/arrays/adapter.h"
#include "gromacs/gpu_utils/arrays/any_array.h"
#include "gromacs/gpu_utils/view.h"

namespace gmx::prim
{
namespace detail
{
void* allocatePinned(std::size_t count, std::size_t elementBytes);
void deallocatePinned(void* memory) noexcept;
} // namespace detail

/*! \libinternal
 * \brief Allocates page-aligned host memory, and pins it if there is a GPU that will.
 *
 * Pinning takes milliseconds, so reserve once. Transfers are right whether or not it succeeded.
 * It takes a CUDA context: the thread's, or else any that exists, or else a new one on the current
 * GPU.
 */
template<typename T>
struct PinnedAllocator
{
    //! The type of an element.
    using value_type = T;

    PinnedAllocator() = default;
    //! Rebinds the allocator, which has no state.
    template<typename U>
    PinnedAllocator(const PinnedAllocator<U>& /*other*/) noexcept
    {}

    //! Returns room for \p count elements, or throws OutOfMemoryError.
    T* allocate(std::size_t count)
    {
        return static_cast<T*>(detail::allocatePinned(count, sizeof(T)));
    }
    //! Unpins and frees \p memory.
    void deallocate(T* memory, std::size_t /*count*/) noexcept { detail::deallocatePinned(memory); }

    //! Returns true: any instance frees what another allocated.
    friend bool operator==(PinnedAllocator /*a*/, PinnedAllocator /*b*/) { return true; }
    //! Returns false.
    friend bool operator!=(PinnedAllocator /*a*/, PinnedAllocator /*b*/) { return false; }
};

//! A `std::vector` in pinned memory.
template<typename T>
using PinnedVector = std::vector<T, PinnedAllocator<T>>;

/*! \libinternal
 * \brief Pins an engine's existing host array for a scope. The array must outlive it.
 *
 * It does nothing if there is no GPU, if the system refuses, or if someone else has pinned a part
 * of the range. Transfers are right in each case.
 */
class ScopedPin
{
public:
    //! Pins from the lowest to the highest element of \p array.
    template<typename X, typename = std::enable_if_t<detail::c_isArray<X&>>>
    explicit ScopedPin(X&& array) :
        ScopedPin(detail::wordsOf(detail::asView(std::forward<X>(array))))
    {}

    //! Returns whether this object pinned the range, and so will unpin it.
    bool ownsPin() const { return pinned_ != nullptr; }

private:
    explicit ScopedPin(const detail::AnyArray& array);

    std::unique_ptr<void, void (*)(void*)> pinned_;
};

} // namespace gmx::prim

#endif
