#include "gromacs/gpu_utils/planner/staging.h"

namespace gmx::prim::detail
{
namespace
{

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
