/*! \internal \file
 * \brief Cuts a BlasPlan into the lines that the SIMD kernels take.
 */
#ifndef MDPRIM_LINEARALGEBRA_CPU_LINES_H
#define MDPRIM_LINEARALGEBRA_CPU_LINES_H

#include <algorithm>

#include "gromacs/gpu_utils/cpu/tuning.h"
#include "gromacs/gpu_utils/cpu/walk_loops.h"
#include "gromacs/gpu_utils/stream.h"
#include "gromacs/linearalgebra/detail/plan.h"

namespace gmx::prim::detail
{

//! Whether one thread would take longer over \p count numbers than a team takes to start.
constexpr bool isWorthThreads(Index count, ScalarType type)
{
    return count * sizeOf(type) >= c_updatedBytesWorthThreads;
}

//! Whether the calling thread can take \p line, which is \p x, with no further check.
inline bool isShortHostLine(const Stream& stream, const AnyArray& x, const Line& line)
{
    return !stream.device().isGpu() && !x.device.isGpu() && line.count > 0 && line.increment != 0
           && !isWorthThreads(line.count, x.type);
}

//! Calls `visit(run, component)` for one of \p parts shares. Offsets count from the operands.
template<typename Visit>
void forEachComponentRun(const BlasPlan& plan, int part, int parts, const Visit& visit)
{
    const auto takeTurns = [&](const Run& run)
    {
        const bool isInterleaved =
                plan.components > 1 && (run.increment[0] != 1 || run.increment[1] != 1);
        const Index step = isInterleaved ? c_itemsPerTurn : run.length;
        for (Index done = 0; done < run.length; done += step)
        {
            for (Index component = 0; component < plan.components; ++component)
            {
                const auto first = [&](int operand)
                {
                    return run.first[operand] + done * run.increment[operand]
                           + component * plan.componentStrides[operand];
                };
                visit(Run{ { first(0), first(1) },
                           { run.increment[0], run.increment[1] },
                           std::min(step, run.length - done) },
                      component);
            }
        }
    };
    forEachRun(plan.walk, part, parts, takeTurns);
}

} // namespace gmx::prim::detail

#endif
