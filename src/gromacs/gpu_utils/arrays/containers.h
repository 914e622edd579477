/*! \internal \file
 * \brief Finds where another library's container keeps its elements, from its interface alone.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_CONTAINERS_H
#define MDPRIM_GPU_UTILS_ARRAYS_CONTAINERS_H

#include <cstddef>
#include <iterator>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

#include "gromacs/gpu_utils/device.h"
#include "gromacs/gpu_utils/layout.h"
#include "gromacs/math/element_traits.h"

namespace gmx::prim::detail
{

//! Returns the device of \p data, which is in the Kokkos memory space called \p space.
Device deviceOfKokkosSpace(const char* space, const void* data);
[[noreturn]] void failUnevenContainer();
[[noreturn]] void failTemporaryOwner();
[[noreturn]] void failMdspanConversion(const Layout& layout, const char* reason);

template<typename Void, template<typename> class Test, typename X>
struct Passes : std::false_type
{};
template<template<typename> class Test, typename X>
struct Passes<std::void_t<Test<X>>, Test, X> : std::true_type
{};
//! Whether `Test<X>` is well formed.
template<template<typename> class Test, typename X>
inline constexpr bool c_passes = Passes<void, Test, X>::value;

template<typename X>
using IfKokkosView = decltype(X::memory_space::name(), X::traits::dimension::rank,
                              std::declval<const X&>().stride(0));
template<typename X>
using IfMdspan = std::void_t<typename X::mapping_type, typename X::accessor_type,
                             decltype(std::declval<const X&>().data_handle())>;
template<typename X>
using IfEigenArray = std::void_t<typename X::PlainObject, decltype(X::IsVectorAtCompileTime),
                                 decltype(std::declval<const X&>().innerStride())>;

template<typename Range, typename = IfMdspan<Plain<Range>>>
auto elementOf(Range& range, Rank<1>) -> typename Plain<Range>::element_type*;
template<typename Range, typename = decltype(std::size(std::declval<Range&>()))>
auto elementOf(Range& range, Rank<0>)
        -> std::enable_if_t<std::is_pointer_v<decltype(std::data(range))>,
                            decltype(std::data(range))>;

//! The element of a \p Range, const if it cannot be written. Ill-formed for any other type.
template<typename Range>
using ElementIn = std::remove_pointer_t<decltype(elementOf(std::declval<Range&>(), Rank<1>()))>;

//! Returns whether a temporary \p Range may only point at its elements, as a span does.
template<typename Range>
constexpr bool isBorrowed()
{
    if constexpr (c_passes<IfKokkosView, Range> || c_passes<IfMdspan, Range>)
    {
        return true;
    }
    else if constexpr (c_passes<IfEigenArray, Range>)
    {
        return std::is_trivially_destructible_v<Range>
               && !std::is_base_of_v<typename Range::PlainObject, Range>;
    }
    else if constexpr (c_passes<ElementIn, Range> && c_passes<ElementIn, const Range>)
    {
        return std::is_trivially_destructible_v<Range>
               && std::is_same_v<ElementIn<Range>, ElementIn<const Range>>;
    }
    else
    {
        return false;
    }
}

//! What a View is made of.
template<typename T>
struct Elements
{
    T* data = nullptr;
    Layout layout;
    Device device = Device::cpu();
};

//! Returns the layout of whatever has `extent(axis)` and `stride(axis)`.
template<typename Array, std::size_t... Axes>
Layout layoutOf([[maybe_unused]] const Array& array, std::index_sequence<Axes...> /*axes*/)
{
    static_assert(sizeof...(Axes) <= Layout::c_maxRank,
                  "A view has at most three axes, known at compile time; take a subview");
    if constexpr (sizeof...(Axes) == 0)
    {
        return 1;
    }
    else
    {
        return Layout::strided({ static_cast<Index>(array.extent(Axes))... },
                               { static_cast<Index>(array.stride(Axes))... });
    }
}

template<typename T, typename Kokkos>
Elements<T> elementsOfKokkos(const Kokkos& view, bool isTemporary)
{
    static_assert(std::is_void_v<typename Kokkos::traits::specialize>,
                  "This Kokkos::View has a storage scheme of its own; copy it to a plain one");
    if (isTemporary && view.use_count() == 1)
    {
        failTemporaryOwner();
    }
    const Layout layout =
            layoutOf(view, std::make_index_sequence<Kokkos::traits::dimension::rank>());
    // A tiled layout reports strides of 0.
    if (layout.size() > 1 && view.span() > 1 && layout.storageSize() == 1)
    {
        failUnevenContainer();
    }
    return { view.data(), layout, deviceOfKokkosSpace(Kokkos::memory_space::name(), view.data()) };
}

