/*! \libinternal \file
 * \brief Sets every element of a view.
 *
 * \inlibraryapi
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_FILL_H
#define MDPRIM_GPU_UTILS_FILL_H

#include "gromacs/gpu_utils/arrays/adapter.h"
#include "gromacs/gpu_utils/arrays/any_array.h"
#include "gromacs/gpu_utils/stream.h"

namespace gmx::prim
{
namespace detail
{
void fillWords(const Stream& stream, const AnyArray& words, const void* value);
} // namespace detail

//! Queues setting each element of \p array, on the stream's device, to \p value. Padding is kept.
template<typename X>
void fill(const Stream& stream, X&& array, const detail::ElementOf<X>& value)
{
    static_assert(!std::is_const_v<detail::ElementOf<X>>,
                  "An array that is filled must be writable");
    detail::fillWords(stream, detail::wordsOf(detail::asView(array)), &value);
}

} // namespace gmx::prim

#endif
