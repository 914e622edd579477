/*! \libinternal \file
 * \brief Says where each element of an array lies in memory.
 *
 * \inlibraryapi
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_LAYOUT_H
#define MDPRIM_GPU_UTILS_LAYOUT_H

#include <array>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>

#include "gromacs/gpu_utils/arrays/packs.h"
#include "gromacs/math/host_device.h"

namespace gmx::prim
{

//! The type of every size, index and stride.
using Index = std::int64_t;

//! The axes of a 3-D grid as they lie in memory, from the slowest to the fastest.
enum class AxisOrder
{
    XYZ,
    XZY,
    YXZ,
    YZX,
    ZXY,
    ZYX
};

/*! \libinternal
 * \brief Up to three extents, their strides in elements, and an optional pack width.
 *
 * Axis 0 counts items, such as atoms. In a 2-D layout axis 1 counts an item's components. Axes
 * past the rank have extent 1. An axis may be followed by padding, which belongs to the array but
 * holds no elements.
 *
 * The factories throw std::invalid_argument for a negative extent or a pitch that is too short, and
 * std::length_error if a size or an offset would reach 2^56 elements.
 */
class Layout
{
public:
    //! The most axes that a layout has.
    static constexpr int c_maxRank = 3;

    //! Creates the layout of an empty 1-D array.
    Layout() = default;
    //! Creates flat(count), so that a count serves wherever a 1-D layout does.
    Layout(Index count) : Layout(flat(count)) {}

    //! Returns `a b c ...`.
    static Layout flat(Index count)
    {
        Layout layout;
        layout.extents_[0] = layout.paddedExtents_[0] = count;
        // Most calls make one of these, and no ordinary count can fail.
        return count >= 0 && count <= INT32_MAX ? layout : layout.validated();
    }
    //! Returns `xyz xyz ...`.
    static Layout rows(Index items, Index components);
    //! Returns `xyz. xyz. ...`, with \p pitch elements from one row to the next.
    static Layout rows(Index items, Index components, Index pitch);
    //! Returns `xx... yy... zz...`, the transpose of rows().
    static Layout planes(Index items, Index components);
    //! Returns planes with \p pitch elements from one to the next.
    static Layout planes(Index items, Index components, Index pitch);
    //! Returns `xxxxyyyyzzzz xxxx...`. \p width is a power of two; the last pack is padded.
    static Layout packs(Index items, Index components, Index width);
    //! Returns a dense 3-D grid that is indexed (x, y, z) and stored in \p order.
    static Layout grid(Index nx, Index ny, Index nz, AxisOrder order = AxisOrder::XYZ);
    /*! \brief Returns a grid with \p pitch elements from each row of its fastest axis to the next.
     *
     * The last row is padded too. An in-place real FFT needs a pitch of `2 * (nz / 2 + 1)`.
     */
    static Layout grid(Index nx, Index ny, Index nz, Index pitch, AxisOrder order = AxisOrder::XYZ);
    //! Returns any one to three extents with any strides, negative and zero included.
    static Layout strided(std::initializer_list<Index> extents,
                          std::initializer_list<Index> strides);

    //! Returns the number of axes.
    MDPRIM_HOST_DEVICE int rank() const { return rank_; }
    //! Returns the number of elements along \p axis.
    MDPRIM_HOST_DEVICE Index extent(int axis) const { return extents_[axis]; }
    //! Returns the extent of \p axis with its padding.
    MDPRIM_HOST_DEVICE Index paddedExtent(int axis) const { return paddedExtents_[axis]; }
    //! Returns the step along \p axis; for axis 0 of packs, the step within a pack.
    MDPRIM_HOST_DEVICE Index stride(int axis) const { return strides_[axis]; }
    //! Returns the number of elements, without padding.
    MDPRIM_HOST_DEVICE Index size() const { return extents_[0] * extents_[1] * extents_[2]; }

    //! Returns whether the elements follow each other in the order of their indices, with no gaps.
    MDPRIM_HOST_DEVICE bool isDense() const
    {
        const auto steps = [this](int axis, Index stride)
        { return extents_[axis] == 1 || strides_[axis] == stride; };
        return size() == 0
               || (packShift_ == 0 && steps(2, 1) && steps(1, extents_[2])
                   && steps(0, extents_[1] * extents_[2]));
    }

    //! Returns the number of items in a pack, which is 1 if there are no packs.
    MDPRIM_HOST_DEVICE Index packWidth() const { return Index{ 1 } << packShift_; }
    //! Returns the base-2 logarithm of packWidth().
    MDPRIM_HOST_DEVICE int packShift() const { return packShift_; }
    //! Returns the step from one pack to the next, which is stride(0) if there are no packs.
    MDPRIM_HOST_DEVICE Index packStride() const { return packStride_; }
    //! Returns where item 0 stands in its pack. Only a slice starts within one.
    MDPRIM_HOST_DEVICE Index packPhase() const { return packPhase_; }

    //! Returns the distance from element (0, 0, 0) to element (i, j, k), or to where it would lie.
    MDPRIM_HOST_DEVICE Index offset(Index i, Index j = 0, Index k = 0) const
    {
        return detail::offsetInPacks(i, strides_[0], packStride_, packPhase_, packShift_)
               + j * strides_[1] + k * strides_[2];
    }

    /*! \brief Returns how many elements an allocation needs, with the padding.
     *
     * \throws std::invalid_argument if a stride is negative.
     */
    Index storageSize() const;

    //! Returns this layout with its items padded to a multiple of \p multiple.
    Layout paddedTo(Index multiple) const;
    //! Returns this layout with its padding counted as elements.
    Layout withPadding() const;
    //! Returns \p count indices of \p axis from \p first. Padding stays if they reach the end.
    Layout slice(int axis, Index first, Index count) const;
    //! Returns what is left when the last axis is fixed at one index.
    Layout withoutLastAxis() const;
    //! Returns this layout with \p axis running backwards. Not for the items of packs.
    Layout reversed(int axis) const;
    //! Returns this layout with two axes exchanged. Not for the items of packs.
    Layout transposed(int axis = 0, int otherAxis = 1) const;
    //! Returns a dense layout with the same extents.
    Layout dense() const;
    //! Returns the layout of the components, on a new last axis, if each element has \p components.
    Layout unfolded(Index components) const;

    //! Returns whether both have the same extents, padding and addresses.
    friend bool operator==(const Layout& a, const Layout& b);
    //! Returns whether they differ in an extent, in padding or in an address.
    friend bool operator!=(const Layout& a, const Layout& b) { return !(a == b); }

private:
    void setAxis(int axis, Index extent, Index stride);
    void requireAxis(int axis) const;
    void requireUnpacked(int axis) const;
    Layout validated() const;

    Index extents_[c_maxRank] = { 0, 1, 1 };
    Index paddedExtents_[c_maxRank] = { 0, 1, 1 };
    Index strides_[c_maxRank] = { 1, 0, 0 };
    Index packStride_ = 1;
    Index packPhase_ = 0;
    int packShift_ = 0;
    int rank_ = 1;
};

//! Prints the extents, the strides and any pack width.
std::ostream& operator<<(std::ostream& out, const Layout& layout);

} // namespace gmx::prim

#endif
