/*! \libinternal \file
 * \brief Views: a pointer, a layout and a device, over memory that someone else owns.
 *
 * \inlibraryapi
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_VIEW_H
#define MDPRIM_GPU_UTILS_VIEW_H

#include <cstddef>
#include <type_traits>
#include <utility>

#include "gromacs/gpu_utils/arrays/containers.h"
#include "gromacs/gpu_utils/arrays/index_checks.h"
#include "gromacs/gpu_utils/arrays/printing.h"
#include "gromacs/gpu_utils/arrays/view_form.h"
#include "gromacs/gpu_utils/cuda/lambda_closure.h"
#include "gromacs/gpu_utils/device.h"
#include "gromacs/gpu_utils/layout.h"
#include "gromacs/math/element_traits.h"

namespace gmx::prim
{
namespace detail
{

class MemoryRecord;
struct WholeArray;

//! Throws unless \p data can hold \p layout. g++ would warn of a `const void*` to unset elements.
void checkViewPointer(void* data, const Layout& layout, std::size_t size, std::size_t alignment);
//! Throws unless each of the \p count pointers at \p rows lies \p rowBytes after the one before it.
void requireContiguousRows(const void* rows, Index count, Index rowBytes);

void requireIterable(const Layout& layout, Device device);
void requireReshapable(const Layout& layout, const Layout& wanted);

} // namespace detail

/*! \libinternal
 * \brief Elements of type \p T on a device, arranged by a Layout.
 *
 * A view owns nothing and is cheap to copy. Kernels take it by value and index it. \p T is a
 * scalar, a complex number, any engine's vector class or any other trivially copyable type.
 *
 * In a file that is compiled without `NDEBUG`, or with `MDPRIM_CHECKED`, indexing checks each
 * index, the rank and the side that the memory is on. Host code then throws std::out_of_range or
 * std::invalid_argument; a kernel prints the cause and ends with an error.
 */
template<typename T>
class View
{
public:
    //! The type of an element, without const.
    using value_type = std::remove_const_t<T>;

    //! Creates an empty view of host memory.
    View() = default;

    //! Views the memory of \p device in which \p data is element (0, 0, 0). Null is valid if empty.
    View(T* data, const Layout& layout, Device device = Device::cpu()) :
        data_(data), layout_(layout), form_(detail::formOf(layout, c_holdsScalars)), device_(device)
    {
        detail::checkViewPointer(const_cast<std::remove_cv_t<T>*>(data), layout, sizeof(T),
                                 alignof(T));
    }

    //! Converts a writable view to a read-only one.
    template<typename U, typename = std::enable_if_t<std::is_same_v<const U, T>>>
    MDPRIM_HOST_DEVICE View(const View<U>& other) :
        data_(other.data()), layout_(other.layout()), form_(other.form_), device_(other.device())
    {}

    /*! \brief Converts to a `std::mdspan` or `cuda::std::mdspan` of the same elements.
     *
     * \throws std::invalid_argument if that type cannot have this rank, these extents or these
     * strides.
     */
    template<typename Mdspan, typename = detail::IfMdspan<Mdspan>,
             typename = std::enable_if_t<
                     detail::c_hasPlainAccessor<Mdspan>
                     && !detail::c_passes<detail::IfKokkosView, Mdspan>
                     && std::is_convertible_v<T (*)[], typename Mdspan::element_type (*)[]>>>
    operator Mdspan() const
    {
        return detail::toMdspan<Mdspan>(data_, layout_, std::make_index_sequence<Mdspan::rank()>());
    }

    //! Returns the address of element (0, 0, 0).
    MDPRIM_HOST_DEVICE T* data() const { return data_; }
    //! Returns how the elements are arranged.
    MDPRIM_HOST_DEVICE const Layout& layout() const { return layout_; }
    //! Returns where the memory lives.
    MDPRIM_HOST_DEVICE Device device() const { return device_; }
    //! Returns the number of elements along \p axis.
    MDPRIM_HOST_DEVICE Index extent(int axis) const { return layout_.extent(axis); }
    //! Returns the number of elements.
    MDPRIM_HOST_DEVICE Index size() const { return layout_.size(); }

    //! Returns element \p i of a 1-D view, to code that runs on the view's device.
    template<bool IsChecked = detail::c_isChecked>
    MDPRIM_HOST_DEVICE T& operator[](Index i) const
    {
        if constexpr (IsChecked)
        {
            if (layout_.rank() != 1)
            {
                detail::failAccess(detail::Misuse::NotList, *this, 0, i);
            }
            detail::checkAccess(*this, i, 0, 0);
        }
        return at(i, 0, 1);
    }

