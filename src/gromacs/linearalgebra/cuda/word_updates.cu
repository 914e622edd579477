#include "gromacs/linearalgebra/detail/word_updates.h"

#include "gromacs/gpu_utils/cuda/gpu_call.h"
#include "gromacs/linearalgebra/cuda/staged_factors.h"
#include "gromacs/linearalgebra/cuda/update_grid.h"

namespace gmx::prim::detail
{
namespace
{

struct Operands
{
    DoubleSingle y;
    float x;
};

template<typename Operation>
__global__ void __launch_bounds__(c_blockThreads, 4)
        updateWordsKernel(const __grid_constant__ BlasPlan plan,
                          const __grid_constant__ FactorTable alphas)
{
    constexpr int c_unroll = c_packetsPerThread * c_packetBytes / sizeof(DoubleSingle);
    awaitEarlierWork();
    for (Index component = 0; component < plan.components; ++component)
    {
        const auto operation = wordOperation<Operation>(alphas, component);
        DoubleSingle* const y = plan.start<DoubleSingle>(0, component);
        const float* const x = plan.start<const float>(1, component);
        walkOffsets<c_unroll>(
                plan.walk, gridTeam(),
                [&](Offsets at) { return Operands{ y[at.x], Operation::c_readsX ? x[at.y] : 0 }; },
                [&](const Operands& old, Offsets at) { y[at.x] = operation(old.x, old.y); });
    }
}

} // namespace

void updateWordsOnGpu(const Stream& stream, Update kind, const BlasPlan& plan,
                      const FactorTable& alpha)
{
    const StagedFactors alphas(stream, alpha);
    GpuCall(stream).launch(kind == Update::Add ? updateWordsKernel<AddToWords>
                                               : updateWordsKernel<ScaleWords>,
                           blocksToUpdate(plan.walk.size(), plan.type), plan, alphas.table());
}

} // namespace gmx::prim::detail
