#include "gromacs/gpu_utils/layout.h"

#include <algorithm>
#include <cmath>
#include <ostream>
#include <utility>

#include "gromacs/gpu_utils/detail/message.h"

namespace gmx::prim
{
namespace
{

using detail::fail;

//! No address space is this large, and sums of a few byte offsets below it cannot overflow.
constexpr Index c_sizeLimit = Index{ 1 } << 56;

Index product(Index a, Index b)
{
    Index result = 0;
    if (__builtin_mul_overflow(a, b, &result) || result >= c_sizeLimit || result <= -c_sizeLimit)
    {
        fail<std::length_error>("a layout must span fewer than 2^56 elements, but it needs ", a,
                                " x ", b);
    }
    return result;
}

Index roundedUp(Index count, Index multiple)
{
    return product(count / multiple + (count % multiple > 0 ? 1 : 0), multiple);
}

void requirePitch(Index pitch, Index length)
{
    if (pitch < length)
    {
        fail("the pitch must be at least ", length, ", but it is ", pitch);
    }
}

} // namespace

void Layout::setAxis(int axis, Index extent, Index stride)
{
    extents_[axis] = paddedExtents_[axis] = extent;
    strides_[axis] = stride;
    if (axis == 0 && packShift_ == 0)
    {
        packStride_ = stride;
    }
}

void Layout::requireAxis(int axis) const
{
    if (axis < 0 || axis >= rank_)
    {
        fail<std::out_of_range>("expected an axis from 0 to ", rank_ - 1, ", but got ", axis);
    }
}

void Layout::requireUnpacked(int axis) const
{
    requireAxis(axis);
    if (axis == 0 && packShift_ != 0)
    {
        fail("the items of packs cannot be reversed or exchanged with another axis");
    }
}

Layout Layout::validated() const
{
    Index count = 1;
    Index span = std::abs(product(paddedExtents_[0] >> packShift_, packStride_));
    for (int axis = 0; axis < rank_; ++axis)
    {
        if (extents_[axis] < 0)
        {
            fail("an extent must not be negative, but axis ", axis, " has ", extents_[axis]);
        }
        const Index extent = std::max<Index>(paddedExtents_[axis], 1);
        count = product(count, extent);
        span += axis == 0 ? 0 : std::abs(product(extent, strides_[axis]));
    }
    product(span / 2, 1); // A dense layout's axes add up to twice its span at most.
    return *this;
}

Layout Layout::strided(std::initializer_list<Index> extents, std::initializer_list<Index> strides)
{
    if (extents.size() == 0 || extents.size() > c_maxRank || strides.size() != extents.size())
    {
        fail("expected 1 to 3 extents and as many strides, but got ", extents.size(), " and ",
             strides.size());
    }
    Layout layout;
    layout.rank_ = static_cast<int>(extents.size());
    for (int axis = 0; axis < layout.rank_; ++axis)
    {
        layout.setAxis(axis, extents.begin()[axis], strides.begin()[axis]);
    }
    return layout.validated();
}

Layout Layout::rows(Index items, Index components)
{
    return strided({ items, components }, { components, 1 });
}

Layout Layout::rows(Index items, Index components, Index pitch)
{
    requirePitch(pitch, components);
    Layout layout = strided({ items, components }, { pitch, 1 });
    layout.paddedExtents_[1] = pitch;
    return layout.validated();
}

Layout Layout::planes(Index items, Index components)
{
    return strided({ items, components }, { 1, items });
}

Layout Layout::planes(Index items, Index components, Index pitch)
{
    return rows(components, items, pitch)
            .transposed(); // NOLINT(readability-suspicious-call-argument)
}

Layout Layout::packs(Index items, Index components, Index width)
{
    if (width < 1 || (width & (width - 1)) != 0)
    {
        fail("a pack's width must be a power of two, but it is ", width);
    }
    Layout layout = rows(items, components);
    if (width > 1)
    {
        layout.packShift_ = __builtin_ctzll(static_cast<unsigned long long>(width));
        layout.packStride_ = product(width, components);
        layout.strides_[0] = 1;
        layout.strides_[1] = width;
        layout.paddedExtents_[0] = roundedUp(items, width);
    }
    return layout.validated();
}

Layout Layout::grid(Index nx, Index ny, Index nz, AxisOrder order)
{
    switch (order)
    {
        case AxisOrder::XYZ: return strided({ nx, ny, nz }, { product(ny, nz), nz, 1 });
        case AxisOrder::XZY: return strided({ nx, ny, nz }, { product(nz, ny), 1, ny });
        case AxisOrder::YXZ: return strided({ nx, ny, nz }, { nz, product(nx, nz), 1 });
        case AxisOrder::YZX: return strided({ nx, ny, nz }, { 1, product(nz, nx), nx });
        case AxisOrder::ZXY: return strided({ nx, ny, nz }, { ny, 1, product(nx, ny) });
        case AxisOrder::ZYX: return strided({ nx, ny, nz }, { 1, nx, product(ny, nx) });
    }
    fail("expected one of the six axis orders, but got ", static_cast<int>(order));
}

Layout Layout::grid(Index nx, Index ny, Index nz, Index pitch, AxisOrder order)
{
    const bool endsInX = order == AxisOrder::YZX || order == AxisOrder::ZYX;
    const bool endsInY = order == AxisOrder::XZY || order == AxisOrder::ZXY;
    const int fastest = endsInX ? 0 : (endsInY ? 1 : 2);
    Index extents[] = { nx, ny, nz };
    const Index length = std::exchange(extents[fastest], pitch);
    requirePitch(pitch, length);
    Layout layout = grid(extents[0], extents[1], extents[2], order);
    layout.extents_[fastest] = length;
    return layout.validated();
}

Index Layout::storageSize() const
{
    if (*std::min_element(strides_, strides_ + c_maxRank) < 0)
    {
        fail("storage needs strides that are not negative, but the layout is ", *this);
    }
    if (withPadding().size() == 0)
    {
        return 0;
    }
    return offset(paddedExtents_[0] - 1, paddedExtents_[1] - 1, paddedExtents_[2] - 1) + 1;
}

Layout Layout::paddedTo(Index multiple) const
{
    if (multiple < 1)
    {
        fail("items are padded to a positive multiple, but got ", multiple);
    }
    Layout layout = *this;
    const Index slots = paddedExtents_[0];
    layout.paddedExtents_[0] = roundedUp(roundedUp(slots, multiple), packWidth());
    for (int axis = 1; axis < rank_ && packShift_ == 0 && slots > 0; ++axis)
    {
        // An axis that steps over all the items has to step over their padding too.
        if (std::abs(strides_[axis]) >= slots * std::abs(strides_[0]))
        {
            layout.strides_[axis] =
                    product(roundedUp(strides_[axis], slots) / slots, layout.paddedExtents_[0]);
        }
    }
    return layout.validated();
}

Layout Layout::withPadding() const
{
    Layout layout = *this;
    std::copy_n(paddedExtents_, c_maxRank, layout.extents_);
    return layout;
}

Layout Layout::slice(int axis, Index first, Index count) const
{
    requireAxis(axis);
    const Index extent = extents_[axis];
    if (first < 0 || count < 0 || first > extent || count > extent - first)
    {
        fail<std::out_of_range>("a slice of ", count, " from ", first, " does not fit in axis ",
                                axis, " of extent ", extent);
    }
    Layout layout = *this;
    layout.extents_[axis] = count;
    layout.paddedExtents_[axis] = first + count == extent ? paddedExtents_[axis] - first : count;
    if (axis == 0)
    {
        layout.packPhase_ = (packPhase_ + first) & (packWidth() - 1);
    }
    return layout;
}

Layout Layout::withoutLastAxis() const
{
    if (rank_ == 1)
    {
        fail("only a layout with 2 or 3 axes has components, but this one is ", *this);
    }
    Layout layout = *this;
    layout.setAxis(--layout.rank_, 1, 0);
    return layout;
}

Layout Layout::reversed(int axis) const
{
    requireUnpacked(axis);
    Layout layout = *this;
    layout.setAxis(axis, extents_[axis], -strides_[axis]);
    return layout;
}

Layout Layout::transposed(int axis, int otherAxis) const
{
    requireUnpacked(axis);
    requireUnpacked(otherAxis);
    Layout layout = *this;
    layout.setAxis(axis, extents_[otherAxis], strides_[otherAxis]);
    layout.setAxis(otherAxis, extents_[axis], strides_[axis]);
    layout.paddedExtents_[axis] = paddedExtents_[otherAxis];
    layout.paddedExtents_[otherAxis] = paddedExtents_[axis];
    return layout;
}

Layout Layout::dense() const
{
    Layout layout = grid(extents_[0], extents_[1], extents_[2]);
    while (layout.rank_ > rank_)
    {
        layout = layout.withoutLastAxis();
    }
    return layout;
}

Layout Layout::unfolded(Index components) const
{
    if (rank_ == c_maxRank)
    {
        fail("components need an axis of their own, but all three are in use: ", *this);
    }
    Layout layout = *this;
    for (Index& stride : layout.strides_)
    {
        stride = product(stride, components);
    }
    layout.packStride_ = product(packStride_, components);
    layout.setAxis(layout.rank_++, components, 1);
    return layout.validated();
}

bool operator==(const Layout& a, const Layout& b)
{
    const auto same = [](const Index* x, const Index* y)
    { return std::equal(x, x + Layout::c_maxRank, y); };
    return a.rank_ == b.rank_ && same(a.extents_, b.extents_)
           && same(a.paddedExtents_, b.paddedExtents_) && same(a.strides_, b.strides_)
           && a.packShift_ == b.packShift_ && a.packStride_ == b.packStride_
           && a.packPhase_ == b.packPhase_;
}

std::ostream& operator<<(std::ostream& out, const Layout& layout)
{
    for (int axis = 0; axis < layout.rank(); ++axis)
    {
        out << (axis > 0 ? " x " : "") << layout.extent(axis);
    }
    for (int axis = 0; axis < layout.rank(); ++axis)
    {
        out << (axis > 0 ? ", " : " with strides ") << layout.stride(axis);
    }
    return layout.packWidth() > 1 ? out << " in packs of " << layout.packWidth() : out;
}

} // namespace gmx::prim
