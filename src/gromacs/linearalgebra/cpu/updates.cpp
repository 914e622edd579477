#include "gromacs/linearalgebra/updates.h"

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/linearalgebra/cpu/lines.h"
#include "gromacs/linearalgebra/cpu/update_kernels.h"

namespace gmx::prim::detail
{
namespace
{

void updateShare(Update update, const Plan& plan, const FactorTable& alpha, const FactorTable& beta,
                 int part, int parts)
{
    const auto updateRun = [&](const Run& run, Index component)
    {
        const Line y = lineOf(plan, run, 0);
        const Line x = lineOf(plan, run, 1);
        switch (update)
        {
            case Update::Scale: return scaleLine(plan.type, beta, component, y);
            case Update::Combine: return combineLines(plan.type, alpha, &beta, component, x, y);
            case Update::Swap: return swapLines(plan.type, x, y);
        }
    };
    const DefaultFloatMode mode;
    forEachComponentRun(plan, part, parts, updateRun);
}

} // namespace

void updateOnCpu(Update update, const Plan& plan, const FactorTable& alpha, const FactorTable& beta)
{
    onThreads(isWorthThreads(plan.size(), plan.type), [&](int thread, int threads)
              { updateShare(update, plan, alpha, beta, thread, threads); });
}

void scaleBatchOnCpu(const Batch& batch, Index size, const FactorTable& alphas)
{
    // An array that is a small part of one thread's share goes to the thread in whose share it
    // starts.
    const auto scaleShare = [&](int thread, int threads)
    {
        const Share share = shareOf(size, thread, threads);
        Index start = 0;
        for (Index i = 0; i < batch.count; ++i)
        {
            const Numbers x = batch[i];
            const Index count = x.layout->size() * x.components;
            const bool isShared = count > size / (2 * threads);
            if (isShared || (start >= share.first && start < share.first + share.count))
            {
                const FactorTable alpha = columnOf(alphas, i);
                updateShare(Update::Scale, planOf(x), alpha, alpha, isShared ? thread : 0,
                            isShared ? threads : 1);
            }
            start += count;
        }
    };
    onThreads(isWorthThreads(size, batch[0].type), scaleShare);
}

} // namespace gmx::prim::detail
