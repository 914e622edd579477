/*! \internal \file
 * \brief Lets a compiler learn that every view in a functor is dense, with no word from the
 * functor.
 *
 * Strides are run-time values, and a lambda does not tell what it captured. So each view holds its
 * ViewForm in a word of its own, and indexing chooses its formula by that word. If lacksForm()
 * finds a form in no word of a functor, assumeLacksForm() states that of *every* word. That covers
 * the views, wherever they lie, and the optimiser drops their choices. A number that looks like a
 * form only selects the slower code, and a view outside the functor keeps its choice, so no result
 * depends on any of this.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_VIEW_FORM_H
#define MDPRIM_GPU_UTILS_ARRAYS_VIEW_FORM_H

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "gromacs/gpu_utils/layout.h"

namespace gmx::prim::detail
{

//! The values are no address, size or finite number, and fit in an instruction.
enum class ViewForm : std::int64_t
{
    List = -0x5EED0001,    //!< One axis, with stride 1.
    XyzRows = -0x5EED0002, //!< Two axes of scalars, with strides 3 and 1.
    General = -0x5EED0003
};

inline ViewForm formOf(const Layout& layout, bool holdsScalars)
{
    if (layout.packWidth() == 1 && layout.rank() == 1 && layout.stride(0) == 1)
    {
        return ViewForm::List;
    }
    const bool isXyz = layout.rank() == 2 && layout.stride(0) == 3 && layout.stride(1) == 1;
    return holdsScalars && isXyz && layout.packWidth() == 1 ? ViewForm::XyzRows : ViewForm::General;
}

template<typename Functor>
inline constexpr bool c_hasRoomForView = sizeof(Functor) > sizeof(Layout);

//! The words that are compared, which hold 16 views. Clang expands no more than 256.
template<typename Functor>
inline constexpr std::size_t c_comparedWords =
        std::min<std::size_t>(sizeof(Functor) / sizeof(ViewForm), 250);

__attribute__((always_inline)) MDPRIM_HOST_DEVICE inline ViewForm wordAt(const void* functor,
                                                                         std::size_t index)
{
    ViewForm word;
    memcpy(&word, static_cast<const char*>(functor) + index * sizeof(word), sizeof(word));
    return word;
}

//! Returns whether no view in \p functor has \p form.
template<typename Functor>
bool lacksForm(const Functor& functor, ViewForm form)
{
    for (std::size_t index = 0; index != c_comparedWords<Functor>; ++index)
    {
        if (wordAt(&functor, index) == form)
        {
            return false;
        }
    }
    return true;
}

__attribute__((always_inline)) MDPRIM_HOST_DEVICE inline void assume(bool holds)
{
#if defined(__CUDA_ARCH__) || defined(__clang__)
    __builtin_assume(holds);
#else
    if (!holds)
    {
        __builtin_unreachable();
    }
#endif
}

template<ViewForm Form, std::size_t... Words>
__attribute__((always_inline)) MDPRIM_HOST_DEVICE inline void
assumeNoWordIs([[maybe_unused]] const void* functor, std::index_sequence<Words...> /*words*/)
{
    (assume(wordAt(functor, Words) != Form), ...);
}

//! Tells the compiler, of a CPU loop or of a kernel, what lacksForm() has found.
template<ViewForm Form, typename Functor>
__attribute__((always_inline)) MDPRIM_HOST_DEVICE inline void
assumeLacksForm(const Functor& functor)
{
    assumeNoWordIs<Form>(&functor, std::make_index_sequence<c_comparedWords<Functor>>());
}

} // namespace gmx::prim::detail

#endif
