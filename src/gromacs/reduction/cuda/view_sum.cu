#include "gromacs/reduction/view_sum.h"

#include "gromacs/reduction/cuda/exact_kernel.h"
#include "gromacs/reduction/cuda/grid_join.h"
#include "gromacs/reduction/cuda/walk_loops.h"

namespace gmx::prim::detail
{
namespace
{

template<typename Scalar>
struct ScalarProducer
{
    using Range = RangeOf<Scalar>;
    static constexpr int c_quantities = 1;

    WalkedItems<Scalar> items;

    template<typename Sums>
    __device__ __forceinline__ void operator()(Sums& sums, Index /*segment*/, Team team) const
    {
        walkElements(
                items.walk, team, items.data,
                [&](Scalar term, Index /*offset*/) { sums.add(0, term); }, sums);
    }
};

//! Each segment is up to four components of all the items.
constexpr int c_componentsPerSegment = 4;

template<typename Scalar>
struct ComponentProducer
{
    using Range = RangeOf<Scalar>;
    static constexpr int c_quantities = c_componentsPerSegment;
    static constexpr int c_unroll = 2 * c_packetBytes / sizeof(Scalar);

    WalkedItems<Scalar> items;

    template<typename Sums>
    __device__ __forceinline__ void operator()(Sums& sums, Index segment, Team team) const
    {
        const Index first = segment * c_quantities;
        const int count = static_cast<int>(min(items.components - first, Index{ c_quantities }));
        const Scalar* const data = items.data + first * items.componentStride;
        const auto load = [&](Offsets at)
        {
            Quantities<Scalar, c_quantities> terms = {};
#pragma unroll
            for (int i = 0; i < c_quantities && i < count; ++i)
            {
                terms[i] = data[at.x + i * items.componentStride];
            }
            return terms;
        };
        const auto add = [&](const Quantities<Scalar, c_quantities>& terms, Offsets /*at*/)
        {
#pragma unroll
            for (int i = 0; i < c_quantities && i < count; ++i)
            {
                sums.add(i, terms[i]);
            }
        };
        walkOffsets<c_unroll>(items.walk, team, load, add, sums);
    }
};

struct WriteComponents
{
    Results results;

    __device__ void operator()(Index segment, int quantity, SumRef sum, const Total& total) const
    {
        if (const Index component = segment * c_componentsPerSegment + quantity;
            component < results.parts)
        {
            results(0, component, sum, total);
        }
    }
};

//! A rounded sum, and the rounded sum of all its rounding errors.
struct alignas(16) Compensated
{
    double sum, errors;
};

struct CompensatedReducer
{
    __device__ Compensated join(Compensated a, Compensated b) const
    {
        const DoubleDouble sum = twoSum(a.sum, b.sum);
        return { sum.high(), (a.errors + b.errors) + sum.low() };
    }
};

template<typename Scalar>
__global__ void __launch_bounds__(c_blockThreads)
        compensatedSumKernel(const __grid_constant__ WalkedItems<Scalar> items,
                             const __grid_constant__ Results results, Index firstComponent,
                             GridScratch* scratch)
{
    const Index component = firstComponent + blockIdx.y;
    Compensated own = {};
    awaitEarlierWork();
    walkElements(items.walk, gridTeam(), items.data + component * items.componentStride,
                 [&](Scalar term, Index /*offset*/)
                 {
                     const DoubleDouble sum = twoSum(own.sum, strict::convert<double>(term));
                     own = { sum.high(), own.errors + sum.low() };
                 });
    joinGrid(CompensatedReducer(), own, scratch,
             [&](Compensated all)
             {
                 const DoubleDouble sum(all.sum, strict::isFinite(all.errors) ? all.errors : 0.0);
                 results.at<DoubleWord<Scalar>>(0, component) = DoubleWord<Scalar>(sum);
             });
}

} // namespace

template<typename Scalar>
void sumOnGpu(const Stream& stream, const WalkedItems<Scalar>& items, SumMode mode,
              const Results& results)
{
    const GpuCall call(stream, results);
    const Index size = items.walk.size();
    const Index steps = size * static_cast<Index>(sizeof(Scalar)) / (4 * c_packetBytes);
    if (mode == SumMode::Compensated)
    {
        const auto kernel = compensatedSumKernel<Scalar>;
        for (Index first = 0; first < items.components; first += c_maxGridRows)
        {
            const dim3 blocks(
                    call.blocksFor(kernel, steps, 1, items.components),
                    static_cast<unsigned>(std::min(items.components - first, c_maxGridRows)));
            call.launch(kernel, blocks, items, call.results(), first, call.scratch());
        }
    }
    else if (items.components == 1)
    {
        launchExactSums(call, ScalarProducer<Scalar>{ items }, call.results(), steps);
    }
    else
    {
        launchExactSums(call, ComponentProducer<Scalar>{ items }, WriteComponents{ call.results() },
                        2 * size / ComponentProducer<Scalar>::c_unroll, 2,
                        (items.components + c_componentsPerSegment - 1) / c_componentsPerSegment);
    }
    call.finish();
}

template void sumOnGpu(const Stream&, const WalkedItems<float>&, SumMode, const Results&);
template void sumOnGpu(const Stream&, const WalkedItems<double>&, SumMode, const Results&);

} // namespace gmx::prim::detail
