#include "gromacs/gpu_utils/fill.h"

#include "gromacs/gpu_utils/arrays/checks.h"
#include "gromacs/gpu_utils/detail/trace_range.h"
#include "gromacs/gpu_utils/transfer/plan/transfer_plan.h"

namespace gmx::prim::detail
{

void fillWords(const Stream& stream, const AnyArray& words, const void* value)
{
    const TraceRange range("mdprim::fill");
    requireDevice("a view that is filled", words.device, stream.device());
    beginUse(stream, "a view that is filled", words, Access::Write);
    const TransferPlan plan(words, value);
    stream.backend().start(Direction::Copy, CallMode::Async, plan.tasks());
}

} // namespace gmx::prim::detail
