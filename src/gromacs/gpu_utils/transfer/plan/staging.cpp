#include "gromacs/gpu_utils/transfer/plan/staging.h"

namespace gmx::prim::detail
{
namespace
{

bool indexesHost(const CopyTask& task, Direction direction)
{
    return task.mapRole == (direction == Direction::Upload ? MapRole::Gather : MapRole::Scatter);
}

//! Returns the bytes of \p side if its scalars fill a range of memory, and otherwise 0.
Index gaplessBytes(const CopyTask& task, const StridedBuffer& side)
{
    const Index bytes = task.size() * sizeOf(side.type);
    return !side.isSplit() && static_cast<Index>(regionOf(task, side).hull().size()) == bytes
                   ? bytes
                   : 0;
}

bool convertsBeforeBuffer(const CopyTask& task)
{
    return !task.arithmetic.adds && sizeOf(task.to.type) < sizeOf(task.from.type);
}

StridedBuffer bufferSide(const CopyTask& task, Direction direction, char* buffer)
{
    const StridedBuffer& typed = convertsBeforeBuffer(task) ? task.to : task.from;
    return denseSide(task, hostSide(task, direction), typed, buffer);
}

} // namespace

ByteRange hostReach(const CopyTask& task, Direction direction)
{
    Region region = regionOf(task, hostSide(task, direction));
    if (indexesHost(task, direction))
    {
        region.extents[0] = task.map.bound;
    }
    ByteRange range = region.hull();
    if (region.side.isSplit())
    {
        (region.side.lowOffset < 0 ? range.begin : range.end) += region.side.lowOffset;
    }
    return range;
}

bool isDenseOnHost(const CopyTask& task, Direction direction)
{
    return !indexesHost(task, direction) && gaplessBytes(task, hostSide(task, direction)) > 0;
}

Index plainCopyBytes(const CopyTask& task)
{
    const int axis = axesByStride(task.extents, task.to)[0];
    const Index bytes = sizeOf(task.to.type);
    const bool isPlain = task.isCopy() && !task.isConstant() && !task.hasIrregularItems()
                         && !task.from.isSplit() && !task.to.isSplit()
                         && task.extents[axis] == task.size() && task.from.strides[axis] == bytes
                         && task.to.strides[axis] == bytes;
    return isPlain ? task.size() * bytes : 0;
}

Index imageBytes(const CopyTask& task, Direction direction)
{
    const bool isUpload = direction == Direction::Upload;
    const bool keepsSome = task.arithmetic.adds || (task.map.hasHoles && !task.fillsHoles());
    if (task.isConstant() || (task.isMapped() && !indexesHost(task, direction))
        || (isUpload && keepsSome))
    {
        return 0;
    }
    return gaplessBytes(task, isUpload ? task.to : task.from);
}

StagedTask stagedAsImage(const CopyTask& task, Direction direction, char* buffer)
{
    const bool isUpload = direction == Direction::Upload;
    StagedTask halves = { task, {} };
    StridedBuffer& side = isUpload ? halves.host.to : halves.host.from;
    const ByteRange image = regionOf(task, side).hull();
    side.data = buffer + (side.data - image.begin);
    halves.device.extents[0] = static_cast<Index>(image.size());
    halves.device.from.strides[0] = halves.device.to.strides[0] = 1;
    halves.device.from.data = isUpload ? buffer : image.begin;
    halves.device.to.data = isUpload ? image.begin : buffer;
    return halves;
}

Index stagedScalarBytes(const CopyTask& task)
{
    return task.isConstant() ? 0
                             : sizeOf(convertsBeforeBuffer(task) ? task.to.type : task.from.type);
}

StagedTask staged(const CopyTask& task, Direction direction, char* buffer)
{
    CopyTask in = task;
    CopyTask out = task;
    if (task.isConstant())
    {
        in.extents[0] = 0;
    }
    else
    {
        in.to = out.from = bufferSide(task, direction, buffer);
        (convertsBeforeBuffer(task) ? out : in).arithmetic = {};
        std::fill_n((convertsBeforeBuffer(task) ? out : in).parameters, c_valueSlots, 0);
        // The buffer is indexed by the map's positions. A gather's holes stay unwritten in it.
        in.holes = Holes::Kept;
        in.mapRole = task.mapRole == MapRole::Gather ? MapRole::Gather : MapRole::None;
        if (task.mapRole == MapRole::Gather)
        {
            out.mapRole = task.map.hasHoles ? MapRole::Mask : MapRole::None;
        }
        else if (task.mapRole == MapRole::Scatter && task.map.hasHoles && in.isChecked())
        {
            in.mapRole = MapRole::Mask; // A value that goes nowhere need not fit.
        }
    }
    return direction == Direction::Upload ? StagedTask{ in, out } : StagedTask{ out, in };
}

} // namespace gmx::prim::detail
