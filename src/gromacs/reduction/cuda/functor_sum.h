/*! \internal \file
 * \brief Sums a functor's terms exactly on a GPU.
 */
#ifndef MDPRIM_REDUCTION_CUDA_FUNCTOR_SUM_H
#define MDPRIM_REDUCTION_CUDA_FUNCTOR_SUM_H

#include "gromacs/reduction/cuda/exact_kernel.h"
#include "gromacs/reduction/cuda/walk_loops.h"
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

    template<int Unroll = c_unroll, typename Sums>
    __device__ __forceinline__ void operator()(Sums& sums, Index segment, Team team) const
    {
        const Index first = segments.first(segment);
        walkRange<Unroll>(
                segments.length(segment), team, [&](Index n) { return Offsets{ first + n, 0 }; },
                [&](Offsets at) { return readComponents<Terms>(functor(segment, at.x)); },
                [&](const Terms& terms, Offsets /*at*/)
                {
#pragma unroll
                    for (int quantity = 0; quantity < c_quantities; ++quantity)
                    {
                        sums.add(quantity, terms[quantity]);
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

    __device__ __noinline__ void write(const Results& results, Index segment)
    {
        add(0, 0);
#pragma unroll 1
        for (int quantity = 0; quantity < Count; ++quantity)
        {
            results(segment, quantity, sums[quantity].ref(), sums[quantity].total());
        }
    }
};

//! Sums a short segment in this thread alone.
template<typename Terms, typename Functor>
__device__ __forceinline__ void sumInThread(const FunctorProducer<Terms, Functor>& producer,
                                            const Results& results, Index segment)
{
    using Scalar = ComponentOf<Terms>;
    constexpr int c_quantities = c_componentsOf<Terms>;
    using Lazy = LazySums<RangeOf<Scalar>, c_quantities>;
    Lazy lazy;
    RunningSums<RangeOf<Scalar>, c_quantities, typename Lazy::Backing> sums({ &lazy });
    producer.template operator()<1>(sums, segment, { 0, 1 });

    // With nothing spilled, one addition or one conversion is the only rounding.
    bool isInRegisters =
            !lazy.isUsed
            && results.form
                       == (std::is_same_v<Scalar, float> ? ResultForm::Float : ResultForm::Double);
#pragma unroll
    for (int quantity = 0; quantity < c_quantities; ++quantity)
    {
        const double sum =
                strict::add(sums.inRegisters(quantity).high, sums.inRegisters(quantity).low);
        isInRegisters = isInRegisters && strict::isFinite(sum);
        if (isInRegisters)
        {
            results.at<Scalar>(segment, quantity) = strict::convert<Scalar>(sum);
        }
    }
    if (!isInRegisters)
    {
        sums.drain();
        lazy.write(results, segment);
    }
}

/*! \brief Gives each row of the grid a batch of segments.
 *
 * A batch is one segment if \p longestInThread is negative. Otherwise it has one for each thread,
 * and those that are too long for that are left to the whole block.
 */
template<typename Producer>
__global__ void __launch_bounds__(c_blockThreads)
        segmentedSumKernel(const __grid_constant__ Producer producer,
                           const __grid_constant__ Results results, Index longestInThread,
                           GridScratch* scratch)
{
    __shared__ DigitsFor<Producer> digits;
    __shared__ unsigned areLeft[c_blockThreads / c_warpLanes];
    const unsigned batch = longestInThread < 0 ? 1 : c_blockThreads;
    awaitEarlierWork();
    for (Index first = Index{ blockIdx.y } * batch; first < producer.segments.count;
         first += Index{ gridDim.y } * batch)
    {
        const Index own = first + threadIdx.x;
        const bool hasOwn = threadIdx.x < batch && own < producer.segments.count;
        const bool isShort = hasOwn && producer.segments.length(own) <= longestInThread;
        if (isShort)
        {
            sumInThread(producer, results, own);
        }
        const unsigned lanes = __ballot_sync(c_allLanes, hasOwn && !isShort);
        if (threadIdx.x % c_warpLanes == 0)
        {
            areLeft[threadIdx.x / c_warpLanes] = lanes;
        }
        __syncthreads();
#pragma unroll 1
        for (unsigned warp = 0; warp * c_warpLanes < batch; ++warp)
        {
            for (unsigned left = areLeft[warp]; left != 0; left &= left - 1)
            {
                sumSegment(digits, producer, results, first + warp * c_warpLanes + __ffs(left) - 1,
                           scratch);
            }
        }
        __syncthreads();
    }
}

template<typename Terms, bool IsSegmented, typename Functor>
void sumFunctorOnGpu(const Stream& stream, const SegmentTable& segments, const Functor& functor,
                     const Results& results)
{
    using Producer = FunctorProducer<Terms, Functor>;
    constexpr Index c_stepsPerThread = 8;
    const GpuCall call(stream, results);
    const Producer producer = { segments, functor };
    if constexpr (!IsSegmented)
    {
        launchExactSums(call, producer, call.results(), segments.longest, c_stepsPerThread);
    }
    else if (segments.count > 0)
    {
        // A block's fixed cost is worth paying for long segments, and for few.
        const auto kernel = segmentedSumKernel<Producer>;
        const bool areShort = segments.meanLength <= 256
                              && segments.count >= 8 * segments.meanLength && segments.count >= 32;
        const Index batches =
                areShort ? (segments.count + c_blockThreads - 1) / c_blockThreads : segments.count;
        const dim3 blocks(areShort ? 1
                                   : blocksPerSegment<Producer>(call, kernel, segments.longest,
                                                                c_stepsPerThread, segments.count),
                          static_cast<unsigned>(std::min(batches, c_maxGridRows)));
        call.launch(kernel, blocks, producer, call.results(),
                    areShort ? 4 * segments.meanLength + 64 : -1, call.scratch());
    }
    call.finish();
}

} // namespace gmx::prim::detail

#endif
