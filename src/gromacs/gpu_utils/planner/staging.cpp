#include "gromacs/gpu_utils/planner/staging.h"

namespace gmx::prim::detail
{
namespace
{

bool indexesHost(const Move& move, Direction direction)
{
    return move.mapRole == (direction == Direction::Upload ? MapRole::Gather : MapRole::Scatter);
}

//! Returns the bytes of \p side if its scalars fill a range of memory, and otherwise 0.
Index gaplessBytes(const Move& move, const Side& side)
{
    const Index bytes = move.size() * sizeOf(side.type);
    return !side.isSplit() && static_cast<Index>(regionOf(move, side).hull().size()) == bytes
                   ? bytes
                   : 0;
}

bool convertsBeforeBuffer(const Move& move)
{
    return !move.arithmetic.adds && sizeOf(move.to.type) < sizeOf(move.from.type);
}

Side bufferSide(const Move& move, Direction direction, char* buffer)
{
    const Side& typed = convertsBeforeBuffer(move) ? move.to : move.from;
    Side order = hostSide(move, direction);
    order.packShift = 0; // Packs become planes.
    Side side;
    side.data = buffer;
    side.type = typed.type;
    side.scale = typed.scale;
    Index stride = sizeOf(side.type);
    for (const int axis : axesByStride(move.extents, order))
    {
        side.strides[axis] = stride;
        stride *= move.extents[axis];
    }
    return side;
}

} // namespace

ByteRange hostReach(const Move& move, Direction direction)
{
    Region region = regionOf(move, hostSide(move, direction));
    if (indexesHost(move, direction))
    {
        region.extents[0] = move.map.bound;
    }
    ByteRange range = region.hull();
    if (region.side.isSplit())
    {
        (region.side.lowOffset < 0 ? range.begin : range.end) += region.side.lowOffset;
    }
    return range;
}

bool isDenseOnHost(const Move& move, Direction direction)
{
    return !indexesHost(move, direction) && gaplessBytes(move, hostSide(move, direction)) > 0;
}

Index plainCopyBytes(const Move& move)
{
    const int axis = axesByStride(move.extents, move.to)[0];
    const Index bytes = sizeOf(move.to.type);
    const bool isPlain = move.isCopy() && !move.isConstant() && !move.hasIrregularItems()
                         && !move.from.isSplit() && !move.to.isSplit()
                         && move.extents[axis] == move.size() && move.from.strides[axis] == bytes
                         && move.to.strides[axis] == bytes;
    return isPlain ? move.size() * bytes : 0;
}

Index imageBytes(const Move& move, Direction direction)
{
    const bool isUpload = direction == Direction::Upload;
    const bool keepsSome = move.arithmetic.adds || (move.map.hasHoles && !move.fillsHoles);
    if (move.isConstant() || (move.isMapped() && !indexesHost(move, direction))
        || (isUpload && keepsSome))
    {
        return 0;
    }
    return gaplessBytes(move, isUpload ? move.to : move.from);
}

StagedMove stagedAsImage(const Move& move, Direction direction, char* buffer)
{
    const bool isUpload = direction == Direction::Upload;
    StagedMove halves = { move, {} };
    Side& side = isUpload ? halves.host.to : halves.host.from;
    const ByteRange image = regionOf(move, side).hull();
    side.data = buffer + (side.data - image.begin);
    halves.device.extents[0] = static_cast<Index>(image.size());
    halves.device.from.strides[0] = halves.device.to.strides[0] = 1;
    halves.device.from.data = isUpload ? buffer : image.begin;
    halves.device.to.data = isUpload ? image.begin : buffer;
    return halves;
}

Index stagedScalarBytes(const Move& move)
{
    return move.isConstant() ? 0
                             : sizeOf(convertsBeforeBuffer(move) ? move.to.type : move.from.type);
}

StagedMove staged(const Move& move, Direction direction, char* buffer)
{
    Move in = move;
    Move out = move;
    if (move.isConstant())
    {
        in.extents[0] = 0;
    }
    else
    {
        in.to = out.from = bufferSide(move, direction, buffer);
        (convertsBeforeBuffer(move) ? out : in).arithmetic = {};
        for (double& origin : (convertsBeforeBuffer(move) ? out : in).origins)
        {
            origin = 0;
        }
        // The buffer is indexed by the map's positions. A gather's holes stay unwritten in it.
        in.fillsHoles = false;
        in.mapRole = move.mapRole == MapRole::Gather ? MapRole::Gather : MapRole::None;
        if (move.mapRole == MapRole::Gather)
        {
            out.mapRole = move.map.hasHoles ? MapRole::Mask : MapRole::None;
        }
        else if (move.mapRole == MapRole::Scatter && move.map.hasHoles && in.isChecked())
        {
            in.mapRole = MapRole::Mask; // A value that goes nowhere need not fit.
        }
    }
    return direction == Direction::Upload ? StagedMove{ in, out } : StagedMove{ out, in };
}

} // namespace gmx::prim::detail
