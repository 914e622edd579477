#include "gromacs/gpu_utils/arrays/memory_watch.h"

#include <cstdint>
#include <mutex>

namespace gmx::prim::detail
{
namespace
{

//! A list through the watches themselves allocates nothing, and outlives every static array.
struct Watches
{
    std::mutex mutex;
    std::atomic<MemoryWatch*> first = nullptr;
};

Watches& watches()
{
    static Watches s_watches;
    return s_watches;
}

} // namespace

MemoryWatch::MemoryWatch(const void* address) : address_(address)
{
    const std::lock_guard lock(watches().mutex);
    next_ = watches().first.exchange(this);
    if (next_ != nullptr)
    {
        next_->previous_ = this;
    }
}

MemoryWatch::~MemoryWatch()
{
    const std::lock_guard lock(watches().mutex);
    if (next_ != nullptr)
    {
        next_->previous_ = previous_;
    }
    if (previous_ != nullptr)
    {
        previous_->next_ = next_;
    }
    else
    {
        watches().first = next_;
    }
}

void MemoryWatch::fire(const void* memory, std::size_t bytes) noexcept
{
    if (bytes == 0 || watches().first == nullptr)
    {
        return;
    }
    const std::lock_guard lock(watches().mutex);
    for (MemoryWatch* watch = watches().first; watch != nullptr; watch = watch->next_)
    {
        if (reinterpret_cast<std::uintptr_t>(watch->address_)
                    - reinterpret_cast<std::uintptr_t>(memory)
            < bytes)
        {
            watch->hasFired_ = true;
        }
    }
}

} // namespace gmx::prim::detail
