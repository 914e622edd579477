/*! \internal \file
 * \brief Prints arrays, wherever they live.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_PRINTING_H
#define MDPRIM_GPU_UTILS_ARRAYS_PRINTING_H

#include <cstddef>
#include <ostream>
#include <type_traits>
#include <utility>

#include "gromacs/gpu_utils/detail/function_ref.h"
#include "gromacs/gpu_utils/layout.h"
#include "gromacs/gpu_utils/stream.h"
#include "gromacs/math/element_traits.h"

namespace gmx::prim::detail
{

//! Prints brackets and commas around `printOne(hostCopy)`. \p stream orders the reading, if not
//! null.
void printElements(std::ostream& out, const void* data, const Layout& layout, Device device,
                   const Stream* stream, std::size_t elementBytes,
                   FunctionRef<void(const void*)> printOne);

template<typename T, typename = void>
inline constexpr bool c_isPrintable = false;
template<typename T>
inline constexpr bool c_isPrintable<
        T, std::void_t<decltype(std::declval<std::ostream&>() << std::declval<const T&>())>> = true;

template<typename T>
void printElement(std::ostream& out, const void* bytes)
{
    using Traits = ElementTraits<T>;
    if constexpr (Traits::c_isVector || Traits::c_isComplex)
    {
        for (int c = 0; c < Traits::c_components; ++c)
        {
            out << (c == 0 ? "(" : ", ");
            printElement<typename Traits::Component>(
                    out, static_cast<const typename Traits::Component*>(bytes) + c);
        }
        out << ')';
    }
    else if constexpr (std::is_integral_v<T>)
    {
        out << +*static_cast<const T*>(bytes);
    }
    else if constexpr (c_isPrintable<T>)
    {
        out << *static_cast<const T*>(bytes);
    }
    else
    {
        static_assert(c_isPrintable<T>, "Printing an array needs operator<< for its elements; "
                                        "double words have it in double_word.h");
    }
}

template<typename T>
std::ostream& printArray(std::ostream& out, const T* data, const Layout& layout, Device device,
                         const Stream* stream)
{
    printElements(out, data, layout, device, stream, sizeof(T),
                  [&out](const void* bytes) { printElement<T>(out, bytes); });
    return out;
}

} // namespace gmx::prim::detail

#endif
