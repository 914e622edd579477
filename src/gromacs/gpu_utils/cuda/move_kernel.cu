#include "gromacs/gpu_utils/cuda/move_kernel.h"

#include <algorithm>

#include <cuda_pipeline_primitives.h>

#include "gromacs/gpu_utils/cuda/launch.h"
#include "gromacs/gpu_utils/planner/element_operation.h"

namespace gmx::prim::detail
{
namespace
{

//! Loads that depend on a map, or precede a store, are issued this many at a time.
constexpr int c_batch = 4;

//! A tile's first indices, and how many of each axis lie inside the move.
struct Tile
{
    Index first[c_moveAxes];
    int limits[c_moveAxes];
};

__device__ Tile tileAt(const Job& job, std::uint32_t number)
{
    const Tiling& tiling = job.tiling;
    const Comb& comb = tiling.comb;
    std::uint32_t places[c_moveAxes];
#pragma unroll
    for (int axis = c_moveAxes - 1; axis >= 0; --axis)
    {
        const std::uint32_t count = tiling.counts[axis];
        const std::uint32_t rest = count == 1 ? number : number < count ? 0 : number / count;
        places[axis] = number - rest * count;
        number = rest;
    }
    Tile tile;
    const Index tooth = comb.first + number * comb.pitch;
#pragma unroll
    for (int axis = 0; axis < c_moveAxes; ++axis)
    {
        const bool isCombed = axis == comb.axis;
        const Index end =
                isCombed ? min(job.move.extents[axis], tooth + comb.count) : job.move.extents[axis];
        tile.first[axis] = (isCombed ? tooth : 0) + Index{ places[axis] } * tiling.extents[axis];
        tile.limits[axis] = static_cast<int>(
                max(min(end - tile.first[axis], Index{ tiling.extents[axis] }), Index{ 0 }));
    }
    return tile;
}

//! One thread's way through a tile on one side.
struct Cursor
{
    //! Without the item's offset if the walk looks items up.
    char* address;
    Index item;
    int slot = 0;
    int component = 0;
    //! The indices left along the step axis.
    int left = 0;

    Index stepBytes;
    int step;
    int itemStep;
    int slotStep;
    int componentStep;

    __device__ Cursor(const Job& job, const Tile& tile, const Walk& walk, const Side& side) :
        address(side.data), stepBytes(walk.stepBytes), step(walk.box[walk.stepAxis]),
        itemStep(walk.stepAxis == 0 ? step : 0),
        slotStep(step * job.tiling.slotStrides[walk.stepAxis]),
        componentStep(walk.stepAxis == job.move.componentAxis ? step : 0)
    {
        bool isInside = threadIdx.x < walk.threads;
#pragma unroll
        for (int axis = 0; axis < c_moveAxes; ++axis)
        {
            if (axis > 0 && job.move.extents[axis] == 1 && axis != walk.stepAxis)
            {
                isInside = isInside && tile.limits[axis] > 0;
                continue;
            }
            const int index = walk.start(axis, static_cast<int>(threadIdx.x));
            const Index position = tile.first[axis] + index;
            isInside = isInside && index < tile.limits[axis];
            left = axis == walk.stepAxis ? tile.limits[axis] - index : left;
            component = axis == job.move.componentAxis ? static_cast<int>(position) : component;
            slot += index * job.tiling.slotStrides[axis];
            if (axis == 0)
            {
                item = position;
                address += walk.looksUpItems ? 0 : side.itemOffset(position);
            }
            else
            {
                address += position * side.strides[axis];
            }
        }
        left = isInside ? left : 0;
    }

    __device__ void advance(int steps)
    {
        address += steps * stepBytes;
        item += steps * itemStep;
        slot += steps * slotStep;
        component += steps * componentStep;
        left -= steps * step;
    }

    //! Returns the map's entry \p ahead steps on; the item if there is no map; -1 past the end.
    __device__ Index entry(const Move& move, int ahead) const
    {
        const Index position = item + ahead * itemStep;
        return ahead * step >= left ? -1 : move.isMapped() ? move.map[position] : position;
    }

