/*! \libinternal \file
 * \brief Lists the elements that are flagged, such as the atoms of a halo.
 *
 * \inlibraryapi
 * \ingroup module_sorting
 */
#ifndef MDPRIM_SORTING_SELECT_H
#define MDPRIM_SORTING_SELECT_H

#include "gromacs/gpu_utils/arrays/results.h"
#include "gromacs/sorting/detail/entry_points.h"

namespace gmx::prim
{

/*! \brief Writes the indices of the non-zero \p flags in rising order, and their number to \p
 * count.
 *
 * Flags are bools or integers. \p indices and \p count hold 32- or 64-bit integers, and the indices
 * past the count stay as they are. \p count is one element on the stream's device, or on the host,
 * in which case the call waits for the stream.
 *
 * \throws std::length_error if \p indices is too short. It then holds those that fit, and \p count
 *         is its size. On a GPU the stream's next wait throws it.
 */
template<typename Flags, typename Indices, typename Count>
void select(const Stream& stream, const Flags& flags, Indices&& indices, Count&& count)
{
    detail::selectFlagged(stream, detail::integersIn(detail::asView(flags)),
                          detail::positionsIn(detail::asView(indices)),
                          detail::positionsIn(detail::asView(count)));
}

//! Waits for the stream, and returns the number of indices.
template<typename Flags, typename Indices>
Index select(const Stream& stream, const Flags& flags, Indices&& indices)
{
    return detail::hostResult<Index>([&](const View<Index>& count)
                                     { prim::select(stream, flags, indices, count); });
}

} // namespace gmx::prim

#endif
