/*! \libinternal \file
 * \brief Sets every element of a view.
 *
 * \inlibraryapi
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_FILL_H
#define MDPRIM_GPU_UTILS_FILL_H

#include "gromacs/gpu_utils/operand.h"
#include "gromacs/gpu_utils/stream.h"

namespace gmx::prim
{
namespace detail
{
void fillWords(const Stream& stream, const Operand& words, const void* value);
} // namespace detail

//! Queues setting each element of \p view, on the stream's device, to \p value. Padding is kept.
template<typename T>
void fill(const Stream& stream, const View<T>& view, const typename View<T>::value_type& value)
{
    static_assert(!std::is_const_v<T>, "A view that is filled must be writable");
    detail::fillWords(stream, detail::wordsOf(view), &value);
}

} // namespace gmx::prim

#endif
