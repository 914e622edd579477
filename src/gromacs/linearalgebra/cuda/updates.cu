#include "gromacs/linearalgebra/updates.h"

#include <algorithm>

#include "gromacs/gpu_utils/tune.h"
#include "gromacs/linearalgebra/arithmetic.h"
#include "gromacs/linearalgebra/cuda/staged_factors.h"
#include "gromacs/reduction/cuda/gpu_call.h"
#include "gromacs/reduction/cuda/walk_loops.h"

namespace gmx::prim::detail
{
namespace
{

constexpr int c_unroll = 2;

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
            walkElements<c_unroll>(plan.walk, gridTeam(), ys,
                                   [&](Number& y, Index /*offset*/) { y = beta.times(y); });
        }
        else if constexpr (Kind == Update::Combine)
        {
            const Coefficient<Real> alpha = coefficientAt<Real>(alphas, 0, component);
            walkElements<c_unroll>(plan.walk, gridTeam(), ys,
                                   plan.start<const Number>(1, component),
                                   [&](Number& y, const Number& x, Index /*offset*/)
                                   { y = alpha.timesPlus(x, beta.times(y)); });
        }
        else
        {
            walkElements<c_unroll>(plan.walk, gridTeam(), ys, plan.start<Number>(1, component),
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
    const Index bytesPerBlock = Index{ c_blockThreads } * tune("UPD_BYTES", 32);
    const Index blocks =
            std::min<Index>((plan.walk.size() * bytesOf(plan.type) - 1) / bytesPerBlock + 1,
                            tune("UPD_BLOCKS", 1 << 20));
    GpuCall(stream).launch(kernel, dim3(static_cast<unsigned>(blocks)), plan, alphas.table(),
                           betas.table());
}

} // namespace gmx::prim::detail
