#include "gromacs/gpu_utils/fill.h"

#include "gromacs/gpu_utils/planner/plan.h"
#include "gromacs/gpu_utils/trace_range.h"

namespace gmx::prim::detail
{

void fillWords(const Stream& stream, const Operand& words, const void* value)
{
    const TraceRange range("mdprim::fill");
    requireDevice("a view that is filled", words.device, stream.device());
    const Plan plan(words, value);
    stream.backend().start(Direction::Copy, Caller::GoesOn, plan.moves());
}

} // namespace gmx::prim::detail
