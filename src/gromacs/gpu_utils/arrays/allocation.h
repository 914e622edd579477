/*! \internal \file
 * \brief An owned piece of memory, which on a GPU knows the streams that use it.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_ALLOCATION_H
#define MDPRIM_GPU_UTILS_ARRAYS_ALLOCATION_H

#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <memory>

namespace gmx::prim
{
class Stream;
} // namespace gmx::prim

namespace gmx::prim::detail
{

enum class Access
{
    Read,
    Write,
    //! Writes, and lets the stream join a capture that an earlier one is part of.
    TakeOver
};

//! The record of a GPU's allocation. It stays at one address until the memory is released.
class MemoryRecord
{
public:
    MemoryRecord() = default;
    MemoryRecord(const MemoryRecord&) = delete;
    MemoryRecord& operator=(const MemoryRecord&) = delete;
    virtual ~MemoryRecord() = default;

    //! Makes \p stream wait for the uses that conflict with \p access. Any thread may call it.
    virtual void use(const Stream& stream, Access access) = 0;
    //! Gives the memory back, after the work of all streams that used it.
    virtual void release() noexcept = 0;

    //! Whether a writable address was handed out, so that there may be writes that use() missed.
    std::atomic<bool> isLent = false;
};

struct AllocationDeleter
{
    //! With no record, the memory is from the C library.
    AllocationDeleter(MemoryRecord* ownRecord = nullptr) : record(ownRecord) {}

    void operator()(void* memory) const noexcept
    {
        record != nullptr ? record->release() : std::free(memory);
    }

    MemoryRecord* record;
};

using Allocation = std::unique_ptr<void, AllocationDeleter>;

//! Returns null unless \p memory is a GPU's.
inline MemoryRecord* recordOf(const Allocation& memory)
{
    return memory != nullptr ? memory.get_deleter().record : nullptr;
}

} // namespace gmx::prim::detail

#endif
