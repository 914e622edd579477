/*! \libinternal \file
 * \brief The owner of an array in a device's memory.
 *
 * \inlibraryapi
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_DEVICE_ARRAY_H
#define MDPRIM_GPU_UTILS_DEVICE_ARRAY_H

#include <type_traits>

#include "gromacs/gpu_utils/arrays/device_storage.h"
#include "gromacs/gpu_utils/fill.h"
#include "gromacs/gpu_utils/stream.h"
#include "gromacs/gpu_utils/view.h"

namespace gmx::prim
{

/*! \libinternal
 * \brief A move-only array on a stream's device, allocated and freed in stream order.
 *
 * Its methods, and every call that gets the whole array, make their stream wait for the array's
 * earlier use on others. Only reads run side by side, from any threads. The memory is freed after
 * the work on all those streams. A view carries no stream: call setStream() before you use one on
 * a stream that did not get the array last.
 *
 * On a GPU, data() is an allocation of `cudaMalloc`, and so works with CUDA IPC, CUDA-aware MPI and
 * peer access.
 *
 * A method that throws OutOfMemoryError or std::length_error leaves the contents as they were. So
 * does one that would move values to new memory during a capture: it throws std::logic_error.
 */
template<typename T>
class DeviceArray
{
    static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T>,
                  "A device array holds a trivially copyable type");

public:
    //! Creates an array whose bytes are all zero, from a count or a layout with no negative stride.
    explicit DeviceArray(const Stream& stream, const Layout& layout = {}) :
        storage_(stream, sizeof(T))
    {
        storage_.resize(layout);
    }

    //! Returns a view, which is valid until the array is resized or destroyed.
    View<T> view() & { return { data(), layout(), device() }; }
    //! Returns a read-only view.
    View<const T> view() const& { return { data(), layout(), device() }; }
    //! A view of a temporary would outlive it.
    void view() const&& = delete;

    //! Returns the address of the first element, in the device's memory.
    T* data() { return static_cast<T*>(storage_.lend()); }
    //! Returns the address of the first element, read-only.
    const T* data() const { return static_cast<const T*>(storage_.data()); }
    //! Returns how the elements are arranged.
    const Layout& layout() const { return storage_.layout(); }
    //! Returns the number of elements, without padding.
    Index size() const { return layout().size(); }
    //! Returns whether there are no elements.
    bool empty() const { return size() == 0; }
    //! Returns how many elements, padding included, fit without a new allocation.
    Index capacity() const { return storage_.capacity(); }
    //! Returns where the memory lives.
    Device device() const { return storage_.device(); }

    //! Makes \p stream wait for the array's use so far, and what uses or frees it next for \p
    //! stream.
    void setStream(const Stream& stream) { storage_.setStream(stream); }

    //! Makes room for \p elements, padding included, and keeps the contents.
    void reserve(const Stream& stream, Index elements) { on(stream).reserve(elements); }

    /*! \brief Changes the layout, keeps each value whose index remains, and zeroes the new ones.
     *
     * Capacity grows by a quarter at least, and only shrinkToFit() shrinks it. Values move to a new
     * allocation if their addresses change, as in planes without a fixed pitch.
     */
    void resize(const Stream& stream, const Layout& layout) { on(stream).resize(layout); }

    //! Changes the layout and leaves all values unspecified. Within the capacity it queues no work.
    void resizeForOverwrite(const Stream& stream, const Layout& layout)
    {
        on(stream).resizeForOverwrite(layout);
    }

    //! Keeps the memory as it is, under another layout. It throws as View::reshape() does.
    void reshape(const Layout& layout) { storage_.reshape(layout); }

    //! Gives back the capacity that the layout does not need, and keeps the contents.
    void shrinkToFit(const Stream& stream) { on(stream).shrinkToFit(); }

    //! Sets every byte to zero, in the padding too. The size stays.
    void clear(const Stream& stream) { on(stream).clear(); }
    //! Sets every element to \p value, and the padding too.
    void fill(const Stream& stream, const T& value)
    {
        setStream(stream);
        prim::fill(stream,
                   viewOf(static_cast<T*>(storage_.data()), layout().storageSize(), device()),
                   value);
    }

    //! Prints the elements as a View does, after the work on the array's stream.
    friend std::ostream& operator<<(std::ostream& out, const DeviceArray& array)
    {
        return detail::printArray(out, array.data(), array.layout(), array.device(),
                                  &array.storage_.streamToRead());
    }

private:
    friend struct detail::WholeArray;

    detail::DeviceStorage& on(const Stream& stream)
    {
        setStream(stream);
        return storage_;
    }

    detail::DeviceStorage storage_;
};

//! Returns the view of \p array, which would otherwise be mistaken for a host container.
template<typename T>
View<T> viewOf(DeviceArray<T>& array)
{
    return array.view();
}

//! Returns the read-only view of \p array.
template<typename T>
View<const T> viewOf(const DeviceArray<T>& array)
{
    return array.view();
}

//! A view of a temporary would outlive it.
template<typename T>
void viewOf(const DeviceArray<T>&&) = delete;

} // namespace gmx::prim

#endif
