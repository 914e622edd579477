/*! \internal \file
 * \brief The untyped memory behind DeviceArray.
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_DEVICE_STORAGE_H
#define MDPRIM_GPU_UTILS_ARRAYS_DEVICE_STORAGE_H

#include <cstddef>
#include <mutex>

#include "gromacs/gpu_utils/arrays/allocation.h"
#include "gromacs/gpu_utils/arrays/any_array.h"
#include "gromacs/gpu_utils/stream.h"

namespace gmx::prim::detail
{

//! Owns an allocation, its layout and the stream on which its methods work.
class DeviceStorage
{
public:
    DeviceStorage(const Stream& stream, std::size_t elementBytes) :
        stream_(stream), device_(stream.device()), elementBytes_(elementBytes)
    {}
    DeviceStorage(DeviceStorage&& other) noexcept;
    DeviceStorage& operator=(DeviceStorage&& other) noexcept;
    ~DeviceStorage() { endViews(); }

    void* data() const { return memory_.get(); }
    //! Returns data() to a caller who may write to it unseen.
    void* lend()
    {
        if (record() != nullptr)
        {
            record()->isLent.store(true, std::memory_order_relaxed);
        }
        return data();
    }
    //! Returns null unless there is memory on a GPU.
    MemoryRecord* record() const { return recordOf(memory_); }
    Device device() const { return device_; }
    const Layout& layout() const { return layout_; }
    Index capacity() const { return capacity_; }
    //! Returns the current stream, which is made to wait for the last writer.
    const Stream& streamToRead() const;

    // These work on the current stream, and are documented at DeviceArray.
    void setStream(const Stream& stream);
    void reserve(Index elements);
    void resize(const Layout& layout);
    void resizeForOverwrite(const Layout& layout);
    void reshape(const Layout& layout);
    void shrinkToFit();
    void clear();

private:
    //! Returns empty storage for \p elements, on the same stream.
    DeviceStorage allocated(Index elements) const;
    void reallocate(Index elements);
    void setLayout(const Layout& layout);
    //! Tells the prepared transfers and maps that use the memory.
    void endViews() const noexcept;
    //! Throws during a capture, whose every replay would bring back the old values.
    void requireMovable() const;
    Index capacityFor(const Layout& layout) const;
    //! Describes \p layout's elements from \p first on as plain words.
    KeptArray words(const Layout& layout, Index first = 0) const;
    void zero(const Layout& layout, Index first);
    void copyTo(const DeviceStorage& other, const Layout& from, const Layout& to) const;

    Stream stream_;
    //! Lets threads call setStream() at once.
    std::mutex streamMutex_;
    Device device_;
    std::size_t elementBytes_;
    Allocation memory_;
    Index capacity_ = 0;
    Layout layout_;
};

} // namespace gmx::prim::detail

#endif
