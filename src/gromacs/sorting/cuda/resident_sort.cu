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
constexpr int c_mostRounds = 3;
constexpr int c_digitBits = 8;
constexpr unsigned c_digits = 1U << c_digitBits;

//! A key on its way, with the 32 bits of its code that hold the present digit.
struct alignas(8) Item
{
    unsigned code, index;

    __device__ unsigned digitAt(int shift) const { return (code >> shift % 32) % c_digits; }
};

struct ResidentSort
{
    SortPlan plan;
    int bits, rounds;
    //! A single block needs neither this array nor the next.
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
    //! The block's items with each digit; later, the place of the first within the block.
    unsigned ofBlock[c_digits + 1];
};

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

//! One warp turns a count for each digit into where the digits start, and where the last ends.
__device__ void scanDigits(unsigned* counts)
{
    constexpr unsigned c_laneDigits = c_digits / c_warpLanes;
    unsigned* const own = counts + laneIndex() * c_laneDigits;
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
    if (laneIndex() == c_warpLanes - 1)
    {
        counts[c_digits] = running;
    }
}

//! Turns the warps' counts into the terms of a place.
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
        if (gridDim.x > 1)
        {
            blockCounts[blockIdx.x * c_digits + digit] = static_cast<std::uint16_t>(sum);
        }
        counts.ofGrid[digit] = gridDim.x == 1 ? sum : 0;
        counts.ofEarlierBlocks[digit] = 0;
        counts.ofBlock[digit] = sum;
    }
    if (gridDim.x > 1)
    {
        cooperative_groups::this_grid().sync();
        addBlockCounts(blockCounts, counts);
    }
    __syncthreads();
    if (threadIdx.x < 2 * c_warpLanes)
    {
        scanDigits(threadIdx.x < c_warpLanes ? counts.ofGrid : counts.ofBlock);
    }
    __syncthreads();
}

//! The last pass, by the digit at \p topShift, has left where each of its digits starts.
__device__ void writeStarts(const IntegerList& starts, const Item* sorted, int topShift,
                            const unsigned* digitStarts)
{
    const Team grid = gridTeam();
    const auto codeAt = [sorted](unsigned place) { return sorted[place].code; };
    for (unsigned code = grid.rank; code < starts.size; code += grid.size)
    {
        const unsigned digit = code >> topShift;
        const unsigned begin = digitStarts[digit];
        starts.set(code, digit << topShift == code
                                 ? begin
                                 : firstPlaceOf(code, begin, digitStarts[digit + 1], codeAt));
    }
}

//! The items of one thread.
class ThreadItems
{
public:
    __device__ explicit ThreadItems(const ResidentSort& sort) :
        rounds_(sort.rounds),
        first_(gridTeam().rank / c_warpLanes * rounds_ * c_warpLanes + laneIndex()),
        end_(min(static_cast<unsigned>(sort.plan.keys.size), first_ + rounds_ * c_warpLanes))
    {}

    //! Calls `work(round, place)` for each item.
    template<typename Work>
    __device__ void forEach(const Work& work) const
    {
#pragma unroll
        for (int round = 0; round < c_mostRounds; ++round)
        {
            if (const unsigned place = first_ + round * c_warpLanes; place < end_)
            {
                work(round, place);
            }
        }
    }

    //! Takes the items of the pass at \p shift. Returns whether a key is out of range.
    __device__ bool load(const SortPlan& plan, const Item* sorted, int shift)
    {
        forEach([&](int round, unsigned place)
                { items_[round] = shift == 0 ? Item{ 0, place } : sorted[place]; });
        bool isOutside = false;
        if (shift % 32 == 0)
        {
            std::uint64_t keys[c_mostRounds] = {};
            visitType<IntegerTypes>(
                    plan.keys.type,
                    [&](auto zero)
                    {
                        forEach(
                                [&](int round, unsigned /*place*/)
                                {
                                    keys[round] = static_cast<std::uint64_t>(
                                            +plan.keys.at<decltype(zero)>(items_[round].index));
                                });
                    });
            forEach(
                    [&](int round, unsigned /*place*/)
                    {
                        items_[round].code =
                                static_cast<unsigned>(plan.codeOf(keys[round], isOutside) >> shift);
                    });
        }
        return isOutside;
    }

