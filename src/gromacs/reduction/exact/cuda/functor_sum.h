/*! \internal \file
 * \brief Sums a functor's terms exactly on a GPU.
 */
#ifndef MDPRIM_REDUCTION_EXACT_CUDA_FUNCTOR_SUM_H
#define MDPRIM_REDUCTION_EXACT_CUDA_FUNCTOR_SUM_H

#include "gromacs/gpu_utils/cuda/pick_kernel.h"
#include "gromacs/gpu_utils/cuda/staged_results.h"
#include "gromacs/reduction/detail/segment_teams.h"
#include "gromacs/reduction/exact/cuda/exact_kernel.h"
#include "gromacs/reduction/exact/sum_results.h"

namespace gmx::prim::detail
{

template<typename Terms, bool HasDenseViews, typename Functor>
struct FunctorProducer
{
    using Range = RangeOf<ComponentOf<Terms>>;
    using Returned = Terms;
    static constexpr int c_quantities = c_componentsOf<Terms>;

    SegmentTable segments;
    Functor functor;

    template<typename Sums>
    __device__ __forceinline__ void operator()(Sums& sums, Index segment, Team team) const
    {
        add(sums, { segment, 0, segments.longest, team, true });
    }

    template<typename Sums>
    __device__ __forceinline__ void add(Sums& sums, const SegmentShare& share) const
    {
        forEachBatch<c_callsAtOnce<Terms>>(
                share,
                [&](auto count, Index first, bool isActive) __attribute__((always_inline))
                {
                    if (isActive)
                    {
                        Terms returned[decltype(count)::value];
#pragma unroll
                        for (int call = 0; call < decltype(count)::value; ++call)
                        {
                            returned[call] = readComponents<Terms>(callPicked<HasDenseViews>(
                                    functor, share.segment, first + call * share.team.size));
                        }
                        sums.step(
                                [&]() __attribute__((always_inline))
                                {
#pragma unroll
                                    for (const Terms& terms : returned)
                                    {
                                        sums.addEach(terms);
                                    }
                                });
                    }
                });
    }
};

//! A thread's long sums in local memory, which stays untouched until something spills.
template<typename Range, int Count>
struct LazySums
{
    struct Backing
    {
        LazySums* sums;

        __device__ void add(int quantity, double value) const { sums->add(quantity, value); }
    };

    bool isUsed = false;
    LongSum<Range> sums[Count];

    __device__ __noinline__ void add(int quantity, double value)
    {
#pragma unroll 1
        for (int i = 0; i < (isUsed ? 0 : Count * Range::c_words); ++i)
        {
            sums[i / Range::c_words].words[i % Range::c_words] = 0;
        }
        isUsed = true;
        sums[quantity].ref().add(termOf(value));
    }

    //! Gives each group of \p lanes the total of their sums. The whole warp calls it.
    __device__ __noinline__ void gather(unsigned lanes)
    {
        add(0, 0);
#pragma unroll 1
        for (int i = 0; i < (lanes > 1 ? Count * Range::c_words : 0); ++i)
        {
            std::int64_t& word = sums[i / Range::c_words].words[i % Range::c_words];
            for (unsigned step = __any_sync(c_allLanes, word != 0) ? lanes / 2 : 0; step > 0;
                 step /= 2)
            {
                word += __shfl_xor_sync(c_allLanes, word, static_cast<int>(step));
            }
        }
    }

