#include "gromacs/gpu_utils/message.h"
#include "gromacs/linearalgebra/arithmetic.h"
#include "gromacs/linearalgebra/cuda/staged_factors.h"
#include "gromacs/linearalgebra/cuda/update_grid.h"
#include "gromacs/linearalgebra/updates.h"
#include "gromacs/reduction/cuda/gpu_call.h"

namespace gmx::prim::detail
{
namespace
{

//! Where a kernel notes a group index for which there is no factor.
class IndexFault
{
public:
    explicit IndexFault(const GpuStream& stream) :
        memory_(allocateMappedScratch(stream.device(), sizeof(unsigned)))
    {
        *static_cast<unsigned*>(memory_.get()) = 0;
    }

    //! Returns the flag, or throws if an earlier kernel has raised it.
    unsigned* flag() const
    {
        auto* const flag = static_cast<unsigned*>(memory_.get());
        if (__atomic_exchange_n(flag, 0, __ATOMIC_RELAXED) != 0)
        {
            fail<std::out_of_range>("an earlier scalByGroup met an index past the last group, and "
                                    "left that item as it was");
        }
        return flag;
    }

private:
    ScratchMemory memory_;
};

constexpr int c_componentsAtOnce = 4;

template<typename Number>
struct Item
{
    Number components[c_componentsAtOnce];
    Index group;
};

template<typename Number>
__global__ void __launch_bounds__(c_blockThreads)
        scaleItemsKernel(const __grid_constant__ Plan plan, ScalarType indexType,
                         const __grid_constant__ FactorTable alphas, unsigned* fault)
{
    const void* const groups = plan.operands[1];
    const Index stride = plan.componentStrides[0];
    awaitEarlierWork();
    for (Index first = 0; first < plan.components; first += c_componentsAtOnce)
    {
        const int count =
                static_cast<int>(min(plan.components - first, Index{ c_componentsAtOnce }));
        Number* const x = plan.start<Number>(0, first);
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
            if (groups != nullptr)
            {
                item.group = withIndexType(indexType, [&](auto index)
                                           { return groupAt<decltype(index)>(groups, at.y); });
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
#pragma unroll
                for (int c = 0; c < c_componentsAtOnce; ++c)
                {
                    if (c < count)
                    {
                        x[at.x + c * stride] =
                                coefficientAt<RealPart<Number>>(alphas, item.group, first + c)
                                        .times(item.components[c]);
                    }
                }
            }
        };
        walkOffsets<sizeof(Number) == sizeof(float) ? 2 : 1>(plan.walk, gridTeam(), load, store);
    }
}

} // namespace

void scaleItemsOnGpu(const Stream& stream, const Plan& plan, ScalarType indexType,
                     const FactorTable& alphas)
{
    const StagedFactors staged(stream, alphas);
    const GpuCall call(stream);
    const auto kernel = withNumberType(plan.type, [](auto number)
                                       { return scaleItemsKernel<decltype(number)>; });
    unsigned* const fault = plan.operands[1] != nullptr
                                    ? GpuStream::of(stream).resource<IndexFault>().flag()
                                    : nullptr;
    call.launch(kernel, dim3(blocksToUpdate(plan.walk.size() * c_componentsAtOnce, plan.type)),
                plan, indexType, staged.table(), fault);
}

} // namespace gmx::prim::detail
