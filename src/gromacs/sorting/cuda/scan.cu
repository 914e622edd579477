#include <cstdint>

#include "gromacs/sorting/cuda/tile_sums.cuh"
#include "gromacs/sorting/detail/plans.h"

namespace gmx::prim::detail
{
namespace
{

//! Consecutive elements that a thread moves with one instruction.
template<typename T, int Width>
struct alignas(Width * sizeof(T)) Pack
{
    T elements[Width];
};

//! A thread's elements. In each of `Rounds`, the lanes of a warp hold consecutive packs.
template<typename Word, int Rounds>
struct ThreadTile
{
    static constexpr int c_width = 16 / sizeof(Word);
    static constexpr int c_roundElements = c_width * c_warpLanes;
    static constexpr Index c_blockElements = Rounds * c_width * c_blockThreads;

    Pack<Word, c_width> packs[Rounds];

    __device__ static Index firstIndex()
    {
        return blockIdx.x * c_blockElements + threadIdx.x / c_warpLanes * Rounds * c_roundElements
               + laneIndex() * c_width;
    }

    //! Returns this thread's first pack, or null unless all its packs are whole and aligned.
    template<typename T>
    __device__ static Pack<T, c_width>* packsIn(const IntegerList& list)
    {
        const bool hasPacks =
                list.stride == 1
                && firstIndex() + (Rounds - 1) * c_roundElements + c_width <= list.size
                && reinterpret_cast<std::uintptr_t>(list.data) % sizeof(Pack<T, c_width>) == 0;
        return hasPacks ? reinterpret_cast<Pack<T, c_width>*>(static_cast<T*>(list.data)
                                                              + firstIndex())
                        : nullptr;
    }

    //! Elements past the end are 0.
    template<typename T>
    __device__ void load(const IntegerList& list)
    {
        if (const Pack<T, c_width>* const source = packsIn<T>(list))
        {
#pragma unroll
            for (int round = 0; round < Rounds; ++round)
            {
                const Pack<T, c_width> pack = source[round * c_warpLanes];
#pragma unroll
                for (int k = 0; k < c_width; ++k)
                {
                    packs[round].elements[k] = static_cast<Word>(pack.elements[k]);
                }
            }
            return;
        }
        forEachElement([&](Index i, Word& word)
                       { word = i < list.size ? static_cast<Word>(list.at<T>(i)) : 0; });
    }

    __device__ void store(const IntegerList& list)
    {
        if (Pack<Word, c_width>* const destination = packsIn<Word>(list))
        {
#pragma unroll
            for (int round = 0; round < Rounds; ++round)
            {
                destination[round * c_warpLanes] = packs[round];
            }
            return;
        }
        forEachElement(
                [&](Index i, Word word)
                {
                    if (i < list.size)
                    {
                        list.at<Word>(i) = word;
                    }
                });
    }

    template<typename Work>
    __device__ void forEachElement(const Work& work)
    {
#pragma unroll
        for (int round = 0; round < Rounds; ++round)
        {
#pragma unroll
            for (int k = 0; k < c_width; ++k)
            {
                work(firstIndex() + (round * c_roundElements + k), packs[round].elements[k]);
            }
        }
    }
};

template<typename Word, int Rounds>
__global__ void __launch_bounds__(c_blockThreads) scanTiles(ScanPlan plan, TileSums<Word> tileSums)
{
    awaitEarlierWork();
    ThreadTile<Word, Rounds> tile;
    visitType<IntegerTypes>(plan.counts.type,
                            [&](auto zero)
                            {
                                if constexpr (sizeof(zero) <= sizeof(Word))
                                {
                                    tile.template load<decltype(zero)>(plan.counts);
                                }
                            });

    Word beforePack[Rounds];
    Word warpSum = 0;
#pragma unroll
    for (int round = 0; round < Rounds; ++round)
    {
        Word packSum = 0;
#pragma unroll
        for (const Word count : tile.packs[round].elements)
        {
            packSum += count;
        }
        const Word running = runningSumInWarp(packSum);
        beforePack[round] = warpSum + running - packSum;
        warpSum += __shfl_sync(c_allLanes, running, c_warpLanes - 1);
    }

    const Word beforeWarp = tileSums.sumBeforeWarp(warpSum);
    const OverflowCheck<Word> check = plan.overflowCheck<Word>();
    Word overflows = 0;
#pragma unroll
    for (int round = 0; round < Rounds; ++round)
    {
        Word offset = beforeWarp + beforePack[round];
#pragma unroll
        for (Word& element : tile.packs[round].elements)
        {
            const Word count = element;
            overflows |= check(offset, count);
            element = offset;
            offset += count;
        }
    }
    tile.store(plan.offsets);
    if ((overflows & c_topBitOf<Word>) != 0)
    {
        plan.faults->raise(Fault::ScanTotal);
    }
    tileSums.clear();
}

template<typename Word, int Rounds>
void launchScan(const GpuCall& call, const ScanPlan& plan)
{
    const Index tiles = (plan.offsets.size - 1) / ThreadTile<Word, Rounds>::c_blockElements + 1;
    call.launch(scanTiles<Word, Rounds>, static_cast<unsigned>(tiles), plan,
                TileSums<Word>(call, tiles));
}

} // namespace

void scanOnGpu(const Stream& stream, const ScanPlan& plan)
{
    const GpuCall call(stream);
    plan.offsets.isWide() ? launchScan<std::uint64_t, 8>(call, plan)
                          : launchScan<std::uint32_t, 4>(call, plan);
}

} // namespace gmx::prim::detail
