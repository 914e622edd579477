/*! \internal \file
 * \brief A radix sort in one launch, for as many keys as the GPU's registers hold.
 *
 * At an engine's sizes a sort of several launches spends most of its time between them.
 */
#include <algorithm>
#include <cstdint>

#include <cooperative_groups.h>

#include "gromacs/sorting/cuda/sorts.cuh"
#include "gromacs/sorting/cuda/warp.cuh"

namespace gmx::prim::detail
{
namespace
{

constexpr unsigned c_threads = 1024;
constexpr unsigned c_warps = c_threads / c_warpLanes;
//! In each round, the lanes of a warp take consecutive items.
constexpr int c_mostRounds = 8;
constexpr int c_digitBits = 8;
constexpr unsigned c_digits = 1U << c_digitBits;

//! A key on its way, with the 32 bits of its code that hold the present digit.
struct alignas(8) Item
{
    unsigned code, index;
};

struct ResidentSort
{
    SortPlan plan;
    int bits, rounds;
    Item* items;
    //! For each block, how many of its items have each digit.
    std::uint16_t* blockCounts;
};

struct SharedCounts
{
    //! A warp's items with each digit; later, those of the block's earlier warps.
    alignas(16) std::uint16_t ofWarp[c_warps][c_digits];
    //! The grid's items with each digit; later, the place of the first.
    unsigned ofGrid[c_digits + 1];
    //! The items of earlier blocks with each digit.
    unsigned ofEarlierBlocks[c_digits];
};

__device__ void waitForGrid()
{
    if (gridDim.x == 1)
    {
        __syncthreads();
    }
    else
    {
        cooperative_groups::this_grid().sync();
    }
}

//! Returns how many earlier items of the warp have \p digit, and counts the present round's.
__device__ unsigned rankInWarp(unsigned digit, bool isItem, std::uint16_t* counts)
{
    unsigned peers = __ballot_sync(c_allLanes, isItem);
#pragma unroll
    for (int bit = 0; bit < c_digitBits; ++bit)
    {
        const bool isSet = (digit >> bit & 1) != 0;
        peers &= __ballot_sync(c_allLanes, isSet) ^ (isSet ? 0 : c_allLanes);
    }
    const unsigned earlierRounds = counts[digit];
    const unsigned earlierPeers = __popc(peers & earlierLanes());
    __syncwarp();
    if (isItem && earlierPeers == 0)
    {
        counts[digit] = static_cast<std::uint16_t>(earlierRounds + __popc(peers));
    }
    __syncwarp();
    return earlierRounds + earlierPeers;
}

//! Adds up all blocks' counts. A thread takes two digits of every few blocks.
__device__ void addBlockCounts(const std::uint16_t* blockCounts, SharedCounts& counts)
{
    constexpr unsigned c_pairs = c_digits / 2;
    const unsigned pair = threadIdx.x % c_pairs;
    uint2 all = {};
    uint2 earlier = {};
#pragma unroll 8
    for (unsigned block = threadIdx.x / c_pairs; block < gridDim.x; block += c_threads / c_pairs)
    {
        const ushort2 count = reinterpret_cast<const ushort2*>(blockCounts)[block * c_pairs + pair];
        all = { all.x + count.x, all.y + count.y };
        earlier = block < blockIdx.x ? all : earlier;
    }
    atomicAdd(&counts.ofGrid[2 * pair], all.x);
    atomicAdd(&counts.ofGrid[2 * pair + 1], all.y);
    atomicAdd(&counts.ofEarlierBlocks[2 * pair], earlier.x);
    atomicAdd(&counts.ofEarlierBlocks[2 * pair + 1], earlier.y);
}

//! Turns the warps' counts into the three terms of a place.
__device__ void countsToPlaces(std::uint16_t* blockCounts, SharedCounts& counts)
{
    __syncthreads();
    if (const unsigned digit = threadIdx.x; digit < c_digits)
    {
        unsigned sum = 0;
#pragma unroll
        for (auto& ofWarp : counts.ofWarp)
        {
            const unsigned count = ofWarp[digit];
            ofWarp[digit] = static_cast<std::uint16_t>(sum);
            sum += count;
        }
        blockCounts[blockIdx.x * c_digits + digit] = static_cast<std::uint16_t>(sum);
        counts.ofGrid[digit] = gridDim.x == 1 ? sum : 0;
        counts.ofEarlierBlocks[digit] = 0;
    }
    if (gridDim.x > 1)
    {
        waitForGrid();
        addBlockCounts(blockCounts, counts);
    }
    __syncthreads();
    if (threadIdx.x < c_warpLanes)
    {
        constexpr unsigned c_laneDigits = c_digits / c_warpLanes;
        unsigned* const own = counts.ofGrid + threadIdx.x * c_laneDigits;
        unsigned before[c_laneDigits];
        unsigned sum = 0;
#pragma unroll
        for (unsigned k = 0; k < c_laneDigits; ++k)
        {
            before[k] = sum;
            sum += own[k];
        }
        const unsigned running = runningSumInWarp(sum);
#pragma unroll
        for (unsigned k = 0; k < c_laneDigits; ++k)
        {
            own[k] = running - sum + before[k];
        }
        if (threadIdx.x == c_warpLanes - 1)
        {
            counts.ofGrid[c_digits] = running;
        }
    }
    __syncthreads();
}

//! The last pass, by the digit at \p topShift, has left where each of its digits starts.
__device__ void writeStarts(const ResidentSort& sort, int topShift, const SharedCounts& counts)
{
    const Team grid = gridTeam();
    for (unsigned code = grid.rank; code < sort.plan.starts.size; code += grid.size)
    {
        const unsigned digit = code >> topShift;
        const bool startsDigit = digit << topShift == code;
        sort.plan.starts.set(code, startsDigit ? counts.ofGrid[digit]
                                               : firstPlaceOf(code, counts.ofGrid[digit],
                                                              counts.ofGrid[digit + 1],
                                                              [&](unsigned place)
                                                              { return sort.items[place].code; }));
    }
}

__global__ void __launch_bounds__(c_threads, 1) sortResident(const ResidentSort sort)
{
    __shared__ SharedCounts s_counts;
    const SortPlan& plan = sort.plan;
    const unsigned warp = threadIdx.x / c_warpLanes;
    const unsigned first = (blockIdx.x * c_warps + warp) * sort.rounds * c_warpLanes + laneIndex();
    const unsigned end =
            min(static_cast<unsigned>(plan.keys.size), first + sort.rounds * c_warpLanes);
    Item items[c_mostRounds] = {};
    unsigned ranks[c_mostRounds];
    const auto forEachItem = [&](const auto& work)
    {
#pragma unroll
        for (int round = 0; round < c_mostRounds; ++round)
        {
            if (const unsigned place = first + round * c_warpLanes; place < end)
            {
                work(round, place);
            }
        }
    };

    bool isOutside = false;
    for (int shift = 0; shift < sort.bits; shift += c_digitBits)
    {
        forEachItem([&](int round, unsigned place)
                    { items[round] = shift == 0 ? Item{ 0, place } : sort.items[place]; });
        if (shift % 32 == 0)
        {
            std::uint64_t keys[c_mostRounds] = {};
            visitType<IntegerTypes>(plan.keys.type,
                                    [&](auto zero)
                                    {
                                        forEachItem(
                                                [&](int round, unsigned /*place*/)
                                                {
                                                    keys[round] = plan.keys.at<decltype(zero)>(
                                                            items[round].index);
                                                });
                                    });
            forEachItem(
                    [&](int round, unsigned /*place*/)
                    {
                        items[round].code =
                                static_cast<unsigned>(plan.codeOf(keys[round], isOutside) >> shift);
                    });
        }
        const auto digitOf = [&](int round)
        { return (items[round].code >> shift % 32) % c_digits; };

        static_assert(sizeof(s_counts.ofWarp[0]) == c_warpLanes * sizeof(uint4));
        reinterpret_cast<uint4*>(s_counts.ofWarp[warp])[laneIndex()] = {};
        __syncwarp();
#pragma unroll
        for (int round = 0; round < c_mostRounds; ++round)
        {
            if (round < sort.rounds)
            {
                ranks[round] = rankInWarp(digitOf(round), first + round * c_warpLanes < end,
                                          s_counts.ofWarp[warp]);
            }
        }
        countsToPlaces(sort.blockCounts, s_counts);

        // All items are in registers by now, so one array serves every pass.
        const bool isLast = shift + c_digitBits >= sort.bits;
        const bool needsItems = !isLast || (plan.starts.size > 0 && shift > 0);
        forEachItem(
                [&](int round, unsigned /*place*/)
                {
                    const unsigned digit = digitOf(round);
                    const unsigned place = s_counts.ofGrid[digit] + s_counts.ofEarlierBlocks[digit]
                                           + s_counts.ofWarp[warp][digit] + ranks[round];
                    if (needsItems)
                    {
                        sort.items[place] = items[round];
                    }
                    if (isLast)
                    {
                        plan.order.set(place, items[round].index);
                    }
                });
        if (needsItems)
        {
            waitForGrid();
        }
        if (isLast)
        {
            writeStarts(sort, shift, s_counts);
        }
    }
    if (__any_sync(c_allLanes, isOutside) != 0 && laneIndex() == 0)
    {
        plan.faults->raise(Fault::KeyRange);
    }
}

} // namespace

void sortOnGpu(const Stream& stream, const SortPlan& plan)
{
    constexpr Index c_startsPerThread = 8;

    const GpuCall call(stream);
    const Index mostBlocks = call.stream().multiprocessors();
    const Index blockRounds = (plan.keys.size - 1) / c_threads + 1;
    const Index rounds = blockRounds <= c_mostRounds
                                 ? blockRounds
                                 : std::max<Index>(2, (blockRounds - 1) / mostBlocks + 1);
    if (rounds > c_mostRounds)
    {
        sortWithCub(call, plan);
        return;
    }
    const Index blocks =
            std::max((blockRounds - 1) / rounds + 1,
                     std::min(mostBlocks, plan.starts.size / (c_startsPerThread * c_threads)));

    auto* const items = static_cast<Item*>(call.temporary(
            plan.keys.size * sizeof(Item) + blocks * c_digits * sizeof(std::uint16_t)));
    const ResidentSort sort = { plan, plan.bits(), static_cast<int>(rounds), items,
                                reinterpret_cast<std::uint16_t*>(items + plan.keys.size) };
    cudaLaunchAttribute cooperative{};
    cooperative.id = cudaLaunchAttributeCooperative;
    cooperative.val.cooperative = 1;
    const cudaLaunchConfig_t configuration = { dim3(static_cast<unsigned>(blocks)),
                                               dim3(c_threads),
                                               0,
                                               call.stream().native(),
                                               &cooperative,
                                               blocks > 1 ? 1U : 0U };
    check(cudaLaunchKernelEx(&configuration, sortResident, sort), "launching a sort");
}

} // namespace gmx::prim::detail
