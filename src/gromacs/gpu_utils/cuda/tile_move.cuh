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

template<Lookup Kind>
using Entry = std::conditional_t<Kind == Lookup::General, Index, int>;

/*! \brief Calls `work(kind)` with the walk's Lookup as a constant.
 *
 * Without \p HasLinear the general lookup stands in for the linear one, which saves registers.
 */
template<bool HasLinear, typename Work>
__device__ __forceinline__ auto withLookup(const Walk& walk, const Work& work)
{
    if (walk.lookup == Lookup::None)
    {
        return work(std::integral_constant<Lookup, Lookup::None>());
    }
    return HasLinear && walk.lookup == Lookup::Linear
                   ? work(std::integral_constant<Lookup, Lookup::Linear>())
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

    //! Gets the map's entries for the next steps. They are negative for holes, and past the end.
    template<Lookup Kind, int Count>
    __device__ void loadEntries(const Move& move, const Walk& walk,
                                Entry<Kind> (&entries)[Count]) const
    {
        const std::int32_t* narrow =
                Kind == Lookup::Linear ? move.map.onDevice + move.map.first + item : nullptr;
#pragma unroll
        for (int i = 0; i < Count; ++i)
        {
            entries[i] = i * walk.step >= left    ? -1
                         : Kind == Lookup::Linear ? __ldg(narrow + i * walk.itemStep)
                                                  : 0;
            if (Kind == Lookup::General && entries[i] == 0 && move.isMapped())
            {
                entries[i] = static_cast<Entry<Kind>>(move.map[item + i * walk.itemStep]);
            }
        }
    }

    //! Returns the address \p ahead steps on, where the map has \p mapEntry.
    template<Lookup Kind>
    __device__ char* lookUp(const Side& side, const Walk& walk, int ahead, bool followsMap,
                            Entry<Kind> mapEntry) const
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

template<typename From, Lookup Kind>
__device__ void readScalars(const Job& job, Cursor cursor, char* shared)
{
    // A batch waits for its entries before it can start a load, so the cheap ones come in pairs.
    constexpr int c_count = std::is_same_v<From, AnyScalar> ? 1
                            : Kind == Lookup::Linear        ? 2 * c_batch
                                                            : c_batch;
    const Move& move = job.move;
    const Walk& walk = job.tiling.read;
#pragma unroll 1
    for (; cursor.left > 0; cursor.advance(walk, c_count))
    {
        Entry<Kind> entries[c_count];
        cursor.loadEntries<Kind>(move, walk, entries);
#pragma unroll
        for (int i = 0; i < c_count; ++i)
        {
            if (entries[i] >= 0)
            {
                fetch<From>(shared + cursor.slot + i * walk.slotStep,
                            cursor.lookUp<Kind>(move.from, walk, i, move.mapRole == MapRole::Gather,
                                                entries[i]),
                            move.from);
            }
        }
    }
}

//! Starts this thread's loads of the tile. `__pipeline_wait_prior(0)` waits for them.
template<typename Operation, bool HasLinear>
__device__ void readTile(const Job& job, const Cursor& cursor, char* shared)
{
    if (Operation(job.move).readsSource())
    {
        withLookup<HasLinear>(job.tiling.read,
                              [&](auto kind)
                              {
                                  readScalars<typename Operation::From, decltype(kind)::value>(
                                          job, cursor, shared);
                              });
        __pipeline_commit();
    }
}

//! Writes this thread's scalars, with each batch's loads ahead of its stores.
template<typename Operation, Lookup Kind>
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
        Entry<Kind> entries[c_count];
        cursor.loadEntries<Kind>(move, walk, entries);
        char* addresses[c_count];
        bool hasValue[c_count];
        From values[c_count] = {};
        To olds[c_count] = {};
#pragma unroll
        for (int i = 0; i < c_count; ++i)
        {
            hasValue[i] = entries[i] >= 0;
            addresses[i] = cursor.lookUp<Kind>(move.to, walk, i, move.mapRole == MapRole::Scatter,
                                               entries[i]);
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
            else if (Kind != Lookup::None && move.fillsHoles && i * walk.step < cursor.left)
            {
                storeScalar(addresses[i], move.to, AnyScalar{ move.fills[component] }.as<To>());
            }
        }
    }
    return fits;
}

//! Writes this thread's part of the tile, and returns whether its values fitted.
template<typename Operation, bool HasLinear>
__device__ bool writeTile(const Job& job, const Cursor& cursor, const char* shared)
{
    return withLookup<HasLinear>(
            job.tiling.write, [&](auto kind)
            { return writeScalars<Operation, decltype(kind)::value>(job, cursor, shared); });
}

} // namespace gmx::prim::detail

#endif
