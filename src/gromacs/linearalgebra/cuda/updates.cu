#include "gromacs/linearalgebra/updates.h"

#include "gromacs/linearalgebra/arithmetic.h"
#include "gromacs/linearalgebra/cuda/staged_factors.h"
#include "gromacs/linearalgebra/cuda/update_grid.h"
#include "gromacs/reduction/cuda/gpu_call.h"
#include "gromacs/reduction/cuda/walk_loops.h"

namespace gmx::prim::detail
{
namespace
{

template<Update Kind, typename Number>
__global__ void __launch_bounds__(c_blockThreads)
        updateKernel(const __grid_constant__ Plan plan, const __grid_constant__ FactorTable alphas,
                     const __grid_constant__ FactorTable betas)
{
    using Real = RealPart<Number>;
    awaitEarlierWork();
    for (Index component = 0; component < plan.components; ++component)
    {
        Number* const ys = plan.start<Number>(0, component);
        const Coefficient<Real> beta = coefficientAt<Real>(betas, 0, component);
        if constexpr (Kind == Update::Scale)
        {
            walkElements<c_updateUnroll>(plan.walk, gridTeam(), ys,
                                         [&](Number& y, Index /*offset*/) { y = beta.times(y); });
        }
        else if constexpr (Kind == Update::Combine)
        {
            const Coefficient<Real> alpha = coefficientAt<Real>(alphas, 0, component);
            walkElements<c_updateUnroll>(plan.walk, gridTeam(), ys,
                                         plan.start<const Number>(1, component),
                                         [&](Number& y, const Number& x, Index /*offset*/)
                                         { y = alpha.timesPlus(x, beta.times(y)); });
        }
        else
        {
            walkElements<c_updateUnroll>(plan.walk, gridTeam(), ys,
                                         plan.start<Number>(1, component),
                                         [](Number& y, Number& x, Index /*offset*/)
                                         {
                                             const Number old = y;
                                             y = x;
                                             x = old;
                                         });
        }
    }
}

} // namespace

void updateOnGpu(const Stream& stream, Update update, const Plan& plan, const FactorTable& alpha,
                 const FactorTable& beta)
{
    if (update == Update::Scale && plan.components > 1 && plan.walk.runs.operands[0].increment != 1
        && tune("ITEMS", 1))
    {
        // Components that are interleaved are best moved together.
        Plan ungrouped = plan;
        ungrouped.operands[1] = nullptr;
        scaleItemsOnGpu(stream, ungrouped, ScalarType::Int32, beta);
        return;
    }
    const StagedFactors betas(stream, beta);
    const StagedFactors alphas(stream, update == Update::Combine ? alpha : Factor(1).table());
    const auto kernel = withNumberType(plan.type,
                                       [&](auto number)
                                       {
                                           using Number = decltype(number);
                                           return update == Update::Scale
                                                          ? updateKernel<Update::Scale, Number>
                                                  : update == Update::Combine
                                                          ? updateKernel<Update::Combine, Number>
                                                          : updateKernel<Update::Swap, Number>;
                                       });
    GpuCall(stream).launch(kernel, dim3(blocksToUpdate(plan.walk.size(), plan.type)), plan,
                           alphas.table(), betas.table());
}

} // namespace gmx::prim::detail
