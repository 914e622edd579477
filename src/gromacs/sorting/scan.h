/*! \libinternal \file
 * \brief Turns counts into offsets.
 *
 * \inlibraryapi
 * \ingroup module_sorting
 */
#ifndef MDPRIM_SORTING_SCAN_H
#define MDPRIM_SORTING_SCAN_H

#include "gromacs/sorting/detail/entry_points.h"

namespace gmx::prim
{

/*! \brief Sets `offsets[i]` to the sum of the counts before `counts[i]`.
 *
 * \p offsets has as many elements as \p counts, or one more, which gets the total. It holds 32- or
 * 64-bit integers, no narrower than the counts. For a scan in place, both start at one address,
 * with one width and one stride.
 *
 * \throws std::range_error if an offset or the total is outside the range of the offsets' type,
 *         which leaves the offsets unspecified. On a GPU the stream's next wait throws it.
 */
template<typename Counts, typename Offsets>
void exclusiveScan(const Stream& stream, const Counts& counts, Offsets&& offsets)
{
    static_assert(sizeof(detail::ElementOf<const Counts>) <= sizeof(detail::ElementOf<Offsets>),
                  "Offsets must be at least as wide as their counts");
    detail::scanIntegers(stream, detail::integersIn(detail::asView(counts)),
                         detail::positionsIn(detail::asView(offsets)));
}

} // namespace gmx::prim

#endif
