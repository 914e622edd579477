#include <cstdint>
#include <type_traits>

#include "gromacs/sorting/cuda/tile_sums.cuh"
#include "gromacs/sorting/detail/plans.h"

namespace gmx::prim::detail
{
namespace
{

//! A block's loads are idle while it looks back, so a multiprocessor needs many counts in flight.
constexpr int c_heldBytes = 128;
constexpr int c_residentBlocks = 4;

//! Consecutive elements that a thread moves with one instruction.
template<typename T, int Width>
struct alignas(Width * sizeof(T)) Pack
{
    T elements[Width];
};

/*! \brief A thread's counts, which wait in registers as \p Held, for offsets as wide as \p Word.
 *
 * In each round, the lanes of a warp have consecutive packs.
 */
template<typename Held, typename Word>
class ThreadCounts
{
public:
    static constexpr int c_width = 16 / sizeof(Word);
    static constexpr int c_rounds = c_heldBytes / (c_width * sizeof(Held));
    static constexpr Index c_tileElements = c_rounds * c_width * c_blockThreads;

    //! Elements past the end are 0.
    __device__ explicit ThreadCounts(const IntegerList& counts) :
        bias_(sizeof(Held) < sizeof(Word) && counts.isSigned() ? c_topBitOf<Held> : 0)
    {
        visitType<IntegerTypes>(counts.type,
                                [&](auto zero)
                                {
                                    if constexpr (std::is_same_v<Held, HeldFor<decltype(zero)>>)
                                    {
                                        load<decltype(zero)>(counts);
                                    }
                                });
    }

    __device__ Word sum() const
    {
        Word sum = 0;
#pragma unroll
        for (int round = 0; round < c_rounds; ++round)
        {
#pragma unroll
            for (const Held held : counts_[round])
            {
                sum += held;
            }
        }
        return sum - Word{ bias_ } * (c_rounds * c_width);
    }

    //! The whole warp writes its offsets, from \p next. Returns whether a sum is out of range.
    __device__ bool writeOffsets(const ScanPlan& plan, Word next) const
    {
        const OverflowCheck<Word> check = plan.overflowCheck<Word>();
        Pack<Word, c_width>* const packs = packsIn<Word>(plan.offsets);
        Word overflows = 0;
#pragma unroll
        for (int round = 0; round < c_rounds; ++round)
        {
            const Word running = runningSumInWarp(sumOf(round));
            Word offset = next + running - sumOf(round);
            next += __shfl_sync(c_allLanes, running, c_warpLanes - 1);
            Pack<Word, c_width> pack;
#pragma unroll
            for (int k = 0; k < c_width; ++k)
            {
                pack.elements[k] = offset;
                overflows |= check(offset, count(round, k));
                offset += count(round, k);
            }
            if (packs != nullptr)
            {
                packs[round * c_warpLanes] = pack;
                continue;
            }
#pragma unroll
            for (int k = 0; k < c_width; ++k)
            {
                if (indexOf(round, k) < plan.offsets.size)
                {
                    plan.offsets.at<Word>(indexOf(round, k)) = pack.elements[k];
                }
            }
        }
        return (overflows & c_topBitOf<Word>) != 0;
    }

private:
    template<typename T>
    using HeldFor = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

    __device__ static Index indexOf(int round, int k)
    {
        const unsigned firstPack = threadIdx.x / c_warpLanes * c_rounds * c_warpLanes + laneIndex();
        return blockIdx.x * c_tileElements + firstPack * c_width
               + (round * c_warpLanes * c_width + k);
    }

    //! Returns this thread's first pack, or null unless all its packs are whole and aligned.
    template<typename T>
    __device__ static Pack<T, c_width>* packsIn(const IntegerList& list)
    {
        const bool hasPacks =
                list.stride == 1 && indexOf(c_rounds - 1, c_width - 1) < list.size
                && reinterpret_cast<std::uintptr_t>(list.data) % sizeof(Pack<T, c_width>) == 0;
        return hasPacks ? reinterpret_cast<Pack<T, c_width>*>(static_cast<T*>(list.data)
                                                              + indexOf(0, 0))
                        : nullptr;
    }

    template<typename T>
    __device__ void load(const IntegerList& list)
    {
        if (const Pack<T, c_width>* const packs = packsIn<T>(list))
        {
#pragma unroll
            for (int round = 0; round < c_rounds; ++round)
            {
                const Pack<T, c_width> pack = packs[round * c_warpLanes];
#pragma unroll
                for (int k = 0; k < c_width; ++k)
                {
                    counts_[round][k] = static_cast<Held>(pack.elements[k]) + bias_;
                }
            }
            return;
        }
#pragma unroll
        for (int element = 0; element < c_rounds * c_width; ++element)
        {
            const Index i = indexOf(element / c_width, element % c_width);
            counts_[element / c_width][element % c_width] =
                    (i < list.size ? static_cast<Held>(list.at<T>(i)) : 0) + bias_;
        }
    }

    __device__ Word count(int round, int k) const { return Word{ counts_[round][k] } - bias_; }

    __device__ Word sumOf(int round) const
    {
        Word sum = 0;
#pragma unroll
        for (int k = 0; k < c_width; ++k)
        {
            sum += count(round, k);
        }
        return sum;
    }

    //! Makes narrow counts unsigned, so that sum() leaves no widened copies in registers.
    Held bias_;
    Held counts_[c_rounds][c_width];
};

template<typename Held, typename Word>
__global__ void __launch_bounds__(c_blockThreads, c_residentBlocks)
        scanTiles(ScanPlan plan, TileSums<Word> tileSums)
{
    awaitEarlierWork();
    const ThreadCounts<Held, Word> counts(plan.counts);
    if (counts.writeOffsets(plan, tileSums.sumBeforeWarp(plainWarpSum(counts.sum()))))
    {
        plan.faults->raise(Fault::ScanTotal);
    }
    tileSums.clear();
}

template<typename Held, typename Word>
void launchScan(const GpuCall& call, const ScanPlan& plan)
{
    const Index tiles = (plan.offsets.size - 1) / ThreadCounts<Held, Word>::c_tileElements + 1;
    call.launch(scanTiles<Held, Word>, static_cast<unsigned>(tiles), plan,
                TileSums<Word>(call, tiles));
}

} // namespace

void scanOnGpu(const Stream& stream, const ScanPlan& plan)
{
    const GpuCall call(stream);
    if (plan.counts.isWide())
    {
        launchScan<std::uint64_t, std::uint64_t>(call, plan);
    }
    else if (plan.offsets.isWide())
    {
        launchScan<std::uint32_t, std::uint64_t>(call, plan);
    }
    else
    {
        launchScan<std::uint32_t, std::uint32_t>(call, plan);
    }
}

} // namespace gmx::prim::detail
