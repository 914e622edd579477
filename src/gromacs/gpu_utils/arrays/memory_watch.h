/*! \internal \file
 * \brief Tells what keeps an address that the array around it has been resized or freed.
 *
 * It goes by the address, so it serves a view or a raw pointer as well as a whole array.
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_MEMORY_WATCH_H
#define MDPRIM_GPU_UTILS_ARRAYS_MEMORY_WATCH_H

#include <atomic>
#include <cstddef>

namespace gmx::prim::detail
{

//! Any thread may make, read or fire one.
class MemoryWatch
{
public:
    explicit MemoryWatch(const void* address);
    MemoryWatch(const MemoryWatch&) = delete;
    MemoryWatch& operator=(const MemoryWatch&) = delete;
    ~MemoryWatch();

    bool hasFired() const { return hasFired_.load(std::memory_order_relaxed); }

    //! Fires the watches on the \p bytes at \p memory. An owner calls it as its views become stale.
    static void fire(const void* memory, std::size_t bytes) noexcept;

private:
    const void* address_;
    std::atomic<bool> hasFired_ = false;
    MemoryWatch* previous_ = nullptr;
    MemoryWatch* next_ = nullptr;
};

} // namespace gmx::prim::detail

#endif
