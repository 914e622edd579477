#include "gromacs/gpu_utils/cuda/gpu_call.h"
#include "gromacs/gpu_utils/cuda/walk_loops.h"
#include "gromacs/linearalgebra/cuda/staged_factors.h"
#include "gromacs/linearalgebra/detail/scalar_formulas.h"
#include "gromacs/linearalgebra/detail/updates.h"

namespace gmx::prim::detail
{
namespace
{

constexpr int c_componentsAtOnce = 4;

template<typename Number>
constexpr int c_itemsPerThread = sizeof(Number) == sizeof(float) ? 2 : 1;

template<typename Number>
struct Item
{
    Number components[c_componentsAtOnce];
    Index group;
};

MDPRIM_INLINE Index groupOf(const GroupedItems& items, Index item)
{
    if (items.groups == nullptr)
    {
        return 0;
    }
    const Index offset = items.groupLayout.offset(item);
    return visitType<IntegerTypes>(items.groupType, [&](auto index)
                                   { return groupAt<decltype(index)>(items.groups, offset); });
}

//! Returns whether \p group is scaled, and raises a fault if it should be but has no factor.
__device__ __forceinline__ bool hasFactor(const FactorTable& alphas, Index group, Faults* faults)
{
    if (group >= alphas.rows)
    {
        faults->raise(Fault::GroupIndex);
    }
    return group >= 0 && group < alphas.rows;
}

/*! \brief For dense xyz rows, in which a thread for each item would write a third of each sector.
 *
 * A warp moves its 32 items as three whole lines, and its lanes pass the factors on to each other.
 */
template<typename Real>
__global__ void __launch_bounds__(c_blockThreads)
        scaleVectorsKernel(const __grid_constant__ GroupedItems items,
                           const __grid_constant__ FactorTable alphas, Faults* faults)
{
    constexpr int c_items = c_itemsPerThread<Real>;
    const int lane = static_cast<int>(threadIdx.x % c_warpLanes);
    const Index firstItem = (Index{ blockIdx.x } * c_blockThreads + threadIdx.x - lane) * c_items;
    const int count = static_cast<int>(max(
            Index{ 0 }, min(items.layout.extent(0) - firstItem, Index{ c_items } * c_warpLanes)));
    Real* const x = static_cast<Real*>(items.data) + 3 * firstItem + lane;
    awaitEarlierWork();
    Real values[3 * c_items];
#pragma unroll
    for (int line = 0; line < 3 * c_items; ++line)
    {
        values[line] = line * 32 + lane < 3 * count ? x[line * 32] : 0;
    }
    Index groups[c_items];
#pragma unroll
    for (int i = 0; i < c_items; ++i)
    {
        groups[i] = i * 32 + lane < count ? groupOf(items, firstItem + i * 32 + lane) : -1;
    }
#pragma unroll
    for (int i = 0; i < c_items; ++i)
    {
        const bool isScaled = hasFactor(alphas, groups[i], faults);
        const unsigned areScaled = __ballot_sync(c_allLanes, isScaled);
        const auto factorOf = [&](int column)
        { return isScaled ? coefficientAt<Real>(alphas, groups[i], column).real : 0; };
        const Real forX = factorOf(0);
        const Real forY = alphas.columns > 1 ? factorOf(1) : forX;
        const Real forZ = alphas.columns > 1 ? factorOf(2) : forX;
#pragma unroll
        for (int line = 0; line < 3; ++line)
        {
            const unsigned place = line * 32 + lane;
            const unsigned owner = place / 3;
            const Real all[] = { __shfl_sync(c_allLanes, forX, owner),
                                 __shfl_sync(c_allLanes, forY, owner),
                                 __shfl_sync(c_allLanes, forZ, owner) };
            const Real factor = place % 3 == 0 ? all[0] : (place % 3 == 1 ? all[1] : all[2]);
            if ((areScaled >> owner & 1U) != 0)
            {
                x[(3 * i + line) * 32] =
                        ScalarFormulas<Real>::times({ factor, 0, false }, values[3 * i + line]);
            }
        }
    }
}

//! Each block takes a stretch of the items, and up to four of their components.
template<typename Number>
__global__ void __launch_bounds__(c_blockThreads, sizeof(Number) <= sizeof(double) ? 6 : 4)
        scaleItemsKernel(const __grid_constant__ GroupedItems items,
                         const __grid_constant__ FactorTable alphas, Index firstComponent,
                         Faults* faults)
{
    const Index first = firstComponent + blockIdx.y * c_componentsAtOnce;
    const int count =
            static_cast<int>(min(items.layout.extent(1) - first, Index{ c_componentsAtOnce }));
    const Index stride = items.layout.stride(1);
    Number* const x = static_cast<Number*>(items.data) + first * stride;
    const Index firstItem = Index{ blockIdx.x } * c_blockThreads * c_itemsPerThread<Number>;
    const auto locate = [&](Index n) -> Offsets
    { return { items.layout.offset(firstItem + n), firstItem + n }; };
    const auto load = [&](Offsets at)
    {
        Item<Number> item = {};
#pragma unroll
        for (int c = 0; c < c_componentsAtOnce; ++c)
        {
            if (c < count)
            {
                item.components[c] = x[at.x + c * stride];
            }
        }
        item.group = groupOf(items, at.y);
        return item;
    };
    const auto store = [&](const Item<Number>& item, Offsets at)
    {
        if (hasFactor(alphas, item.group, faults))
        {
            Coefficient<RealPart<Number>> alpha = {};
#pragma unroll
            for (int c = 0; c < c_componentsAtOnce; ++c)
            {
                if (c < count)
                {
                    if (c == 0 || alphas.columns > 1)
                    {
                        alpha = coefficientAt<RealPart<Number>>(alphas, item.group, first + c);
                    }
                    x[at.x + c * stride] = ScalarFormulas<Number>::times(alpha, item.components[c]);
                }
            }
        }
    };
    awaitEarlierWork();
    walkRange<c_itemsPerThread<Number>>(min(items.layout.extent(0) - firstItem,
                                            Index{ c_blockThreads } * c_itemsPerThread<Number>),
                                        { threadIdx.x, c_blockThreads }, locate, load, store);
}

template<typename Number>
void launchItems(const GpuCall& call, const GroupedItems& items, const FactorTable& alphas,
                 Faults* faults)
{
    const Index stretches =
            (items.layout.extent(0) - 1) / (c_blockThreads * c_itemsPerThread<Number>)+1;
    if constexpr (!c_isComplexPair<Number>)
    {
        const Layout& layout = items.layout;
        if (layout.extent(1) == 3 && layout.stride(0) == 3 && layout.stride(1) == 1
            && layout.packWidth() == 1)
        {
            call.launch(scaleVectorsKernel<Number>, static_cast<unsigned>(stretches), items, alphas,
                        faults);
            return;
        }
    }
    for (Index first = 0; first < items.layout.extent(1);
         first += c_maxGridRows * c_componentsAtOnce)
    {
        const Index rows = std::min(c_maxGridRows,
                                    (items.layout.extent(1) - first - 1) / c_componentsAtOnce + 1);
        call.launch(scaleItemsKernel<Number>,
                    dim3(static_cast<unsigned>(stretches), static_cast<unsigned>(rows)), items,
                    alphas, first, faults);
    }
}

} // namespace

void scaleItemsOnGpu(const Stream& stream, const GroupedItems& items, const FactorTable& alphas)
{
    const StagedFactors staged(stream, alphas);
    const GpuCall call(stream);
    Faults* const faults = items.groups != nullptr ? call.stream().faults() : nullptr;
    visitType<BlasTypes>(items.type, [&](auto number)
                         { launchItems<decltype(number)>(call, items, staged.table(), faults); });
}

} // namespace gmx::prim::detail
