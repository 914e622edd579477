#include "gromacs/linearalgebra/updates.h"

#include "gromacs/linearalgebra/arithmetic.h"
#include "gromacs/linearalgebra/cuda/lines.h"
#include "gromacs/linearalgebra/cuda/staged_factors.h"
#include "gromacs/linearalgebra/cuda/update_grid.h"
#include "gromacs/reduction/cuda/gpu_call.h"

namespace gmx::prim::detail
{
namespace
{

template<typename Number>
constexpr int c_singlesPerThread = sizeof(Number) == sizeof(float) ? 4 : 2;

template<Update Kind, typename Number>
struct Updater
{
    using Real = RealPart<Number>;
    using X = std::conditional_t<Kind == Update::Swap, Number, const Number>;

    Coefficient<Real> alpha, beta;

    __device__ Updater(const FactorTable& alphas, const FactorTable& betas, Index component) :
        alpha(coefficientAt<Real>(alphas, 0, component)),
        beta(coefficientAt<Real>(betas, 0, component))
    {}

    __device__ __forceinline__ void operator()(Number& y, [[maybe_unused]] X& x,
                                               Index /*offset*/) const
    {
        if constexpr (Kind == Update::Scale)
        {
            y = beta.times(y);
        }
        else if constexpr (Kind == Update::Combine)
        {
            y = alpha.timesPlus(x, beta.times(y));
        }
        else
        {
            const Number old = y;
            y = x;
            x = old;
        }
    }
};

template<Update Kind, typename Number>
__global__ void __launch_bounds__(c_blockThreads, 4)
        updatePlanKernel(const __grid_constant__ Plan plan,
                         const __grid_constant__ FactorTable alphas,
                         const __grid_constant__ FactorTable betas)
{
    using Operation = Updater<Kind, Number>;
    awaitEarlierWork();
    for (Index component = 0; component < plan.components; ++component)
    {
        walkElements<Kind == Update::Scale || sizeof(Number) == sizeof(float) ? c_packetsPerThread
                                                                              : 1>(
                plan.walk, gridTeam(), plan.start<Number>(0, component),
                plan.start<typename Operation::X>(1, component),
                Operation(alphas, betas, component));
    }
}

template<Update Kind, typename Number, bool InPackets>
__global__ void __launch_bounds__(c_blockThreads)
        updateLinesKernel(const Lines lines, const __grid_constant__ FactorTable alphas,
                          const __grid_constant__ FactorTable betas)
{
    using Operation = Updater<Kind, Number>;
    awaitEarlierWork();
    const Operation operation(alphas, betas, 0);
    if constexpr (InPackets)
    {
        walkContiguous<c_packetsPerThread, Kind == Update::Combine, Number, typename Operation::X>(
                lines, operation);
    }
    else
    {
        walkStrided<c_singlesPerThread<Number>, Number, typename Operation::X>(lines, operation);
    }
}

template<Update Kind, typename Number>
void launchUpdate(const GpuCall& call, const Plan& plan, const FactorTable& alphas,
                  const FactorTable& betas)
{
    std::optional<Lines> lines = linesOf(plan);
    if (!lines)
    {
        call.launch(updatePlanKernel<Kind, Number>, blocksToUpdate(plan.walk.size(), plan.type),
                    plan, alphas, betas);
        return;
    }
    const bool inPackets =
            lines->areContiguous() && (Kind != Update::Swap || lines->areAlignedAlike());
    const Index steps =
            inPackets ? lines->count * bytesOf(plan.type) / c_packetBytes : lines->count;
    const Index stepsPerThread = inPackets ? c_packetsPerThread : c_singlesPerThread<Number>;
    lines->stepsPerBlock = c_blockThreads * stepsPerThread * (steps / (Index{ 1 } << 38) + 1);
    call.launch(inPackets ? updateLinesKernel<Kind, Number, true>
                          : updateLinesKernel<Kind, Number, false>,
                static_cast<unsigned>(steps / lines->stepsPerBlock + 1), *lines, alphas, betas);
}

} // namespace

void updateOnGpu(const Stream& stream, Update update, const Plan& plan, const FactorTable& alpha,
                 const FactorTable& beta)
{
    const WalkRuns& runs = plan.walk.runs;
    const WalkRuns::Operand& y = runs.operands[0];
    if (update == Update::Scale && plan.components > 1 && runs.count == 1 && plan.components <= 4
        && y.increment != 1 && plan.walk.box.size() == 0)
    {
        // Components that are interleaved are best moved together.
        const Layout layout = Layout::strided({ runs.length, plan.components },
                                              { y.increment, plan.componentStrides[0] });
        scaleItemsOnGpu(stream,
                        { static_cast<char*>(plan.operands[0]) + y.first * bytesOf(plan.type),
                          layout, plan.type, Operand() },
                        beta);
        return;
    }
    const StagedFactors betas(stream, beta);
    const StagedFactors alphas(stream, update == Update::Combine ? alpha : Factor(1).table());
    const auto launch = withNumberType(plan.type,
                                       [&](auto number)
                                       {
                                           using Number = decltype(number);
                                           return update == Update::Scale
                                                          ? launchUpdate<Update::Scale, Number>
                                                  : update == Update::Combine
                                                          ? launchUpdate<Update::Combine, Number>
                                                          : launchUpdate<Update::Swap, Number>;
                                       });
    launch(GpuCall(stream), plan, alphas.table(), betas.table());
}

} // namespace gmx::prim::detail
