/*! \internal \file
 * \brief How a GPU block walks a tile of a task: in the source's order, then in the destination's.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_PLAN_TILING_H
#define MDPRIM_GPU_UTILS_TRANSFER_PLAN_TILING_H

#include <cstdint>

#include "gromacs/gpu_utils/transfer/plan/copy_task.h"

namespace gmx::prim::detail
{

//! A multiple of 1, 2, 3, 4 and 6 warps, so that whole items of that many components fill a block.
constexpr int c_tileThreads = 384;

//! Evenly spaced ranges of one axis: `repeats` of `count` indices from `first`, `pitch` apart.
struct AxisRanges
{
    int axis = 0;
    int repeats = 1;
    Index first = 0;
    Index count = 0;
    Index pitch = 0;

    //! Returns the one range that covers all of \p task.
    static AxisRanges whole(const CopyTask& task) { return { 0, 1, 0, task.extents[0], 0 }; }
};

//! Divides numbers below 1024 by a constant up to 1024 with one multiplication.
struct SmallDivisor
{
    std::uint32_t reciprocal = 1U << 20;

    static SmallDivisor of(int divisor) { return { ((1U << 20) + divisor - 1) / divisor }; }
    MDPRIM_HOST_DEVICE int divide(int number) const
    {
        return static_cast<int>(static_cast<std::uint32_t>(number) * reciprocal >> 20);
    }
};

//! Divides numbers below 2^31 by a constant with one multiplication.
struct FastDivisor
{
    std::uint32_t divisor;
    std::uint32_t reciprocal;
    int shift;

    static FastDivisor of(std::uint32_t divisor)
    {
        const int shift = divisor == 1 ? 31 : 63 - __builtin_clz(divisor - 1);
        return { divisor,
                 static_cast<std::uint32_t>(((std::uint64_t{ 1 } << shift) + divisor - 1)
                                            / divisor),
                 shift };
    }
    MDPRIM_HOST_DEVICE std::uint32_t divide(std::uint32_t number) const
    {
        return static_cast<std::uint32_t>(std::uint64_t{ number } * reciprocal >> shift);
    }
};

//! What a walk has to work out for each item, beyond its steps.
enum class Lookup : std::uint8_t
{
    None,
    //! A 32-bit entry of the map, which moves the address by `entryBytes` for each unit.
    Linear,
    //! Any entry of the map, and the item's place in packs.
    General
};

//! Spreads a block's threads over a box in one side's memory order, and steps it through the tile.
struct TileWalk
{
    int box[c_scalarAxes];
    //! The threads from one index of an axis to the next, and from one round of it to the next.
    SmallDivisor perIndex[c_scalarAxes];
    SmallDivisor perRound[c_scalarAxes];
    int threads;
    //! The items of a pack are neighbours, so they take the lowest bits of a thread's number.
    int packBits;
    int stepAxis;
    //! What one step adds to the index along that axis, the item, the component and the slot.
    int step;
    int itemStep;
    int componentStep;
    int slotStep;
    //! The bytes of one step, without those for axis 0 if `looksUpItems`.
    Index stepBytes;
    int entryBytes;
    Lookup lookup;
    //! Whether the item's offset comes from the lookup.
    bool looksUpItems;

    //! Returns the index along \p axis at which \p thread starts.
    MDPRIM_HOST_DEVICE int start(int axis, int thread) const
    {
        const int bits = axis == 0 ? packBits : 0;
        const int rest = thread >> packBits;
        const int digit =
                perIndex[axis].divide(rest) - perRound[axis].divide(rest) * (box[axis] >> bits);
        return digit << bits | (thread & ((1 << bits) - 1));
    }
};

struct Tiling
{
    int extents[c_scalarAxes];
    //! Where a tile's scalars wait in shared memory, in bytes.
    int slotStrides[c_scalarAxes];
    int sharedBytes;
    //! Tiles along each axis; for the ranges' axis, in one repeat.
    FastDivisor counts[c_scalarAxes];
    FastDivisor perRepeat;
    std::uint32_t tiles;
    //! The later axes have extent 1.
    int axes;
    //! The ranges' axis, or -1 if it covers the whole task.
    int rangesAxis;
    AxisRanges ranges;
    TileWalk read;
    TileWalk write;
};

//! Cuts the part of \p task under \p ranges into tiles, into \p wantedTiles at least if it is
//! small.
Tiling tilingOf(const CopyTask& task, const AxisRanges& ranges, Index wantedTiles);

} // namespace gmx::prim::detail

#endif