    __device__ __noinline__ void write(const Results& results, Index segment)
    {
#pragma unroll 1
        for (int quantity = 0; quantity < Count; ++quantity)
        {
            SumWriter{ results }(segment, quantity, sums[quantity].ref(), sums[quantity].total());
        }
    }
};

//! Sums a segment in a group of lanes. The whole warp calls it.
template<typename Producer>
__device__ __forceinline__ void sumInLanes(const Producer& producer, const Results& results,
                                           const SegmentShare& share)
{
    using Terms = typename Producer::Returned;
    using Scalar = ComponentOf<Terms>;
    constexpr int c_quantities = c_componentsOf<Terms>;
    using Lazy = LazySums<RangeOf<Scalar>, c_quantities>;
    const unsigned lane = share.team.rank;
    const unsigned lanes = share.team.size;
    Lazy lazy;
    RunningSums<RangeOf<Scalar>, c_quantities, typename Lazy::Backing> sums({ &lazy });
    producer.add(sums, share);
#pragma unroll 1
    for (unsigned step = lanes / 2; step > 0; step /= 2)
    {
        sums.takeFromLane(step, lane < step);
    }

    // With nothing spilled, one addition or one conversion is the only rounding.
    Terms rounded;
    bool isInRegisters = !lazy.isUsed && results.type == c_typeOf<Scalar>;
#pragma unroll
    for (int quantity = 0; quantity < c_quantities; ++quantity)
    {
        const double sum =
                strict::add(sums.inRegisters(quantity).high, sums.inRegisters(quantity).low);
        isInRegisters = isInRegisters && strict::isFinite(sum);
        rounded[quantity] = strict::convert<Scalar>(sum);
    }
    if (!__all_sync(c_allLanes, isInRegisters))
    {
        sums.drain();
        lazy.gather(lanes);
        if (share.isWanted && lane == 0)
        {
            lazy.write(results, share.segment);
        }
    }
    else if (share.isWanted && lane == 0)
    {
#pragma unroll
        for (int quantity = 0; quantity < c_quantities; ++quantity)
        {
            results.at<Scalar>(share.segment, quantity) = rounded[quantity];
        }
    }
}

//! The scratch has room for the sums of this many blocks.
template<typename Producer>
constexpr unsigned c_mostSharers = GridScratch::c_words / DigitsFor<Producer>::c_words;

template<typename Producer>
__global__ void __launch_bounds__(c_blockThreads)
        segmentedSumKernel(const __grid_constant__ Producer producer,
                           const __grid_constant__ Results results, GridScratch* scratch)
{
    __shared__ DigitsFor<Producer> digits;
    awaitEarlierWork();
    const SegmentTable segments = producer.segments.measured();
    const SegmentTeams teams(segments, gridDim.x, c_mostSharers<Producer>);
    if (blockIdx.x >= teams.blocks)
    {
        return;
    }
    forEachSegmentInBlocks(segments, teams,
                           [&](const SegmentShare& share, unsigned firstBlock, unsigned blocks)
                           {
                               auto sums = digits.begin(share.team);
                               producer.add(sums, share);
                               mergeBlocks(digits, sums, SumWriter{ results }, share.segment,
                                           scratch, firstBlock, blocks);
                               __syncthreads();
                           });
    forEachSegmentInLanes(producer.segments, teams,
                          [&](const SegmentShare& share) { sumInLanes(producer, results, share); });
}

template<typename Terms, bool IsSegmented, typename Functor>
void sumFunctorOnGpu(const Stream& stream, const SegmentTable& segments, const Functor& functor,
                     const Results& results)
{
    constexpr Index c_stepsPerThread = 8;
    const GpuCall call(stream);
    const StagedResults staged(stream, results);
    pickKernel(functor,
               [&](auto isDense)
               {
                   using Producer = FunctorProducer<Terms, decltype(isDense)::value, Functor>;
                   const Producer producer = { segments, functor };
                   if constexpr (!IsSegmented)
                   {
                       launchExactSums(call, producer, SumWriter{ staged.table() },
                                       segments.longest, c_stepsPerThread);
                   }
                   else if (segments.count > 0)
                   {
                       const auto kernel = segmentedSumKernel<Producer>;
                       const unsigned blocks =
                               blocksForSegments(call, kernel, segments, c_mostSharers<Producer>);
                       const Index sharers = std::min(blocks, unsigned{ c_mostSharers<Producer> });
                       call.launch(kernel, blocks, producer, staged.table(),
                                   call.scratch(sharers * DigitsFor<Producer>::c_words));
                   }
               });
    staged.deliver();
}

} // namespace gmx::prim::detail

#endif
