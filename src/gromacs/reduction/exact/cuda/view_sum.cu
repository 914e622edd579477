#include "gromacs/reduction/exact/view_sum.h"

#include "gromacs/gpu_utils/cuda/staged_results.h"
#include "gromacs/gpu_utils/cuda/walk_loops.h"
#include "gromacs/reduction/exact/cuda/exact_kernel.h"
#include "gromacs/reduction/exact/integer_sum.h"
#include "gromacs/reduction/exact/leading_words.h"
#include "gromacs/reduction/join/grid_join.h"

namespace gmx::prim::detail
{
namespace
{

template<typename Scalar>
struct ScalarProducer
{
    using Range = RangeOf<Scalar>;
    static constexpr int c_quantities = 1;

    WalkedItems items;

    template<typename Sums>
    __device__ __forceinline__ void operator()(Sums& sums, Index /*segment*/, Team team) const
    {
        walkElements(
                items.walk, team, items.start<Scalar>(0),
                [&](Scalar term, Index /*offset*/) { sums.add(0, term); }, sums);
    }
};

//! Each segment is up to four components of all the items.
constexpr int c_componentsPerSegment = 4;

template<typename Scalar>
struct ComponentProducer
{
    using Range = RangeOf<SummedAs<Scalar>>;
    static constexpr int c_quantities = c_componentsPerSegment;
    static constexpr int c_unroll = 2 * c_packetBytes / sizeof(Scalar);

    WalkedItems items;

    template<typename Sums>
    __device__ __forceinline__ void operator()(Sums& sums, Index segment, Team team) const
    {
        const Index first = segment * c_quantities;
        const int count = static_cast<int>(min(items.components - first, Index{ c_quantities }));
        const Scalar* const data = items.start<Scalar>(first);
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
                if constexpr (c_isDoubleWord<Scalar>)
                {
                    sums.add(i, terms[i].high());
                    sums.add(i, terms[i].low());
                }
                else
                {
                    sums.add(i, terms[i]);
                }
            }
        };
        walkOffsets<c_unroll>(items.walk, team, load, add, sums);
    }
};

template<typename Scalar>
struct WriteComponents
{
    Results results;

    __device__ void operator()(Index segment, int quantity, SumRef sum, const Total& total) const
    {
        const Index component = segment * c_componentsPerSegment + quantity;
        if (component >= results.parts)
        {
            return;
        }
        if (c_isDoubleWord<Scalar> && results.type == ScalarType::DoubleSingle)
        {
            results.at<DoubleSingle>(0, component) = takeLeadingWords<float>(sum);
        }
        else
        {
            SumWriter{ results }(0, component, sum, total);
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
        compensatedSumKernel(const __grid_constant__ WalkedItems items,
                             const __grid_constant__ Results results, Index firstComponent,
                             GridScratch* scratch)
{
    const Index component = firstComponent + blockIdx.y;
    Compensated own = {};
    awaitEarlierWork();
    walkElements(items.walk, gridTeam(), items.start<Scalar>(component),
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

__global__ void __launch_bounds__(c_blockThreads)
        integerSumKernel(const __grid_constant__ WalkedItems items,
                         const __grid_constant__ Results results, IntegerWriter write,
                         Index firstComponent, GridScratch* scratch)
{
    const Index component = firstComponent + blockIdx.y;
    IntegerSum<1>::Value own = {};
    awaitEarlierWork();
    visitType<IntegerTypes>(items.type,
                            [&](auto type)
                            {
                                const auto* const terms = items.start<decltype(type)>(component);
                                walkOffsets<8>(
                                        items.walk, gridTeam(),
                                        [&](Offsets at) { return terms[at.x]; },
                                        [&](auto term, Offsets /*at*/) { own[0] += term; });
                            });
    joinGrid(IntegerSum<1>(), own, scratch,
             [&](const IntegerSum<1>::Value& all) { write(results, 0, all, component); });
}

//! Gives each component a row of blocks. The kernel takes \p arguments, the first component and the
//! scratch.
template<typename Kernel, typename... Arguments>
void launchRows(const GpuCall& call, Kernel* kernel, Index steps, Index components,
                const Arguments&... arguments)
{
    for (Index first = 0; first < components; first += c_maxGridRows)
    {
        const dim3 blocks(call.blocksFor(kernel, steps, 1, components),
                          static_cast<unsigned>(std::min(components - first, c_maxGridRows)));
        call.launch(kernel, blocks, arguments..., first, call.scratch());
    }
}

template<typename Scalar>
void launchSums(const GpuCall& call, const WalkedItems& items, [[maybe_unused]] SumMode mode,
                const Results& results)
{
    const Index size = items.walk.size();
    if constexpr (!c_isDoubleWord<Scalar>)
    {
        const Index steps = size * static_cast<Index>(sizeof(Scalar)) / (4 * c_packetBytes);
        if (mode == SumMode::Compensated)
        {
            launchRows(call, compensatedSumKernel<Scalar>, steps, items.components, items, results);
            return;
        }
        if (items.components == 1)
        {
            launchExactSums(call, ScalarProducer<Scalar>{ items }, SumWriter{ results }, steps);
            return;
        }
    }
    launchExactSums(call, ComponentProducer<Scalar>{ items }, WriteComponents<Scalar>{ results },
                    2 * size / ComponentProducer<Scalar>::c_unroll, 2,
                    (items.components + c_componentsPerSegment - 1) / c_componentsPerSegment);
}

} // namespace

void sumOnGpu(const Stream& stream, const WalkedItems& items, SumMode mode, const Results& results)
{
    const GpuCall call(stream);
    const StagedResults staged(stream, results);
    visitType<SummedReals>(items.type, [&](auto type)
                           { launchSums<decltype(type)>(call, items, mode, staged.table()); });
    staged.deliver();
}

void sumIntegersOnGpu(const Stream& stream, const WalkedItems& items, const Results& results)
{
    const GpuCall call(stream);
    const StagedResults staged(stream, results);
    launchRows(call, integerSumKernel, items.walk.size() / 8, items.components, items,
               staged.table(), IntegerWriter{ call.stream().faults() });
    staged.deliver();
}

} // namespace gmx::prim::detail