    //! Returns the address \p ahead steps on, for a walk that looks items up.
    __device__ char* lookUp(const Side& side, int ahead, bool followsMap, Index mapEntry) const
    {
        return address + ahead * stepBytes
               + side.itemOffset(followsMap ? mapEntry : item + ahead * itemStep);
    }
};

//! Starts to copy one scalar to shared memory. The bulk sizes need no register while they fly.
template<typename Word>
__device__ void fetch(char* slot, const char* address, const Side& side)
{
    if constexpr (std::is_same_v<Word, DoubleSingle>)
    {
        __pipeline_memcpy_async(slot, address, 4);
        __pipeline_memcpy_async(slot + 4, address + side.lowOffset, 4);
    }
    else if constexpr (sizeof(Word) >= 4)
    {
        __pipeline_memcpy_async(slot, address, sizeof(Word));
    }
    else
    {
        *reinterpret_cast<Word*>(slot) = __ldg(reinterpret_cast<const Word*>(address));
    }
}

template<typename Word>
__device__ void readTile(const Job& job, Cursor cursor, char* shared)
{
    const Move& move = job.move;
    if (!job.tiling.read.looksUpItems)
    {
        for (; (c_batch - 1) * cursor.step < cursor.left; cursor.advance(c_batch))
        {
#pragma unroll
            for (int i = 0; i < c_batch; ++i)
            {
                fetch<Word>(shared + cursor.slot + i * cursor.slotStep,
                            cursor.address + i * cursor.stepBytes, move.from);
            }
        }
#pragma unroll 1
        for (; cursor.left > 0; cursor.advance(1))
        {
            fetch<Word>(shared + cursor.slot, cursor.address, move.from);
        }
        return;
    }
    for (; cursor.left > 0; cursor.advance(c_batch))
    {
        Index entries[c_batch];
#pragma unroll
        for (int i = 0; i < c_batch; ++i)
        {
            entries[i] = cursor.entry(move, i);
        }
#pragma unroll
        for (int i = 0; i < c_batch; ++i)
        {
            if (entries[i] >= 0)
            {
                fetch<Word>(
                        shared + cursor.slot + i * cursor.slotStep,
                        cursor.lookUp(move.from, i, move.mapRole == MapRole::Gather, entries[i]),
                        move.from);
            }
        }
    }
}

//! Writes \p Count scalars of the tile, with all of their loads ahead of the stores.
template<typename Operation, int Count, bool LooksUpItems>
__device__ void writeScalars(const Move& move, const Cursor& cursor, const char* shared, bool* fits)
{
    using From = typename Operation::From;
    using To = typename Operation::To;
    const Operation operation(move);
    Side slots;
    slots.type = move.from.type;

    char* addresses[Count];
    bool isHole[Count] = {};
    To olds[Count] = {};
#pragma unroll
    for (int i = 0; i < Count; ++i)
    {
        addresses[i] = cursor.address + i * cursor.stepBytes;
        if constexpr (LooksUpItems)
        {
            const Index entry = cursor.entry(move, i);
            isHole[i] = entry < 0;
            addresses[i] = cursor.lookUp(move.to, i, move.mapRole == MapRole::Scatter, entry);
        }
        if (operation.readsDestination() && !isHole[i])
        {
            olds[i] = loadScalar<To>(addresses[i], move.to);
        }
    }
#pragma unroll
    for (int i = 0; i < Count; ++i)
    {
        const int component = cursor.component + i * cursor.componentStep;
        if (!isHole[i])
        {
            const From value =
                    operation.readsSource()
                            ? loadScalar<From>(shared + cursor.slot + i * cursor.slotStep, slots)
                            : From{};
            storeScalar(addresses[i], move.to,
                        operation(value, olds[i], Operation::parameter(move, component), fits));
        }
        else if (move.fillsHoles && i * cursor.step < cursor.left)
        {
            storeScalar(addresses[i], move.to, AnyScalar{ move.fills[component] }.as<To>());
        }
    }
}

template<typename Operation>
__device__ void writeTile(const Job& job, Cursor cursor, const char* shared, bool* fits)
{
    constexpr bool c_isGeneral = std::is_same_v<Operation, GeneralOperation>;
    if (job.tiling.write.looksUpItems)
    {
        constexpr int c_count = c_isGeneral ? 1 : 2;
#pragma unroll 1
        for (; cursor.left > 0; cursor.advance(c_count))
        {
            writeScalars<Operation, c_count, true>(job.move, cursor, shared, fits);
        }
        return;
    }
    if constexpr (!c_isGeneral)
    {
#pragma unroll 1
        for (; (c_batch - 1) * cursor.step < cursor.left; cursor.advance(c_batch))
        {
            writeScalars<Operation, c_batch, false>(job.move, cursor, shared, fits);
        }
    }
#pragma unroll 1
    for (; cursor.left > 0; cursor.advance(1))
    {
        writeScalars<Operation, 1, false>(job.move, cursor, shared, fits);
    }
}

//! Runs one tile, and returns whether this thread's values fitted.
__device__ bool moveTile(const Job& job, std::uint32_t number, char* shared)
{
    const Move& move = job.move;
    const Tile tile = tileAt(job, number);
    if (!move.isConstant())
    {
        const Cursor cursor(job, tile, job.tiling.read, move.from);
        switch (move.from.type == ScalarType::DoubleSingle ? 0 : sizeOf(move.from.type))
        {
            case 4: readTile<std::uint32_t>(job, cursor, shared); break;
            case 8: readTile<std::uint64_t>(job, cursor, shared); break;
            case 2: readTile<std::uint16_t>(job, cursor, shared); break;
            case 1: readTile<std::uint8_t>(job, cursor, shared); break;
            default: readTile<DoubleSingle>(job, cursor, shared); break;
        }
        __pipeline_commit();
    }
    const Cursor cursor(job, tile, job.tiling.write, move.to);
    __pipeline_wait_prior(0);
    __syncthreads();
    bool fits = true;
    ElementOperations::visit(
            job.operation,
            [&](auto tag) { writeTile<typename decltype(tag)::Type>(job, cursor, shared, &fits); });
    return fits;
}

template<int Capacity>
struct JobList
{
    Job jobs[Capacity];
    Signal signal;
    unsigned count;
    unsigned blocksPerJob;
};

//! Jobs take turns from block to block, so that those that share cache lines run together.
template<int Capacity>
__global__ __launch_bounds__(c_tileThreads,
                             4) void moveKernel(const __grid_constant__ JobList<Capacity> list)
{
    extern __shared__ __align__(16) char shared[];
    const Job& job = list.jobs[Capacity == 1 ? 0 : blockIdx.x % list.count];
    const Signal& signal = list.signal;
    for (std::uint32_t tile = Capacity == 1 ? blockIdx.x : blockIdx.x / list.count;
         tile < job.tiling.tiles; tile += list.blocksPerJob)
    {
        if (!moveTile(job, tile, shared))
        {
            *const_cast<volatile int*>(&signal.mailbox->hasFault) = 1;
            __threadfence_system();
        }
        if (signal.ticket != 0 || tile + list.blocksPerJob < job.tiling.tiles)
        {
            __syncthreads();
        }
    }
    if (signal.ticket != 0 && threadIdx.x == 0)
    {
        if (signal.writesHost)
        {
            __threadfence_system();
        }
        if (gridDim.x == 1 || atomicInc(signal.finishedBlocks, gridDim.x - 1) == gridDim.x - 1)
        {
            if (signal.writesHost && gridDim.x > 1)
            {
                __threadfence_system();
            }
            *const_cast<volatile Ticket*>(&signal.mailbox->progress) = signal.ticket;
        }
    }
}

template<int Capacity>
void launchList(cudaStream_t stream, const Job* jobs, int count, unsigned maxBlocks,
                const Signal& signal)
{
    static_assert(sizeof(JobList<Capacity>) <= 4096, "Older drivers take 4 KiB of parameters");
    JobList<Capacity> list{};
    list.signal = signal;
    list.count = std::max(count, 1);
    list.blocksPerJob = 1;
    std::size_t sharedBytes = 0;
    for (int i = 0; i < count; ++i)
    {
        list.jobs[i] = jobs[i];
        list.blocksPerJob = std::max(list.blocksPerJob, std::min(jobs[i].tiling.tiles, maxBlocks));
        sharedBytes = std::max<std::size_t>(sharedBytes, jobs[i].tiling.sharedBytes);
    }
    launch(stream, moveKernel<Capacity>,
           { list.blocksPerJob * list.count, c_tileThreads, sharedBytes }, list);
}

} // namespace

void launchJobs(cudaStream_t stream, const Job* jobs, int count, unsigned maxBlocks,
                const Signal& signal)
{
    (count <= 1 ? launchList<1> : launchList<c_movesPerLaunch>)(stream, jobs, count, maxBlocks,
                                                                signal);
}

int oldestArchitecture()
{
    return std::min({ __CUDA_ARCH_LIST__ }) / 10;
}

} // namespace gmx::prim::detail
