#include "gromacs/gpu_utils/arrays/region.h"

#include <algorithm>
#include <iterator>

namespace gmx::prim::detail
{

void StridedBuffer::advance(int axis, Index index)
{
    if (data != nullptr)
    {
        data += axis == 0 ? itemOffset(index) : index * strides[axis];
    }
    if (axis == 0)
    {
        packPhase = (packPhase + index) & ((Index{ 1 } << packShift) - 1);
    }
}

AxisList axesByStride(const PerAxis& extents, const StridedBuffer& side)
{
    return axesByStride(extents, PerAxis{ side.isPacked() ? side.packStride : side.strides[0],
                                          side.strides[1], side.strides[2], side.strides[3] });
}

bool Region::isEmpty() const
{
    return side.data == nullptr || *std::min_element(extents, std::end(extents)) == 0;
}

ByteRange Region::hull() const
{
    if (isEmpty())
    {
        return {};
    }
    ByteRange range = { side.data, side.data + (side.isSplit() ? 4 : sizeOf(side.type)) };
    for (int axis = 0; axis < c_scalarAxes; ++axis)
    {
        const Index reach = axis == 0 ? side.itemOffset(extents[0] - 1)
                                      : side.strides[axis] * (extents[axis] - 1);
        (reach < 0 ? range.begin : range.end) += reach;
    }
    return range;
}

Region regionOf(const AnyArray& array)
{
    const Layout& layout = *array.layout;
    const Index scalarBytes = array.low != nullptr ? 4 : sizeOf(array.type);
    const Index elementBytes = scalarBytes * array.components * array.parts;

    Region region = { { 1, 1, 1, 1 }, {} };
    StridedBuffer& side = region.side;
    int rank = 0;
    for (; rank < layout.rank(); ++rank)
    {
        region.extents[rank] = layout.extent(rank);
        side.strides[rank] = layout.stride(rank) * elementBytes;
    }
    if (array.components > 1 && (array.parts == 1 || rank + 2 <= c_scalarAxes))
    {
        region.extents[rank] = array.components;
        side.strides[rank++] = scalarBytes * array.parts;
    }
    if (array.parts > 1)
    {
        region.extents[rank] =
                layout.rank() == Layout::c_maxRank ? elementBytes / scalarBytes : array.parts;
        side.strides[rank] = scalarBytes;
    }
    side.data = static_cast<char*>(array.data);
    side.type = array.type;
    side.scale = array.scale;
    if (layout.packWidth() > 1)
    {
        side.packShift = __builtin_ctzll(static_cast<unsigned long long>(layout.packWidth()));
        side.packStride = layout.packStride() * elementBytes;
        side.packPhase = layout.packPhase();
    }
    if (array.low != nullptr)
    {
        side.lowOffset = static_cast<char*>(array.low) - side.data;
    }
    return region;
}

} // namespace gmx::prim::detail
