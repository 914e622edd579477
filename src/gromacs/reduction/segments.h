/*! \libinternal \file
 * \brief The groups of indices for which a segmented reduction gives one result each.
 *
 * \inlibraryapi
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_SEGMENTS_H
#define MDPRIM_REDUCTION_SEGMENTS_H

#include <memory>
#include <type_traits>

#include "gromacs/gpu_utils/arrays/adapter.h"
#include "gromacs/gpu_utils/arrays/any_array.h"
#include "gromacs/gpu_utils/stream.h"
#include "gromacs/gpu_utils/view.h"
#include "gromacs/reduction/detail/segment_table.h"

namespace gmx::prim
{

template<typename T>
class DeviceArray;

//! \libinternal \brief Ranges of indices, one for each result. Copies share their storage.
class Segments
{
public:
    //! Creates no segments.
    Segments() = default;

    /*! \brief Returns \p count segments that each run over [0, \p length), as k-vectors do over
     * atoms.
     *
     * \throws std::invalid_argument if either is negative, and std::length_error from 2^62 indices
     * in all.
     */
    static Segments uniform(Index count, Index length);

    /*! \brief Returns segments that run from each of \p offsets to the next, as a neighbour list's
     * do.
     *
     * The offsets are integers on the host or on the stream's device, and are copied. Those on a
     * GPU are not waited for. Any stream of that device may use them.
     *
     * \throws std::invalid_argument if an offset is negative, or less than the one before it. For
     * offsets on a GPU the stream's next wait throws.
     */
    template<typename X>
    static Segments fromOffsets(const Stream& stream, const X& offsets)
    {
        Segments segments;
        segments.assign(stream, offsets);
        return segments;
    }

    /*! \brief Returns segments that start \p pitch apart and have \p lengths, as a list that is
     * built in one pass does.
     *
     * It copies and throws as fromOffsets() does, for a length that is negative or above the pitch.
     */
    template<typename X>
    static Segments fromLengths(const Stream& stream, const X& lengths, Index pitch)
    {
        Segments segments;
        segments.assign(stream, lengths, pitch);
        return segments;
    }

    //! Does fromOffsets() in place. It reuses the storage, unless a copy shares that.
    template<typename X>
    void assign(const Stream& stream, const X& offsets)
    {
        assignOffsets(stream, integersIn(detail::asView(offsets)));
    }
    //! Does fromLengths() in place.
    template<typename X>
    void assign(const Stream& stream, const X& lengths, Index pitch)
    {
        assignLengths(stream, integersIn(detail::asView(lengths)), pitch);
    }

    //! Returns the number of segments.
    Index count() const { return table_.count; }

    //! Returns them for the library's own loops. Throws if they are on another device.
    detail::SegmentTable tableOn(const Stream& stream) const;

private:
    template<typename T>
    static detail::AnyArray integersIn(const View<T>& view)
    {
        static_assert(detail::c_isTaggedInteger<T>, "Offsets and lengths are integers");
        return detail::scalarsOf(view);
    }

    void assignOffsets(const Stream& stream, const detail::AnyArray& offsets);
    void assignLengths(const Stream& stream, const detail::AnyArray& lengths, Index pitch);
    //! Leaves no segments, and returns storage for \p count numbers that no copy shares.
    View<Index> takeStorage(const Stream& stream, Index count);

    detail::SegmentTable table_ = {};
    std::shared_ptr<DeviceArray<Index>> offsets_;
};

} // namespace gmx::prim

#endif
