/*! \internal \file
 * \brief Where the scalars of an array lie, in bytes.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_REGION_H
#define MDPRIM_GPU_UTILS_ARRAYS_REGION_H

#include <cstddef>

#include "gromacs/gpu_utils/arrays/any_array.h"
#include "gromacs/gpu_utils/arrays/axes.h"

namespace gmx::prim::detail
{

//! Where an array's scalars lie. Distances are in bytes.
struct StridedBuffer
{
    //! Null for a source of constants.
    char* data = nullptr;
    Index strides[c_scalarAxes] = {};
    Index packStride = 0;
    Index packPhase = 0;
    //! From the high word of a double-single number to its low word.
    Index lowOffset = sizeof(float);
    double scale = 1;
    int packShift = 0;
    ScalarType type = ScalarType::UInt8;

    MDPRIM_HOST_DEVICE bool isPacked() const { return packShift != 0; }
    MDPRIM_HOST_DEVICE bool isSplit() const { return lowOffset != sizeof(float); }

    MDPRIM_HOST_DEVICE Index itemOffset(Index item) const
    {
        return isPacked() ? offsetInPacks(item, strides[0], packStride, packPhase, packShift)
                          : item * strides[0];
    }

    //! Makes \p index the first one along \p axis.
    void advance(int axis, Index index);
};

//! Orders the axes as they lie in \p side, where items in packs count by the step between packs.
AxisList axesByStride(const PerAxis& extents, const StridedBuffer& side);

struct ByteRange
{
    char* begin = nullptr;
    char* end = nullptr;

    std::size_t size() const { return static_cast<std::size_t>(end - begin); }
    bool overlaps(const ByteRange& other) const { return begin < other.end && other.begin < end; }
};

//! The scalars of an array.
struct Region
{
    Index extents[c_scalarAxes];
    StridedBuffer side;

    //! Returns the least range that holds it; for a split array, that holds the high words.
    ByteRange hull() const;
    bool isEmpty() const;
};

//! Returns the scalars of \p array, with its components and parts as further axes.
Region regionOf(const AnyArray& array);

} // namespace gmx::prim::detail

#endif
