/*! \internal \file
 * \brief A block moves one tile through shared memory, so that both sides are coalesced.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_CUDA_TILE_COPY_CUH
#define MDPRIM_GPU_UTILS_TRANSFER_CUDA_TILE_COPY_CUH

#include <cuda_pipeline_primitives.h>

#include "gromacs/gpu_utils/transfer/cuda/tile_cursor.cuh"
#include "gromacs/gpu_utils/transfer/plan/element_operation.h"

namespace gmx::prim::detail
{

//! A thread has this many loads in flight before it needs one of them.
constexpr int c_batch = 4;

//! Starts to copy one scalar to shared memory. The bulk sizes need no register while they fly.
template<typename From>
__device__ void fetch(char* slot, const char* address, const StridedBuffer& side)
{
    if constexpr (std::is_same_v<From, AnyScalar>)
    {
        visitType<ConvertibleTypes>(side.type,
                                    [&](auto type) { fetch<decltype(type)>(slot, address, side); });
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
__device__ void readScalars(const TileJob& job, Cursor cursor, char* shared)
{
    // A batch waits for its entries before it can start a load, so the cheap ones come in pairs.
    constexpr int c_count = std::is_same_v<From, AnyScalar> ? 1
                            : Kind == Lookup::Linear        ? 2 * c_batch
                                                            : c_batch;
    const CopyTask& task = job.task;
    const TileWalk& walk = job.tiling.read;
#pragma unroll 1
    for (; cursor.left > 0; cursor.advance(walk, c_count))
    {
        Entry<Kind> entries[c_count];
        cursor.loadEntries<Kind>(task, walk, entries);
#pragma unroll
        for (int i = 0; i < c_count; ++i)
        {
            if (entries[i] >= 0)
            {
                fetch<From>(shared + cursor.slot + i * walk.slotStep,
                            cursor.lookUp<Kind>(task.from, walk, i, task.mapRole == MapRole::Gather,
                                                entries[i]),
                            task.from);
            }
        }
    }
}

//! Starts this thread's loads of the tile. `__pipeline_wait_prior(0)` waits for them.
template<typename Operation>
__device__ void readTile(const TileJob& job, const Cursor& cursor, char* shared)
{
    if (Operation(job.conversion).readsSource())
    {
        withLookup(job.tiling.read,
                   [&](auto kind)
                   {
                       readScalars<typename Operation::From, decltype(kind)::value>(job, cursor,
                                                                                    shared);
                   });
        __pipeline_commit();
    }
}

//! Writes this thread's scalars, with each batch's loads ahead of its stores.
template<typename Operation, Lookup Kind>
__device__ unsigned writeScalars(const TileJob& job, Cursor cursor, const char* shared)
{
    using From = typename Operation::From;
    using To = typename Operation::To;
    constexpr int c_count = std::is_same_v<From, AnyScalar> ? 1 : c_batch;
    const CopyTask& task = job.task;
    const TileWalk& walk = job.tiling.write;
    const Operation operation(job.conversion);

    unsigned faults = 0;
    bool fits = true;
#pragma unroll 1
    for (; cursor.left > 0; cursor.advance(walk, c_count))
    {
        Entry<Kind> entries[c_count];
        cursor.loadEntries<Kind>(task, walk, entries);
        char* addresses[c_count];
        bool hasValue[c_count];
        From values[c_count] = {};
        To olds[c_count] = {};
#pragma unroll
        for (int i = 0; i < c_count; ++i)
        {
            hasValue[i] = entries[i] >= 0;
            addresses[i] = cursor.lookUp<Kind>(task.to, walk, i, task.mapRole == MapRole::Scatter,
                                               entries[i]);
            if (operation.readsDestination() && hasValue[i])
            {
                olds[i] = loadScalar<To>(addresses[i], task.to.type, task.to.lowOffset);
            }
            if (operation.readsSource() && hasValue[i])
            {
                values[i] =
                        loadScalar<From>(shared + cursor.slot + i * walk.slotStep, task.from.type);
            }
        }
#pragma unroll
        for (int i = 0; i < c_count; ++i)
        {
            const int component = cursor.component + i * walk.componentStep;
            if (hasValue[i])
            {
                storeScalar(addresses[i],
                            operation(values[i], olds[i],
                                      parameterOf<Operation>(task.parameters[component]), &fits),
                            task.to.type, task.to.lowOffset);
            }
            else if (Kind != Lookup::None && i * walk.step < cursor.left)
            {
                faults |= faultsOfSkipping(entries[i], task.holes);
                if (task.fillsHoles())
                {
                    storeScalar(addresses[i], AnyScalar{ task.fills[component] }.as<To>(),
                                task.to.type, task.to.lowOffset);
                }
            }
        }
    }
    return faults | (fits ? 0 : faultBit(Fault::ValueRange));
}

//! Writes this thread's part of the tile, and returns its faults.
template<typename Operation>
__device__ unsigned writeTile(const TileJob& job, const Cursor& cursor, const char* shared)
{
    return withLookup(
            job.tiling.write, [&](auto kind)
            { return writeScalars<Operation, decltype(kind)::value>(job, cursor, shared); });
}

} // namespace gmx::prim::detail

#endif