//! Whether the accessor of an \p Mdspan hands out the very elements that a pointer points at.
template<typename Mdspan, typename T = typename Mdspan::element_type>
inline constexpr bool c_hasPlainAccessor = std::is_same_v<typename Mdspan::data_handle_type, T*>
                                           && std::is_same_v<typename Mdspan::reference, T&>;

template<typename T, typename Mdspan, std::size_t... Axes>
Elements<T> elementsOfMdspan(const Mdspan& span, std::index_sequence<Axes...> axes)
{
    constexpr bool c_isKnown = Mdspan::is_always_strided() && c_hasPlainAccessor<Mdspan>;
    static_assert(c_isKnown, "A view needs an mdspan with strides and a plain accessor");
    if constexpr (c_isKnown)
    {
        const Layout layout = layoutOf(span, axes);
        T* const data = span.data_handle();
        if (layout.size() == 0)
        {
            return { data, layout };
        }
        const auto last = span.mapping().required_span_size() - 1;
        if (span.accessor().offset(data, last) != data + last)
        {
            failUnevenContainer();
        }
        return { data + span.mapping()(typename Mdspan::index_type{ 0 * Axes }...), layout };
    }
    else
    {
        return {};
    }
}

template<typename T, typename Eigen>
Elements<T> elementsOfEigen(Eigen& array)
{
    const Index inner = array.innerStride();
    if constexpr (Eigen::IsVectorAtCompileTime != 0)
    {
        return { array.data(), Layout::strided({ array.size() }, { inner }) };
    }
    else
    {
        const Index outer = array.outerStride();
        const bool isByRows = Eigen::IsRowMajor != 0;
        return { array.data(),
                 Layout::strided({ array.rows(), array.cols() },
                                 { isByRows ? outer : inner, isByRows ? inner : outer }) };
    }
}

//! The address of an element, for a \p Reference to one, and otherwise ill-formed.
template<typename Range, typename Reference>
using AddressIn =
        std::enable_if_t<std::is_lvalue_reference_v<Reference>
                                 && std::is_same_v<Plain<Reference>, Plain<ElementIn<Range>>>,
                         const ElementIn<Range>*>;

template<typename Range>
auto addressIn(Range& range, Index i, Rank<1>)
        -> AddressIn<Range, decltype(*(std::begin(range) + i))>
{
    return __builtin_addressof(*(std::begin(range) + i));
}
template<typename Range>
auto addressIn(Range& range, Index i, Rank<0>)
        -> AddressIn<Range, decltype(range[std::size(range)])>
{
    return __builtin_addressof(range[static_cast<decltype(std::size(range))>(i)]);
}

template<typename Range>
using IfAddressable = decltype(addressIn(std::declval<Range&>(), 0, Rank<1>()));

template<typename Range, typename Iterator = decltype(std::begin(std::declval<Range&>())),
         typename Vector = std::vector<Plain<ElementIn<Range>>, typename Range::allocator_type>>
using IfVectorIterators =
        std::enable_if_t<std::is_same_v<Iterator, typename Vector::iterator>
                         || std::is_same_v<Iterator, typename Vector::const_iterator>>;
template<typename Range>
using IfLikeVector = IfVectorIterators<Range>;
template<typename Range>
using IfPointerIterators = std::enable_if_t<
        std::is_same_v<decltype(std::begin(std::declval<Range&>())), ElementIn<Range>*>>;

/*! \brief Returns the elements of a class with `data()` and `size()`, which need not be contiguous.
 *
 * Unless its iterators prove that they are, it is asked for the address of each. For a span an
 * optimising compiler removes that loop.
 */