    //! Returns element (\p i, 0, 0).
    template<bool IsChecked = detail::c_isChecked>
    MDPRIM_HOST_DEVICE T& operator()(Index i) const
    {
        if constexpr (IsChecked)
        {
            detail::checkAccess(*this, i, 0, 0);
        }
        return at(i, 0, c_holdsScalars ? layout_.stride(0) : 1);
    }

    //! Returns element (\p i, \p j, 0), such as component \p j of item \p i.
    template<bool IsChecked = detail::c_isChecked>
    MDPRIM_HOST_DEVICE T& operator()(Index i, Index j) const
    {
        if constexpr (IsChecked)
        {
            detail::checkAccess(*this, i, j, 0);
        }
#ifdef __CUDA_ARCH__
        return at(i, j, c_holdsScalars ? layout_.stride(0) : 1);
#else
        // Vector code needs a constant stride. A list has no j but 0, which often decides this.
        if (c_holdsScalars && (j != 0 || form_ != Form::List))
        {
            return at(i, j, 3);
        }
#    ifdef __clang__
        asm volatile(""); // Keeps this a branch, which clang can move out of a loop.
#    endif
        return at(i, j, 1);
#endif
    }

    //! Returns element (\p i, \p j, \p k).
    template<bool IsChecked = detail::c_isChecked>
    MDPRIM_HOST_DEVICE T& operator()(Index i, Index j, Index k) const
    {
        if constexpr (IsChecked)
        {
            detail::checkAccess(*this, i, j, k);
        }
        return data_[layout_.offset(i, j, k)];
    }

    /*! \brief Returns the first element of a dense view, to code that runs on the view's device.
     *
     * \throws std::invalid_argument if there are gaps, or if host code asks this of a GPU's memory.
     */
    template<bool IsChecked = detail::c_isChecked>
    MDPRIM_HOST_DEVICE T* begin() const
    {
#ifdef __CUDA_ARCH__
        if constexpr (IsChecked)
        {
            if (!layout_.isDense() || (size() > 0 && !device_.isGpu()))
            {
                detail::failAccess(layout_.isDense() ? detail::Misuse::Side : detail::Misuse::Gaps,
                                   *this, 0, 0);
            }
        }
        else if (!layout_.isDense())
        {
            __trap();
        }
#else
        detail::requireIterable(layout_, device_);
#endif
        return data_;
    }
    //! Returns the end of a dense view.
    template<bool IsChecked = detail::c_isChecked>
    MDPRIM_HOST_DEVICE T* end() const
    {
        return begin<IsChecked>() + size();
    }

    /*! \brief Returns the same memory under another \p layout.
     *
     * \throws std::invalid_argument unless this view is dense, and \p layout takes as much storage.
     */
    View reshape(const Layout& layout) const
    {
        detail::requireReshapable(layout_, layout);
        return { data_, layout, device_ };
    }

    //! Returns \p count items from \p first.
    View slice(Index first, Index count) const { return slice(0, first, count); }
    //! Returns \p count indices of \p axis from \p first.
    View slice(int axis, Index first, Index count) const
    {
        return startingAt(axis, first, layout_.slice(axis, first, count));
    }
    //! Returns this view with \p axis running backwards.
    View reversed(int axis = 0) const
    {
        const Layout layout = layout_.reversed(axis);
        return startingAt(axis, extent(axis) - 1, layout);
    }
    //! Returns this view with two axes exchanged.
    View transposed(int axis = 0, int otherAxis = 1) const
    {
        return { data_, layout_.transposed(axis, otherAxis), device_ };
    }
    //! Returns this view with its padding counted as elements.
    View withPadding() const { return { data_, layout_.withPadding(), device_ }; }

    //! Returns a view of vectors as their components, on a new last axis; any other as it is.
    auto scalars() const
    {
        using Traits = ElementTraits<T>;
        if constexpr (Traits::c_isVector)
        {
            using Scalar = detail::LikeConst<T, typename Traits::Component>;
            return View<Scalar>(reinterpret_cast<Scalar*>(data_),
                                layout_.unfolded(Traits::c_components), device_);
        }
        else
        {
            return *this;
        }
    }
    //! Returns \p count components of each item from \p first, such as the xyz of xyzq.
    auto components(Index first, Index count) const
    {
        const auto all = scalars();
        return all.slice(all.layout().withoutLastAxis().rank(), first, count);
    }
    //! Returns one component of each item, in a view without the components' axis.
    auto component(Index index) const
    {
        const auto one = components(index, 1);
        return decltype(scalars())(one.data(), one.layout().withoutLastAxis(), device_);
    }

private:
    template<typename U>
    friend class View;

