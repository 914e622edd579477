/*! \internal \file
 * \brief The untyped memory behind DeviceArray.
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_DEVICE_STORAGE_H
#define MDPRIM_GPU_UTILS_ARRAYS_DEVICE_STORAGE_H

#include <cstddef>

#include "gromacs/gpu_utils/arrays/any_array.h"
#include "gromacs/gpu_utils/stream.h"

namespace gmx::prim::detail
{

//! Owns an allocation, its layout and the stream on which it will be freed.
class DeviceStorage
{
public:
    DeviceStorage(const Stream& stream, std::size_t elementBytes) :
        stream_(stream), elementBytes_(elementBytes)
    {}
    DeviceStorage(DeviceStorage&& other) noexcept;
    DeviceStorage& operator=(DeviceStorage&& other) noexcept;
    ~DeviceStorage();

    void* data() const { return data_; }
    const Layout& layout() const { return layout_; }
    Index capacity() const { return capacity_; }
    const Stream& stream() const { return stream_; }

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
    Index capacityFor(const Layout& layout) const;
    //! Describes \p layout's elements from \p first on as plain words.
    KeptArray words(const Layout& layout, Index first = 0) const;
    void zero(const Layout& layout, Index first);
    void copyTo(const DeviceStorage& other, const Layout& from, const Layout& to) const;

    Stream stream_;
    std::size_t elementBytes_;
    void* data_ = nullptr;
    Index capacity_ = 0;
    Layout layout_;
};

} // namespace gmx::prim::detail

#endif
