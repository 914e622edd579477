/*! \internal \file
 * \brief Segments as the loops read them.
 *
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_DETAIL_SEGMENT_TABLE_H
#define MDPRIM_REDUCTION_DETAIL_SEGMENT_TABLE_H

#include "gromacs/gpu_utils/layout.h"

namespace gmx::prim::detail
{

struct SegmentTable
{
    //! Stands for the longest length once an offset is out of order.
    static constexpr Index c_disordered = INT64_MAX;

    Index count;
    Index longest;
    Index total;
    const Index* offsets; //!< Null if each segment is [0, longest).
    //! False if only the device knows `longest`, which then follows the offsets, and `total`.
    bool isMeasured = true;
    //! Whether the segments start `longest` apart. `offsets` then holds their lengths, and `total`
    //! counts the gaps.
    bool isInRows = false;

    MDPRIM_HOST_DEVICE Index first(Index segment) const
    {
        return isInRows ? segment * longest : offsets != nullptr ? offsets[segment] : 0;
    }
    MDPRIM_HOST_DEVICE Index length(Index segment) const
    {
        const Index length = offsets == nullptr ? longest
                             : isInRows         ? offsets[segment]
                                                : offsets[segment + 1] - offsets[segment];
        return length > 0 ? length : 0;
    }
    //! Returns how many indices the segments before \p segment have.
    MDPRIM_HOST_DEVICE Index before(Index segment) const
    {
        return offsets != nullptr && !isInRows ? offsets[segment] - offsets[0] : segment * longest;
    }

    //! Returns the table with its lengths known, to code that runs on its device.
    MDPRIM_HOST_DEVICE SegmentTable measured() const
    {
        return isMeasured ? *this
                          : SegmentTable{ count, offsets[count + 1], before(count), offsets };
    }
};

} // namespace gmx::prim::detail

#endif
