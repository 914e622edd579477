#include "gromacs/reduction/sum_accumulator.h"

#include "gromacs/gpu_utils/detail/faults.h"
#include "gromacs/gpu_utils/for_each.h"

#include "gromacs/gpu_utils/cuda/staged_results.h"

namespace gmx::prim::detail
{
namespace
{

struct ReadSum
{
    SumRef first;
    Results results;
    Faults* faults;

    MDPRIM_HOST_DEVICE void operator()(Index index) const
    {
        const SumRef sum = { first.words + index * first.wordCount, first.wordCount,
                             first.lowestExponent };
        if (index < results.items * results.parts)
        {
            SumWriter{ results }(index / results.parts, index % results.parts, sum, sum.total());
        }
        else if (sum.words[0] != 0)
        {
            faults->raise(Fault::StrayTerm);
        }
    }
};

} // namespace

void readSums(const Stream& stream, SumRef first, const Results& results)
{
    if (first.words == nullptr)
    {
        return; // The accumulator was moved from.
    }
    const Index count = results.items * results.parts + 1;
    CallFaults faults(stream);
    onBackEnd<c_callerHasCuda>(
            stream, [&] { forEach(stream, count, ReadSum{ first, results, faults.get() }); },
            [&](const Stream& gpu)
            {
                const StagedResults staged(gpu, results);
                forEach(gpu, count, ReadSum{ first, staged.table(), faults.get() });
                staged.deliver();
            });
    faults.finish();
}

} // namespace gmx::prim::detail
