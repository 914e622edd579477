#include "gromacs/linearalgebra/detail/updates.h"

#include "gromacs/gpu_utils/cuda/gpu_call.h"
#include "gromacs/linearalgebra/cuda/lines.h"
#include "gromacs/linearalgebra/cuda/staged_factors.h"
#include "gromacs/linearalgebra/cuda/update_grid.h"
#include "gromacs/linearalgebra/detail/scalar_formulas.h"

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
    using X = std::conditional_t<traitsOf(Kind).writesX, Number, const Number>;

    Coefficient<Real> alpha, beta;

    __device__ Updater(const FactorTable& alphas, const FactorTable& betas, Index component) :
        alpha(coefficientAt<Real>(alphas, 0, component)),
        beta(coefficientAt<Real>(betas, 0, component))
    {}

    __device__ __forceinline__ void operator()(Number& y, X& x, Index /*offset*/) const
    {
        const Number old = y;
        y = ScalarFormulas<Number>::template newY<Kind>(alpha, x, beta, old);
        if constexpr (traitsOf(Kind).writesX)
        {
            x = old;
        }
    }
};

template<Update Kind, typename Number>
__global__ void __launch_bounds__(c_blockThreads, 4)
        updatePlanKernel(const __grid_constant__ BlasPlan plan,
                         const __grid_constant__ FactorTable alphas,
                         const __grid_constant__ FactorTable betas)
{
    using Operation = Updater<Kind, Number>;
    awaitEarlierWork();
    for (Index component = 0; component < plan.components; ++component)
    {
        walkElements<!traitsOf(Kind).readsX || sizeof(Number) == sizeof(float) ? c_packetsPerThread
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
        walkContiguous<c_packetsPerThread, traitsOf(Kind).readsX && !traitsOf(Kind).writesX, Number,
                       typename Operation::X>(lines, operation);
    }
    else
    {
        walkStrided<c_singlesPerThread<Number>, Number, typename Operation::X>(lines, operation);
    }
}

template<Update Kind, typename Number>
void launchUpdate(const GpuCall& call, const BlasPlan& plan, const FactorTable& alphas,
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
            lines->areContiguous() && (!traitsOf(Kind).writesX || lines->areAlignedAlike());
    const Index steps =
            inPackets ? lines->x.count * sizeOf(plan.type) / c_packetBytes : lines->x.count;
    const Index stepsPerThread = inPackets ? c_packetsPerThread : c_singlesPerThread<Number>;
    lines->stepsPerBlock = c_blockThreads * stepsPerThread * (steps / (Index{ 1 } << 38) + 1);
    call.launch(inPackets ? updateLinesKernel<Kind, Number, true>
                          : updateLinesKernel<Kind, Number, false>,
                static_cast<unsigned>(steps / lines->stepsPerBlock + 1), *lines, alphas, betas);
}

} // namespace

void updateOnGpu(const Stream& stream, Update kind, const BlasPlan& plan, const FactorTable* alpha,
                 const FactorTable* beta)
{
    const WalkRuns& runs = plan.walk.runs;
    if (kind == Update::Scale && plan.components > 1 && runs.count == 1 && plan.components <= 4
        && runs.run.increment[0] != 1 && plan.walk.box.size() == 0)
    {
        // Components that are interleaved are best moved together.
        const Layout layout = Layout::strided({ runs.run.length, plan.components },
                                              { runs.run.increment[0], plan.componentStrides[0] });
        scaleItemsOnGpu(
                stream,
                { static_cast<char*>(plan.operands[0]) + runs.run.first[0] * sizeOf(plan.type),
                  layout, plan.type },
                *beta);
        return;
    }
    const Factor unused = 1;
    const StagedFactors betas(stream, beta != nullptr ? *beta : unused.table());
    const StagedFactors alphas(stream, alpha != nullptr ? *alpha : unused.table());
    const auto launch = visitUpdate(
            kind,
            [&](auto tag)
            {
                return visitType<BlasTypes>(
                        plan.type, [](auto number)
                        { return &launchUpdate<decltype(tag)::value, decltype(number)>; });
            });
    launch(GpuCall(stream), plan, alphas.table(), betas.table());
}

} // namespace gmx::prim::detail