    using Form = detail::ViewForm;
    static constexpr bool c_holdsScalars = !ElementTraits<T>::c_isVector;

    /*! \brief Returns element (\p i, \p j, 0), whose items lie \p denseStride apart if the form is
     * dense.
     *
     * It chooses among the formula's constants, so the choice leaves a loop even if it is not
     * known.
     */
    MDPRIM_HOST_DEVICE T& at(Index i, Index j, Index denseStride) const
    {
        const auto choose = [isDense = form_ != Form::General](auto dense, auto general)
        { return isDense ? dense : general; };
        return data_[detail::offsetInPacks(i, choose(denseStride, layout_.stride(0)),
                                           choose(denseStride, layout_.packStride()),
                                           layout_.packPhase(), choose(0, layout_.packShift()))
                     + j * choose(1, layout_.stride(1))];
    }

    View startingAt(int axis, Index index, const Layout& layout) const
    {
        if (data_ == nullptr || index < 0 || layout.withPadding().size() == 0)
        {
            return { data_, layout, device_ };
        }
        return { data_ + (axis == 0 ? layout_.offset(index) : index * layout_.stride(axis)), layout,
                 device_ };
    }

    T* data_ = nullptr;
    Layout layout_;
    Form form_ = Form::List;
    Device device_ = Device::cpu();
    //! Null but in the view that a call makes of a whole DeviceArray.
    detail::MemoryRecord* owner_ = nullptr;
    friend struct detail::WholeArray;
};

//! Views scalars, vectors or the rows of a `double(*)[3]`, by a \p layout or a count.
template<typename T>
View<T> viewOf(T* data, const Layout& layout, Device device = Device::cpu())
{
    return { data, layout, device };
}

/*! \brief Views a container, a span, a C array, an mdspan, a Kokkos::View or an Eigen array or
 * block.
 *
 * A Kokkos::View knows its device; the others are taken to be in host memory. A class that does not
 * show where its elements lie is refused at compile time. So is a temporary that owns them, as the
 * view would outlive it.
 *
 * \throws std::invalid_argument if the elements are not evenly spaced.
 */
template<typename Range, typename = std::enable_if_t<std::is_lvalue_reference_v<Range>
                                                     || detail::isBorrowed<detail::Plain<Range>>()>>
auto viewOf(Range&& range) -> View<detail::ElementIn<Range>>
{
    const auto elements = detail::elementsOf(range, !std::is_lvalue_reference_v<Range>);
    return { elements.data, elements.layout, elements.device };
}

//! Views an mdspan of the memory of \p device.
template<typename Mdspan, typename = detail::IfMdspan<Mdspan>>
auto viewOf(const Mdspan& span, Device device) -> View<typename Mdspan::element_type>
{
    const auto elements = detail::elementsOf(span, false);
    return { elements.data, elements.layout, device };
}

//! Returns \p view, which would otherwise be mistaken for a host container.
template<typename T>
View<T> viewOf(View<T> view)
{
    return view;
}

/*! \brief Views a host table of row pointers, such as LAMMPS's `double** x`.
 *
 * It reads the whole table, so keep the view while the table stays. With no items it reads none.
 *
 * \throws std::invalid_argument unless each row follows the one before it.
 */
template<typename T>
View<T> viewOf(T* const* rows, Index items, Index components)
{
    const Layout layout = Layout::rows(items, components);
    const View<T> view(items > 0 && rows != nullptr ? rows[0] : nullptr, layout);
    detail::requireContiguousRows(static_cast<const void*>(rows), components > 0 ? items : 0,
                                  components * Index{ sizeof(T) });
    return view;
}

/*! \brief Views \p count elements with BLAS's addressing.
 *
 * \p data is the lowest address, so with a negative \p increment element 0 lies at the far end.
 */
template<typename T>
View<T> strided(T* data, Index count, Index increment, Device device = Device::cpu())
{
    const Layout layout = Layout::strided({ count }, { increment });
    const bool startsAtFarEnd = increment < 0 && count > 0 && data != nullptr;
    return { startsAtFarEnd ? data - (count - 1) * increment : data, layout, device };
}

/*! \brief Prints the elements in brackets, and of more than 1,000 only those at the ends of each
 * axis.
 *
 * For a GPU's memory it first waits for the whole GPU, since a view knows no stream.
 */
template<typename T>
std::ostream& operator<<(std::ostream& out, const View<T>& view)
{
    return detail::printArray(out, view.data(), view.layout(), view.device(), nullptr);
}

} // namespace gmx::prim

#endif
