/*! \internal \file
 * \brief A block moves one tile through shared memory, so that both sides are coalesced.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_TILE_MOVE_CUH
#define MDPRIM_GPU_UTILS_CUDA_TILE_MOVE_CUH

#include <cuda_pipeline_primitives.h>

#include "gromacs/gpu_utils/cuda/move_kernel.h"
#include "gromacs/gpu_utils/planner/element_operation.h"

namespace gmx::prim::detail
{

//! A thread has this many loads in flight before it needs one of them.
constexpr int c_batch = 4;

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

    __device__ Cursor(const Walk& walk, const Side& side) :
        address(side.data), left(static_cast<int>(threadIdx.x) < walk.threads ? 0 : c_outside)
    {}

    //! Moves to this thread's place along \p axis, where the tile has \p limit indices from \p
    //! first.
    __device__ void enter(const Job& job, const Walk& walk, const Side& side, int axis, Index first,
                          int limit)
    {
        const int index = walk.start(axis, static_cast<int>(threadIdx.x));
        const Index position = first + index;
        left += index >= limit ? c_outside : axis == walk.stepAxis ? limit - index : 0;
        component += axis == job.move.componentAxis ? static_cast<int>(position) : 0;
        slot += index * job.tiling.slotStrides[axis];
        item = axis == 0 ? position : item;
        address += axis != 0           ? position * side.strides[axis]
                   : walk.looksUpItems ? 0
                                       : side.itemOffset(position);
    }

    __device__ void advance(const Walk& walk, int steps)
    {
        address += steps * walk.stepBytes;
        item += steps * walk.itemStep;
        slot += steps * walk.slotStep;
        component += steps * walk.componentStep;
        left -= steps * walk.step;
    }

    //! Returns the map's entry \p ahead steps on; the item if there is no map; -1 past the end.
    __device__ Index entry(const Move& move, const Walk& walk, int ahead) const
    {
        const Index position = item + ahead * walk.itemStep;
        return ahead * walk.step >= left ? -1 : move.isMapped() ? move.map[position] : position;
    }

    //! Returns the address \p ahead steps on, for a walk that looks items up.
    __device__ char* lookUp(const Side& side, const Walk& walk, int ahead, bool followsMap,
                            Index mapEntry) const
    {
        return address + ahead * walk.stepBytes
               + side.itemOffset(followsMap ? mapEntry : item + ahead * walk.itemStep);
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
__device__ inline TileCursors enterTile(const Job& job, std::uint32_t number)
{
    const Move& move = job.move;
    const Tiling& tiling = job.tiling;
    TileCursors cursors = { { tiling.read, move.from }, { tiling.write, move.to } };
    const std::uint32_t tooth = tiling.perTooth.divide(number);
    number -= tooth * tiling.perTooth.divisor;
#pragma unroll
    for (int axis = 0; axis < c_moveAxes; ++axis)
    {
        if (axis >= tiling.axes)
        {
            break;
        }
        const std::uint32_t rest = tiling.counts[axis].divide(number);
        Index first = std::uint64_t{ number - rest * tiling.counts[axis].divisor }
                      * static_cast<std::uint32_t>(tiling.extents[axis]);
        number = rest;
        Index end = move.extents[axis];
        if (axis == tiling.combedAxis)
        {
            const Index start = tiling.comb.first + tooth * tiling.comb.pitch;
            first += start;
            end = max(min(end, start + tiling.comb.count), first);
        }
        const auto limit = static_cast<int>(min(end - first, Index{ tiling.extents[axis] }));
        cursors.read.enter(job, tiling.read, move.from, axis, first, limit);
        cursors.write.enter(job, tiling.write, move.to, axis, first, limit);
    }
    return cursors;
}

//! Starts to copy one scalar to shared memory. The bulk sizes need no register while they fly.
template<typename From>
__device__ void fetch(char* slot, const char* address, const Side& side)
{
    if constexpr (std::is_same_v<From, AnyScalar>)
    {
        visitType(side.type, [&](auto type) { fetch<decltype(type)>(slot, address, side); });
    }
    else if constexpr (std::is_same_v<From, DoubleSingle>)
    {
        __pipeline_memcpy_async(slot, address, 4);
        __pipeline_memcpy_async(slot + 4, address + side.lowOffset, 4);
    }
    else if constexpr (sizeof(From) >= 4)
    {
        __pipeline_memcpy_async(slot, address, sizeof(From));
    }
    else
    {
        *reinterpret_cast<From*>(slot) = *reinterpret_cast<const From*>(address);
    }
}

//! Starts this thread's loads of the tile. `__pipeline_wait_prior(0)` waits for them.
template<typename Operation>
__device__ void readTile(const Job& job, Cursor cursor, char* shared)
{
    using From = typename Operation::From;
    constexpr int c_count = std::is_same_v<From, AnyScalar> ? 1 : c_batch;
    const Move& move = job.move;
    const Walk& walk = job.tiling.read;
    if (!Operation(move).readsSource())
    {
        return;
    }
    if (walk.looksUpItems)
    {
#pragma unroll 1
        for (; cursor.left > 0; cursor.advance(walk, c_count))
        {
            Index entries[c_count];
#pragma unroll
            for (int i = 0; i < c_count; ++i)
            {
                entries[i] = cursor.entry(move, walk, i);
            }
#pragma unroll
            for (int i = 0; i < c_count; ++i)
            {
                const char* const address = cursor.lookUp(
                        move.from, walk, i, move.mapRole == MapRole::Gather, entries[i]);
                if (entries[i] >= 0)
                {
                    fetch<From>(shared + cursor.slot + i * walk.slotStep, address, move.from);
                }
            }
        }
    }
    else
    {
#pragma unroll 1
        for (; cursor.left > 0; cursor.advance(walk, c_count))
        {
#pragma unroll
            for (int i = 0; i < c_count; ++i)
            {
                if (i * walk.step < cursor.left)
                {
                    fetch<From>(shared + cursor.slot + i * walk.slotStep,
                                cursor.address + i * walk.stepBytes, move.from);
                }
            }
        }
    }
    __pipeline_commit();
}

//! Writes this thread's scalars, with each batch's loads ahead of its stores.
template<typename Operation, bool LooksUpItems>
__device__ bool writeScalars(const Job& job, Cursor cursor, const char* shared)
{
    using From = typename Operation::From;
    using To = typename Operation::To;
    constexpr int c_count = std::is_same_v<From, AnyScalar> ? 1 : c_batch;
    const Move& move = job.move;
    const Walk& walk = job.tiling.write;
    const Operation operation(move);
    Side slots;
    slots.type = move.from.type;

    bool fits = true;
#pragma unroll 1
    for (; cursor.left > 0; cursor.advance(walk, c_count))
    {
        char* addresses[c_count];
        bool hasValue[c_count];
        From values[c_count] = {};
        To olds[c_count] = {};
#pragma unroll
        for (int i = 0; i < c_count; ++i)
        {
            const Index entry = LooksUpItems ? cursor.entry(move, walk, i) : 0;
            hasValue[i] = LooksUpItems ? entry >= 0 : i * walk.step < cursor.left;
            addresses[i] = LooksUpItems ? cursor.lookUp(move.to, walk, i,
                                                        move.mapRole == MapRole::Scatter, entry)
                                        : cursor.address + i * walk.stepBytes;
            if (operation.readsDestination() && hasValue[i])
            {
                olds[i] = loadScalar<To>(addresses[i], move.to);
            }
            if (operation.readsSource() && hasValue[i])
            {
                values[i] = loadScalar<From>(shared + cursor.slot + i * walk.slotStep, slots);
            }
        }
#pragma unroll
        for (int i = 0; i < c_count; ++i)
        {
            const int component = cursor.component + i * walk.componentStep;
            if (hasValue[i])
            {
                storeScalar(addresses[i], move.to,
                            operation(values[i], olds[i], Operation::parameter(move, component),
                                      &fits));
            }
            else if (LooksUpItems && move.fillsHoles && i * walk.step < cursor.left)
            {
                storeScalar(addresses[i], move.to, AnyScalar{ move.fills[component] }.as<To>());
            }
        }
    }
    return fits;
}

//! Writes this thread's part of the tile, and returns whether its values fitted.
template<typename Operation>
__device__ bool writeTile(const Job& job, const Cursor& cursor, const char* shared)
{
    return job.tiling.write.looksUpItems ? writeScalars<Operation, true>(job, cursor, shared)
                                         : writeScalars<Operation, false>(job, cursor, shared);
}

} // namespace gmx::prim::detail

#endif