template<typename T, typename Range>
Elements<T> elementsOfSequence(Range& range)
{
    T* const data = std::data(range);
    const auto count = static_cast<Index>(std::size(range));
    if constexpr (c_passes<IfPointerIterators, Range> || c_passes<IfLikeVector, Range>)
    {
        if (count > 0
            && (std::end(range) - std::begin(range) != count
                || addressIn(range, 0, Rank<1>()) != data))
        {
            failUnevenContainer();
        }
        return { data, count };
    }
    else if constexpr (c_passes<IfAddressable, Range>)
    {
        if (count <= 0)
        {
            return { data, count };
        }
        const auto address = [&range](Index i)
        { return reinterpret_cast<const char*>(addressIn(range, i, Rank<1>())); };
        constexpr auto c_bytes = static_cast<Index>(sizeof(T));
        const Index step = count > 1 ? address(1) - address(0) : c_bytes;
        bool isEven = step % c_bytes == 0;
        for (Index i = 2; i < count; ++i)
        {
            isEven &= address(i) == address(0) + i * step;
        }
        // data() is the first element, or the lowest one of a class that runs backwards.
        const Index first = (address(0) - reinterpret_cast<const char*>(data)) / c_bytes;
        if (!isEven || (first != 0 && (step >= 0 || first != (1 - count) * (step / c_bytes))))
        {
            failUnevenContainer();
        }
        return { data + first,
                 step == c_bytes ? Layout(count) : Layout::strided({ count }, { step / c_bytes }) };
    }
    else
    {
        static_assert(c_passes<IfAddressable, Range>,
                      "This class does not show where its elements lie; pass viewOf(data, layout)");
        return {};
    }
}

template<typename Range>
Elements<ElementIn<Range>> elementsOf(Range& range, [[maybe_unused]] bool isTemporary)
{
    using T = ElementIn<Range>;
    using Class = std::remove_cv_t<Range>;
    if constexpr (c_passes<IfKokkosView, Class>)
    {
        return elementsOfKokkos<T>(range, isTemporary);
    }
    else if constexpr (c_passes<IfMdspan, Class>)
    {
        return elementsOfMdspan<T>(range, std::make_index_sequence<Class::rank()>());
    }
    else if constexpr (c_passes<IfEigenArray, Class>)
    {
        return elementsOfEigen<T>(range);
    }
    else
    {
        return elementsOfSequence<T>(range);
    }
}

//! Returns an \p Mdspan of the elements at \p data, or throws if it cannot describe \p layout.
template<typename Mdspan, typename T, std::size_t... Axes>
Mdspan toMdspan(T* data, const Layout& layout, std::index_sequence<Axes...> /*axes*/)
{
    using Extents = typename Mdspan::extents_type;
    using Mapping = typename Mdspan::mapping_type;
    using Size = typename Mdspan::index_type;
    static_assert(sizeof...(Axes) >= 1 && sizeof...(Axes) <= Layout::c_maxRank,
                  "A view converts to an mdspan with one to three axes");
    const auto require = [&layout](bool holds, const char* reason)
    {
        if (!holds)
        {
            failMdspanConversion(layout, reason);
        }
    };
    const auto fits = [](Index value)
    { return static_cast<std::size_t>(value) <= std::size_t{ std::numeric_limits<Size>::max() }; };
    const auto steps = [&layout](int axis) { return layout.size() > 0 && layout.extent(axis) > 1; };
    const auto stride = [&](int axis) { return steps(axis) ? layout.stride(axis) : 1; };

    require(layout.rank() == sizeof...(Axes), "their ranks differ");
    require(((Extents::static_extent(Axes) == static_cast<std::size_t>(-1)
              || Extents::static_extent(Axes) == static_cast<std::size_t>(layout.extent(Axes)))
             && ...),
            "a fixed extent differs");
    require(layout.packWidth() == 1 && ((stride(Axes) > 0) && ...),
            "an mdspan has positive strides and no packs");
    require((fits(layout.extent(Axes)) && ...)
                    && fits((1 + ... + ((layout.extent(Axes) - 1) * stride(Axes) * steps(Axes)))),
            "its index type is too narrow");
    const Extents extents(static_cast<Size>(layout.extent(Axes))...);
    if constexpr (std::is_constructible_v<Mapping, Extents>)
    {
        const Mapping mapping(extents);
        require(((!steps(Axes) || static_cast<Index>(mapping.stride(Axes)) == stride(Axes)) && ...),
                "their strides differ; use layout_stride");
        return Mdspan(data, mapping);
    }
    else
    {
        using Strides = decltype(std::declval<const Mapping&>().strides());
        return Mdspan(data, Mapping(extents, Strides{ static_cast<Size>(stride(Axes))... }));
    }
}

} // namespace gmx::prim::detail

#endif
