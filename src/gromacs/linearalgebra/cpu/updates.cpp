#include "gromacs/linearalgebra/detail/updates.h"

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/linearalgebra/cpu/lines.h"
#include "gromacs/linearalgebra/cpu/update_kernels.h"

namespace gmx::prim::detail
{
namespace
{

void updateShare(Update kind, const BlasPlan& plan, const FactorTable* alpha,
                 const FactorTable* beta, int part, int parts)
{
    const LineUpdater updateLine = lineUpdater(kind, plan.type);
    const auto updateRun = [&](const Run& run, Index component)
    { updateLine(alpha, lineOf(plan, run, 1), beta, lineOf(plan, run, 0), component); };
    const DefaultFloatMode mode;
    forEachComponentRun(plan, part, parts, updateRun);
}

} // namespace

void updateOnCpu(Update kind, const BlasPlan& plan, const FactorTable* alpha,
                 const FactorTable* beta)
{
    onThreads(isWorthThreads(plan.size(), plan.type), [&](int thread, int threads)
              { updateShare(kind, plan, alpha, beta, thread, threads); });
}

void scaleBatchOnCpu(const ViewBatch& batch, Index size, const FactorTable& alphas)
{
    // An array that is a small part of one thread's share goes to the thread in whose share it
    // starts.
    const auto scaleShare = [&](int thread, int threads)
    {
        const Share share = shareOf(size, thread, threads);
        Index start = 0;
        for (Index i = 0; i < batch.count; ++i)
        {
            const KeptArray x = batch[i];
            const Index count = x.layout->size() * x.components;
            const bool isShared = count > size / (2 * threads);
            if (isShared || (start >= share.first && start < share.first + share.count))
            {
                const FactorTable alpha = columnOf(alphas, i);
                updateShare(Update::Scale, planOf(x), nullptr, &alpha, isShared ? thread : 0,
                            isShared ? threads : 1);
            }
            start += count;
        }
    };
    onThreads(isWorthThreads(size, batch[0].type), scaleShare);
}

} // namespace gmx::prim::detail
