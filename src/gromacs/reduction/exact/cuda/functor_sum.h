/*! \internal \file
 * \brief Sums a functor's terms exactly on a GPU.
 */
#ifndef MDPRIM_REDUCTION_EXACT_CUDA_FUNCTOR_SUM_H
#define MDPRIM_REDUCTION_EXACT_CUDA_FUNCTOR_SUM_H

#include "gromacs/gpu_utils/cuda/staged_results.h"
#include "gromacs/gpu_utils/cuda/walk_loops.h"
#include "gromacs/reduction/exact/cuda/exact_kernel.h"
#include "gromacs/reduction/exact/sum_results.h"
#include "gromacs/reduction/join/join_tree.h"
#include "gromacs/reduction/segments.h"

namespace gmx::prim::detail
{

template<typename Terms, typename Functor>
struct FunctorProducer
{
    using Range = RangeOf<ComponentOf<Terms>>;
    static constexpr int c_quantities = c_componentsOf<Terms>;
    static constexpr int c_unroll = sizeof(Terms) <= 16 ? 4 : (sizeof(Terms) <= 48 ? 2 : 1);

    SegmentTable segments;
    Functor functor;

    template<typename Sums>
    __device__ __forceinline__ void operator()(Sums& sums, Index segment, Team team,
                                               bool isWanted = true) const
    {
        const Index first = isWanted ? segments.first(segment) : 0;
        const Index length = isWanted ? segments.length(segment) : 0;
        const auto locate = [&](Index n) { return Offsets{ first + n, 0 }; };
        const auto load = [&](Offsets at) { return readComponents<Terms>(functor(segment, at.x)); };
        const auto add = [&](const Terms& terms, Offsets /*at*/) { sums.addEach(terms); };
        walkRange<c_unroll>(length, team, locate, load, add, sums);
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

//! Sums a short \p segment, if \p isWanted, in a group of \p lanes. The whole warp calls it.
template<typename Terms, typename Functor>
__device__ __forceinline__ void sumInLanes(const FunctorProducer<Terms, Functor>& producer,
                                           const Results& results, Index segment, bool isWanted,
                                           unsigned lanes)
{
    using Scalar = ComponentOf<Terms>;
    constexpr int c_quantities = c_componentsOf<Terms>;
    using Lazy = LazySums<RangeOf<Scalar>, c_quantities>;
    const unsigned lane = threadIdx.x & (lanes - 1);
    Lazy lazy;
    RunningSums<RangeOf<Scalar>, c_quantities, typename Lazy::Backing> sums({ &lazy });
    producer(sums, segment, { lane, lanes }, isWanted);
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
        if (isWanted && lane == 0)
        {
            lazy.write(results, segment);
        }
    }
    else if (isWanted && lane == 0)
    {
#pragma unroll
        for (int quantity = 0; quantity < c_quantities; ++quantity)
        {
            results.at<Scalar>(segment, quantity) = rounded[quantity];
        }
    }
}

/*! \brief Gives each row of the grid a batch of segments, with a group of \p lanes for each.
 *
 * A segment that is too long for its group is left to the whole block, as is each one if the group
 * is the block.
 */
template<typename Producer>
__global__ void __launch_bounds__(c_blockThreads)
        segmentedSumKernel(const __grid_constant__ Producer producer,
                           const __grid_constant__ Results results, unsigned lanes,
                           Index longestInLanes, GridScratch* scratch)
{
    __shared__ DigitsFor<Producer> digits;
    __shared__ unsigned areLeft[c_blockThreads / c_warpLanes];
    const int laneBits = __ffs(lanes) - 1;
    const unsigned batch = c_blockThreads >> laneBits;
    awaitEarlierWork();
    for (Index first = Index{ blockIdx.y } * batch; first < producer.segments.count;
         first += Index{ gridDim.y } * batch)
    {
        const Index own = first + (threadIdx.x >> laneBits);
        bool isLeft = own < producer.segments.count && (threadIdx.x & (lanes - 1)) == 0;
        if (batch > 1)
        {
            const bool isShort = own < producer.segments.count
                                 && producer.segments.length(own) <= longestInLanes;
            sumInLanes(producer, results, own, isShort, lanes);
            if (producer.segments.longest <= longestInLanes)
            {
                continue;
            }
            isLeft = isLeft && !isShort;
        }
        const unsigned ballot = __ballot_sync(c_allLanes, isLeft);
        if (threadIdx.x % c_warpLanes == 0)
        {
            areLeft[threadIdx.x / c_warpLanes] = ballot;
        }
        __syncthreads();
#pragma unroll 1
        for (unsigned warp = 0; warp < c_blockThreads / c_warpLanes; ++warp)
        {
            for (unsigned left = areLeft[warp]; left != 0; left &= left - 1)
            {
                sumSegment(digits, producer, SumWriter{ results },
                           first + ((warp * c_warpLanes + __ffs(left) - 1) >> laneBits), scratch);
            }
        }
        __syncthreads();
    }
}

//! Returns how many threads of a block should share a segment.
inline unsigned lanesPerSegment(const SegmentTable& segments)
{
    // A block's fixed cost is worth paying for long segments, and for too few to fill the GPU.
    const Index length = segments.meanLength;
    if (length > 4096 || segments.count < length)
    {
        return c_blockThreads;
    }
    const Index wanted =
            std::max(length / 16, std::min(length, (Index{ 1 } << 15) / segments.count));
    return static_cast<unsigned>(spanCovering(std::min<Index>(wanted, c_warpLanes), 1));
}

template<typename Terms, bool IsSegmented, typename Functor>
void sumFunctorOnGpu(const Stream& stream, const SegmentTable& segments, const Functor& functor,
                     const Results& results)
{
    using Producer = FunctorProducer<Terms, Functor>;
    constexpr Index c_stepsPerThread = 8;
    const GpuCall call(stream);
    const StagedResults staged(stream, results);
    const Producer producer = { segments, functor };
    if constexpr (!IsSegmented)
    {
        launchExactSums(call, producer, SumWriter{ staged.table() }, segments.longest,
                        c_stepsPerThread);
    }
    else if (segments.count > 0)
    {
        const auto kernel = segmentedSumKernel<Producer>;
        const unsigned lanes = lanesPerSegment(segments);
        const Index batch = c_blockThreads / lanes;
        const dim3 blocks(batch > 1 ? 1
                                    : blocksPerSegment<Producer>(call, kernel, segments.longest,
                                                                 c_stepsPerThread, segments.count),
                          static_cast<unsigned>(
                                  std::min((segments.count + batch - 1) / batch, c_maxGridRows)));
        call.launch(kernel, blocks, producer, staged.table(), lanes,
                    4 * segments.meanLength + 64 * lanes, scratchFor<Producer>(call, blocks));
    }
    staged.deliver();
}

} // namespace gmx::prim::detail

#endif
