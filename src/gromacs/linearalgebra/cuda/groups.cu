#include "gromacs/linearalgebra/arithmetic.h"
#include "gromacs/linearalgebra/cuda/staged_factors.h"
#include "gromacs/linearalgebra/updates.h"
#include "gromacs/reduction/cuda/gpu_call.h"
#include "gromacs/reduction/cuda/walk_loops.h"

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

//! Each block takes a stretch of the items, and up to four of their components.
template<typename Number>
__global__ void __launch_bounds__(c_blockThreads, sizeof(Number) <= sizeof(double) ? 6 : 4)
        scaleItemsKernel(const __grid_constant__ GroupedItems items,
                         const __grid_constant__ FactorTable alphas, Index firstComponent,
                         unsigned* fault)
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
        if (items.groups.data != nullptr)
        {
            const Index offset = items.groups.layout.offset(at.y);
            item.group =
                    withIndexType(items.groups.type, [&](auto index)
                                  { return groupAt<decltype(index)>(items.groups.data, offset); });
        }
        return item;
    };
    const auto store = [&](const Item<Number>& item, Offsets at)
    {
        if (item.group >= alphas.rows)
        {
            *fault = 1;
        }
        else if (item.group >= 0)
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
                    x[at.x + c * stride] = alpha.times(item.components[c]);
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
                 unsigned* fault)
{
    const Index stretches =
            (items.layout.extent(0) - 1) / (c_blockThreads * c_itemsPerThread<Number>)+1;
    for (Index first = 0; first < items.layout.extent(1);
         first += c_maxGridRows * c_componentsAtOnce)
    {
        const Index rows = std::min(c_maxGridRows,
                                    (items.layout.extent(1) - first - 1) / c_componentsAtOnce + 1);
        call.launch(scaleItemsKernel<Number>,
                    dim3(static_cast<unsigned>(stretches), static_cast<unsigned>(rows)), items,
                    alphas, first, fault);
    }
}

} // namespace

void scaleItemsOnGpu(const Stream& stream, const GroupedItems& items, const FactorTable& alphas)
{
    const StagedFactors staged(stream, alphas);
    const GpuCall call(stream);
    unsigned* const fault =
            items.groups.data != nullptr ? GpuStream::of(stream).indexFaultFlag() : nullptr;
    withNumberType(items.type, [&](auto number)
                   { launchItems<decltype(number)>(call, items, staged.table(), fault); });
}

} // namespace gmx::prim::detail