    //! All threads of the grid sort their block's items into \p ofBlock, and leave their counts.
    __device__ void sortInBlock(int shift, std::uint16_t* blockCounts, SharedCounts& counts,
                                Item* ofBlock) const
    {
        std::uint16_t* const ofWarp = counts.ofWarp[threadIdx.x / c_warpLanes];
        static_assert(sizeof(counts.ofWarp[0]) == c_warpLanes * sizeof(uint4));
        reinterpret_cast<uint4*>(ofWarp)[laneIndex()] = {};
        __syncwarp();
        unsigned ranks[c_mostRounds];
#pragma unroll
        for (int round = 0; round < c_mostRounds; ++round)
        {
            if (round < rounds_)
            {
                ranks[round] = rankInWarp(items_[round].digitAt(shift),
                                          first_ + round * c_warpLanes < end_, ofWarp);
            }
        }
        countsToPlaces(blockCounts, counts);
        forEach(
                [&](int round, unsigned /*place*/)
                {
                    const unsigned digit = items_[round].digitAt(shift);
                    ofBlock[counts.ofBlock[digit] + ofWarp[digit] + ranks[round]] = items_[round];
                });
        __syncthreads();
    }

private:
    int rounds_;
    unsigned first_, end_;
    Item items_[c_mostRounds] = {};
};

__global__ void __launch_bounds__(c_threads, 1) sortResident(const ResidentSort sort)
{
    __shared__ SharedCounts s_counts;
    __shared__ Item s_items[c_mostRounds * c_threads];
    awaitEarlierWork();
    const SortPlan& plan = sort.plan;
    // A pass reads all items before it writes one, so one array serves every pass.
    const Item* const sorted = gridDim.x == 1 ? s_items : sort.items;
    ThreadItems own(sort);
    bool isOutside = false;
    int shift = 0;
    for (;; shift += c_digitBits)
    {
        isOutside |= own.load(plan, sorted, shift);
        own.sortInBlock(shift, sort.blockCounts, s_counts, s_items);

        const bool isLast = shift + c_digitBits >= sort.bits;
        const bool sharesItems = gridDim.x > 1 && (!isLast || (plan.starts.size > 0 && shift > 0));
        own.forEach(
                [&](int /*round*/, unsigned oldPlace)
                {
                    // Neighbours in the block mostly stay neighbours, so these stores coalesce.
                    const unsigned inBlock = oldPlace - blockIdx.x * sort.rounds * c_threads;
                    const Item item = s_items[inBlock];
                    const unsigned digit = item.digitAt(shift);
                    const unsigned place = s_counts.ofGrid[digit] + s_counts.ofEarlierBlocks[digit]
                                           + inBlock - s_counts.ofBlock[digit];
                    if (sharesItems)
                    {
                        sort.items[place] = item;
                    }
                    if (isLast)
                    {
                        plan.order.set(place, item.index);
                    }
                });
        if (sharesItems)
        {
            cooperative_groups::this_grid().sync();
        }
        if (isLast)
        {
            break;
        }
    }
    writeStarts(plan.starts, sorted, shift, s_counts.ofGrid);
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
    const Index rounds =
            blockRounds <= c_mostRounds ? blockRounds : (blockRounds - 1) / mostBlocks + 1;
    if (rounds > c_mostRounds)
    {
        sortWithCub(call, plan);
        return;
    }
    const Index blocks =
            std::max((blockRounds - 1) / rounds + 1,
                     std::min(mostBlocks, plan.starts.size / (c_startsPerThread * c_threads)));

    ResidentSort sort = { plan, plan.bits(), static_cast<int>(rounds), nullptr, nullptr };
    if (blocks == 1)
    {
        launch(call.stream(), sortResident, { dim3(1), dim3(c_threads), 0, true }, sort);
        return;
    }
    sort.items = static_cast<Item*>(call.temporary(plan.keys.size * sizeof(Item)
                                                   + blocks * c_digits * sizeof(std::uint16_t)));
    sort.blockCounts = reinterpret_cast<std::uint16_t*>(sort.items + plan.keys.size);
    cudaLaunchAttribute cooperative{};
    cooperative.id = cudaLaunchAttributeCooperative;
    cooperative.val.cooperative = 1;
    const cudaLaunchConfig_t configuration = { dim3(static_cast<unsigned>(blocks)),
                                               dim3(c_threads),
                                               0,
                                               call.stream().native(),
                                               &cooperative,
                                               1 };
    check(cudaLaunchKernelEx(&configuration, sortResident, sort), "launching a sort");
}

} // namespace gmx::prim::detail
