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

namespace gmx::prim
{

template<typename T>
class DeviceArray;

namespace detail
{

//! Segments as a kernel reads them.
struct SegmentTable
{
    Index count;
    Index longest;
    Index meanLength;
    const Index* offsets; //!< Null if each segment is [0, longest).

    MDPRIM_HOST_DEVICE Index first(Index segment) const
    {
        return offsets != nullptr ? offsets[segment] : 0;
    }
    MDPRIM_HOST_DEVICE Index length(Index segment) const
    {
        return offsets != nullptr ? offsets[segment + 1] - offsets[segment] : longest;
    }
};

} // namespace detail

//! \libinternal \brief Ranges of indices, one for each result. Copies share their storage.
class Segments
{
public:
    /*! \brief Returns \p count segments that each run over [0, \p length), as k-vectors do over
     * atoms.
     *
     * \throws std::invalid_argument if either is negative.
     */
    static Segments uniform(Index count, Index length);

    /*! \brief Returns segments that run from each of \p offsets to the next, as molecules do.
     *
     * The offsets are integers on the host or on the stream's device, and are copied.
     * Any stream of that device may use them.
     *
     * \throws std::invalid_argument if an offset is negative, or less than the one before it.
     */
    template<typename X>
    static Segments fromOffsets(const Stream& stream, const X& offsets)
    {
        using Integer = std::remove_const_t<detail::ElementOf<const X>>;
        static_assert(detail::c_isTaggedInteger<Integer>, "Offsets are integers");
        return fromArray(stream, detail::scalarsOf(detail::asView(offsets)));
    }

    //! Returns the number of segments.
    Index count() const { return table_.count; }

    //! Returns them for the library's own loops. Throws if they are on another device.
    detail::SegmentTable tableOn(const Stream& stream) const;

private:
    static Segments fromArray(const Stream& stream, const detail::AnyArray& list);

    detail::SegmentTable table_ = {};
    std::shared_ptr<const DeviceArray<Index>> offsets_;
};

} // namespace gmx::prim

#endif
