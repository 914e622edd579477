/*! \internal \file
 * \brief Lets whatever takes a View take a DeviceArray or a host container too.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_ADAPTER_H
#define MDPRIM_GPU_UTILS_ARRAYS_ADAPTER_H

#include <type_traits>
#include <utility>

#include "gromacs/gpu_utils/view.h"

namespace gmx::prim
{
template<typename T>
class DeviceArray;
} // namespace gmx::prim

namespace gmx::prim::detail
{

template<typename T>
inline constexpr bool c_isDeviceArray = false;
template<typename T>
inline constexpr bool c_isDeviceArray<DeviceArray<T>> = true;

//! Lets the view that stands for a whole DeviceArray in a call carry the record of its streams.
struct WholeArray
{
    template<typename Array>
    static auto viewOf(Array& array)
    {
        using Element = std::remove_pointer_t<decltype(array.data())>;
        View<Element> view(static_cast<Element*>(array.storage_.data()), array.layout(),
                           array.device());
        view.owner_ = array.storage_.record();
        return view;
    }

    template<typename T>
    static MemoryRecord* ownerOf(const View<T>& view)
    {
        return view.owner_;
    }
};

//! Whether viewOf() takes an \p X, which it does not if that is a temporary owner.
template<typename X, typename = void>
inline constexpr bool c_isArray = false;
template<typename X>
inline constexpr bool c_isArray<X, std::void_t<decltype(viewOf(std::declval<X>()))>> = true;

template<typename X, bool IsArray = c_isArray<X&>>
struct ElementFinder
{
    using Type = std::remove_pointer_t<decltype(viewOf(std::declval<X&>()).data())>;
};
//! Any type lets the compilation reach the message of asView().
template<typename X>
struct ElementFinder<X, false>
{
    using Type = float;
};

//! The element of an argument, const if it cannot be written.
template<typename X>
using ElementOf = typename ElementFinder<X>::Type;

/*! \brief Returns an argument as a view, which is the argument itself if it is one.
 *
 * A call that keeps the view forwards its argument, and so refuses a temporary owner.
 */
template<typename X>
decltype(auto) asView(X&& x)
{
    if constexpr (c_isView<Plain<X>>)
    {
        return static_cast<const Plain<X>&>(x);
    }
    else if constexpr (c_isDeviceArray<Plain<X>> && c_isArray<X>)
    {
        return WholeArray::viewOf(x);
    }
    else if constexpr (c_isArray<X>)
    {
        return viewOf(std::forward<X>(x));
    }
    else
    {
        static_assert(c_isArray<X&>, "Expected a View, a DeviceArray or a host container; for a "
                                     "pointer, pass viewOf(pointer, count)");
        static_assert(
                !c_isArray<X&>,
                "This call keeps a view of its argument, so a temporary container needs a name");
        return View<ElementOf<X>>();
    }
}

} // namespace gmx::prim::detail

#endif
