#include "gromacs/gpu_utils/transfer/plan/tiling.h"

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "gromacs/gpu_utils/detail/message.h"

namespace gmx::prim::detail
{
namespace
{

//! What a block reads before it writes. Four such blocks keep a multiprocessor's loads in flight.
constexpr Index c_tileBytes = 24 << 10;

constexpr Index c_mostTiles = Index{ 1 } << 28;

using TileExtents = int[c_scalarAxes];

int volume(const TileExtents& extents)
{
    return extents[0] * extents[1] * extents[2] * extents[3];
}

//! Whether a block can cover all the other axes while it steps along \p axis.
bool canStepAlong(const TileExtents& extents, int axis)
{
    return volume(extents) / extents[axis] <= c_tileThreads;
}

//! Whether runs along \p axis end within the memory's sectors, which makes writing them costly.
bool hasRaggedRuns(const Index (&extents)[c_scalarAxes], const StridedBuffer& side, int axis)
{
    constexpr Index c_sectorBytes = 32;
    auto bits = reinterpret_cast<std::intptr_t>(side.data);
    for (int other = 0; other < c_scalarAxes; ++other)
    {
        bits |= other != axis && extents[other] > 1 ? side.strides[other] : 0;
    }
    return bits % c_sectorBytes != 0;
}

/*! \brief Grows the tile in turns along each side's fastest axis, so that both get long runs.
 *
 * Once the source's runs have \p readRun scalars, the destination's come first.
 */
void growTile(TileExtents& tile, const Index (&extents)[c_scalarAxes], const AxisList (&orders)[2],
              Index budget, int readRun)
{
    for (int axis = 0; axis < c_scalarAxes; ++axis)
    {
        tile[axis] = extents[axis] <= 4 ? static_cast<int>(extents[axis]) : 1;
    }
    const auto grow = [&](const AxisList& order)
    {
        const auto* axis = std::find_if(order.begin(), order.end(),
                                        [&](int a) { return tile[a] < extents[a]; });
        if (axis == order.end())
        {
            return false;
        }
        const int before = tile[*axis];
        tile[*axis] = static_cast<int>(std::min<Index>(2 * before, extents[*axis]));
        const int longest = static_cast<int>(std::max_element(tile, std::end(tile)) - tile);
        if (volume(tile) <= budget && canStepAlong(tile, longest))
        {
            return true;
        }
        tile[*axis] = before;
        return false;
    };
    for (bool grew = true; grew;)
    {
        grew = grow(orders[1]);
        grew = (!(grew && tile[orders[0][0]] >= readRun) && grow(orders[0])) || grew;
    }
    // Doubling can leave up to half the budget unused.
    int& longest = *std::max_element(tile, std::end(tile));
    if (longest % 64 == 0 && longest + longest / 2 <= extents[&longest - tile]
        && volume(tile) / 2 * 3 <= budget)
    {
        longest += longest / 2;
    }
}

TileWalk walkOf(const Tiling& tiling, const CopyTask& task, const StridedBuffer& side,
                const AxisList& order, bool followsMap)
{
    const TileExtents& tile = tiling.extents;
    TileWalk walk{};
    // Step along the slowest axis that is long enough to leave few threads idle.
    walk.stepAxis = static_cast<int>(std::max_element(tile, std::end(tile)) - tile);
    for (const int axis : order)
    {
        walk.stepAxis = tile[axis] > 4 && canStepAlong(tile, axis) ? axis : walk.stepAxis;
    }
    std::copy_n(tile, c_scalarAxes, walk.box);
    int& step = walk.box[walk.stepAxis];
    const int room = c_tileThreads / (volume(tile) / step);
    step = std::min(step, room >= 64 ? room / 32 * 32 : room);

    walk.threads = volume(walk.box);
    walk.packBits = std::min(side.packShift, __builtin_ctz(static_cast<unsigned>(walk.box[0])));
    int below = 1;
    for (const int axis : order)
    {
        walk.perIndex[axis] = SmallDivisor::of(below);
        below *= walk.box[axis] >> (axis == 0 ? walk.packBits : 0);
        walk.perRound[axis] = SmallDivisor::of(below);
    }

    const bool stepsItems = walk.stepAxis == 0;
    walk.step = step;
    walk.itemStep = stepsItems ? step : 0;
    walk.componentStep = walk.stepAxis == task.componentAxis ? step : 0;
    walk.slotStep = step * tiling.slotStrides[walk.stepAxis];
    const bool readsMap = followsMap || (task.isMapped() && task.map.hasHoles);
    const bool isLinear = followsMap ? !side.isPacked() && std::abs(side.strides[0]) <= INT_MAX
                                     : !stepsItems || walk.packBits == side.packShift;
    walk.lookup = !isLinear || (readsMap && task.map.isWide) ? Lookup::General
                  : readsMap                                 ? Lookup::Linear
                                                             : Lookup::None;
    walk.entryBytes = isLinear && followsMap ? static_cast<int>(side.strides[0]) : 0;
    walk.looksUpItems = followsMap || walk.lookup == Lookup::General;
    walk.stepBytes = !stepsItems         ? step * side.strides[walk.stepAxis]
                     : walk.looksUpItems ? 0
                                         : side.itemOffset(step);
    return walk;
}

//! Lays the tile out with its short axes first, and pads strides that would meet in one bank.
void placeSlots(Tiling* tiling, int slotBytes)
{
    AxisList order = { 3, 2, 1, 0 };
    std::sort(order.begin(), order.end(),
              [&](int a, int b) { return tiling->extents[a] < tiling->extents[b]; });
    int slots = 1;
    for (const int axis : order)
    {
        slots += slots % 8 == 0 ? 1 : 0;
        tiling->slotStrides[axis] = slots * slotBytes;
        slots *= tiling->extents[axis];
    }
    tiling->sharedBytes = slots * slotBytes;
}

} // namespace

Tiling tilingOf(const CopyTask& task, const AxisRanges& ranges, Index wantedTiles)
{
    Index extents[c_scalarAxes];
    std::copy_n(task.extents, c_scalarAxes, extents);
    extents[ranges.axis] = ranges.count;
    const Index size = extents[0] * extents[1] * extents[2] * extents[3] * ranges.repeats;
    const int slotBytes = sizeOf(task.from.type);
    const Index budget = std::clamp<Index>(size / wantedTiles, 2 * c_tileThreads,
                                           c_tileBytes / std::max(slotBytes, 4));

    const AxisList writeOrder = axesByStride(extents, task.to);
    const AxisList orders[2] = { task.isConstant() ? writeOrder : axesByStride(extents, task.from),
                                 writeOrder };
    Tiling tiling{};
    growTile(tiling.extents, extents, orders, budget,
             hasRaggedRuns(extents, task.to, writeOrder[0]) ? 32 : c_tileThreads);
    placeSlots(&tiling, task.isConstant() ? 0 : slotBytes);
    tiling.read = walkOf(tiling, task, task.from, orders[0], task.mapRole == MapRole::Gather);
    tiling.write = walkOf(tiling, task, task.to, orders[1], task.mapRole == MapRole::Scatter);

    Index tiles = ranges.repeats;
    for (int axis = 0; axis < c_scalarAxes; ++axis)
    {
        const Index count = (extents[axis] + tiling.extents[axis] - 1) / tiling.extents[axis];
        tiling.counts[axis] =
                FastDivisor::of(static_cast<std::uint32_t>(std::min(count, c_mostTiles)));
        tiling.axes =
                axis == 0 || axis == ranges.axis || task.extents[axis] > 1 ? axis + 1 : tiling.axes;
        tiles *= count;
    }
    if (tiles >= c_mostTiles)
    {
        fail<std::length_error>("a transfer on a GPU is limited to 2^28 tiles, but ", size,
                                " scalars need ", tiles);
    }
    tiling.tiles = static_cast<std::uint32_t>(tiles);
    tiling.perRepeat = FastDivisor::of(tiling.tiles / ranges.repeats);
    tiling.rangesAxis =
            ranges.repeats == 1 && ranges.count == task.extents[ranges.axis] ? -1 : ranges.axis;
    tiling.ranges = ranges;
    return tiling;
}

} // namespace gmx::prim::detail
