/*! \internal \file
 * \brief An array of a transfer, as it is kept until the transfer runs.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_OPERAND_H
#define MDPRIM_GPU_UTILS_TRANSFER_OPERAND_H

#include <type_traits>
#include <utility>

#include "gromacs/gpu_utils/arrays/adapter.h"
#include "gromacs/gpu_utils/arrays/any_array.h"

namespace gmx::prim::detail
{

//! Whether \p X is a host container that owns its elements, and can change their number.
template<typename X, typename = void>
inline constexpr bool c_isResizable = false;
template<typename X>
inline constexpr bool c_isResizable<X, std::void_t<decltype(std::declval<X&>().resize(0))>> =
        !c_isArray<X>;

//! Lets a prepared transfer ask a host container whether it still has its elements.
struct ContainerProbe
{
    //! Or a DeviceArray, which is watched at its own address while it has no memory.
    const void* container = nullptr;
    bool (*holds)(const void* container, const void* data, const Layout& layout) = nullptr;

    template<typename X>
    static ContainerProbe of([[maybe_unused]] const X& x)
    {
        if constexpr (c_isResizable<X>)
        {
            return { &x, [](const void* erased, const void* data, const Layout& layout)
                     {
                         const auto view = viewOf(*static_cast<const X*>(erased));
                         return view.data() == data && view.layout() == layout;
                     } };
        }
        else
        {
            return { c_isDeviceArray<X> ? &x : nullptr };
        }
    }
};

//! \libinternal \brief An array with the containers, if any, of its `data` and its `low`.
struct Operand
{
    KeptArray array;
    ContainerProbe container = {};
    ContainerProbe lowContainer = {};
};

template<typename X>
Operand operandOf(X&& x)
{
    const ContainerProbe probe = ContainerProbe::of(x);
    return { scalarsOf(asView(std::forward<X>(x))), probe };
}

} // namespace gmx::prim::detail

#endif
