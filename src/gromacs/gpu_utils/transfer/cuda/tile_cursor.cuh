/*! \internal \file
 * \brief Where a thread is in a tile of a task, on each side.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_CUDA_TILE_CURSOR_CUH
#define MDPRIM_GPU_UTILS_TRANSFER_CUDA_TILE_CURSOR_CUH

#include <cstdint>
#include <type_traits>

#include "gromacs/gpu_utils/transfer/cuda/copy_kernel.h"

namespace gmx::prim::detail
{

template<Lookup Kind>
using Entry = std::conditional_t<Kind == Lookup::General, Index, int>;

//! Calls `work(kind)` with the walk's Lookup as a constant.
template<typename Work>
__device__ __forceinline__ auto withLookup(const TileWalk& walk, const Work& work)
{
    if (walk.lookup == Lookup::None)
    {
        return work(std::integral_constant<Lookup, Lookup::None>());
    }
    return walk.lookup == Lookup::Linear ? work(std::integral_constant<Lookup, Lookup::Linear>())
                                         : work(std::integral_constant<Lookup, Lookup::General>());
}

//! One thread's way through a tile on one side.
struct Cursor
{
    //! Without the item's offset if the walk looks items up.
    char* address;
    Index item = 0;
    int slot = 0;
    int component = 0;
    //! The indices left along the step axis; negative for a thread outside the tile.
    int left;

    __device__ Cursor(const TileWalk& walk, const StridedBuffer& side) :
        address(side.data), left(static_cast<int>(threadIdx.x) < walk.threads ? 0 : c_outside)
    {}

    //! Moves to this thread's place along \p axis, where the tile has \p limit indices from \p
    //! first.
    __device__ void enter(const TileJob& job, const TileWalk& walk, const StridedBuffer& side,
                          int axis, Index first, int limit)
    {
        const int index = walk.start(axis, static_cast<int>(threadIdx.x));
        const Index position = first + index;
        left += index >= limit ? c_outside : axis == walk.stepAxis ? limit - index : 0;
        component += axis == job.task.componentAxis ? static_cast<int>(position) : 0;
        slot += index * job.tiling.slotStrides[axis];
        item = axis == 0 ? position : item;
        address += axis != 0           ? position * side.strides[axis]
                   : walk.looksUpItems ? 0
                                       : side.itemOffset(position);
    }

    __device__ void advance(const TileWalk& walk, int steps)
    {
        address += steps * walk.stepBytes;
        item += steps * walk.itemStep;
        slot += steps * walk.slotStep;
        component += steps * walk.componentStep;
        left -= steps * walk.step;
    }

    //! Gets the map's entries for the next steps. They are -1 for holes and past the end, and
    //! less for a bad index.
    template<Lookup Kind, int Count>
    __device__ void loadEntries(const CopyTask& task, const TileWalk& walk,
                                Entry<Kind> (&entries)[Count]) const
    {
        const std::int32_t* narrow =
                Kind == Lookup::Linear ? task.map.onDevice + task.map.first + item : nullptr;
#pragma unroll
        for (int i = 0; i < Count; ++i)
        {
            entries[i] = i * walk.step >= left    ? -1
                         : Kind == Lookup::Linear ? MapIndices::load(narrow + i * walk.itemStep)
                                                  : 0;
            if (Kind == Lookup::General && entries[i] == 0 && task.isMapped())
            {
                entries[i] = static_cast<Entry<Kind>>(task.map[item + i * walk.itemStep]);
            }
            if (Kind != Lookup::None && task.map.isUnchecked && task.isMapped()
                && entries[i] >= task.map.bound)
            {
                entries[i] = MapIndices::c_outside;
            }
        }
    }

    //! Returns the address \p ahead steps on, where the map has \p mapEntry.
    template<Lookup Kind>
    __device__ char* lookUp(const StridedBuffer& side, const TileWalk& walk, int ahead,
                            bool followsMap, Entry<Kind> mapEntry) const
    {
        char* const stepped = address + ahead * walk.stepBytes;
        if (Kind == Lookup::General && walk.looksUpItems)
        {
            return stepped + side.itemOffset(followsMap ? mapEntry : item + ahead * walk.itemStep);
        }
        return Kind == Lookup::Linear ? stepped + Index{ mapEntry } * walk.entryBytes : stepped;
    }

private:
    static constexpr int c_outside = -(1 << 20);
};

struct TileCursors
{
    Cursor read;
    Cursor write;
};

//! Places this thread in tile \p number. Every thread does so for each tile, so it is kept short.
__device__ inline TileCursors enterTile(const TileJob& job, std::uint32_t number)
{
    const CopyTask& task = job.task;
    const Tiling& tiling = job.tiling;
    TileCursors cursors = { { tiling.read, task.from }, { tiling.write, task.to } };
    const std::uint32_t repeat = tiling.perRepeat.divide(number);
    number -= repeat * tiling.perRepeat.divisor;
#pragma unroll
    for (int axis = 0; axis < c_scalarAxes; ++axis)
    {
        if (axis >= tiling.axes)
        {
            break;
        }
        const std::uint32_t rest = tiling.counts[axis].divide(number);
        Index first = std::uint64_t{ number - rest * tiling.counts[axis].divisor }
                      * static_cast<std::uint32_t>(tiling.extents[axis]);
        number = rest;
        Index end = task.extents[axis];
        if (axis == tiling.rangesAxis)
        {
            const Index start = tiling.ranges.first + repeat * tiling.ranges.pitch;
            first += start;
            end = max(min(end, start + tiling.ranges.count), first);
        }
        const auto limit = static_cast<int>(min(end - first, Index{ tiling.extents[axis] }));
        cursors.read.enter(job, tiling.read, task.from, axis, first, limit);
        cursors.write.enter(job, tiling.write, task.to, axis, first, limit);
    }
    return cursors;
}

} // namespace gmx::prim::detail

#endif
