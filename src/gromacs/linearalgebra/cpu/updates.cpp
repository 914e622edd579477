#include "gromacs/linearalgebra/updates.h"

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/linearalgebra/cpu/lines.h"
#include "gromacs/linearalgebra/cpu/update_kernels.h"

namespace gmx::prim::detail
{

void updateOnCpu(Update update, const Plan& plan, const FactorTable& alpha, const FactorTable& beta)
{
    const auto updateRun = [&](const Run& run, Index component)
    {
        const Line y = lineOf(plan, run, 0);
        const Line x = lineOf(plan, run, 1);
        switch (update)
        {
            case Update::Scale: return scaleLine(plan.type, beta, component, y);
            case Update::Combine: return combineLines(plan.type, alpha, beta, component, x, y);
            case Update::Swap: return swapLines(plan.type, x, y);
        }
    };
    onThreads(isWorthThreads(plan.size(), plan.type),
              [&](int thread, int threads)
              {
                  const DefaultFloatMode mode;
                  forEachComponentRun(plan, thread, threads, updateRun);
              });
}

} // namespace gmx::prim::detail
