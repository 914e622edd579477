#include "gromacs/reduction/sum_accumulator.h"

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

    MDPRIM_HOST_DEVICE void operator()(Index index) const
    {
        const SumRef sum = { first.words + index * first.wordCount, first.wordCount,
                             first.lowestExponent };
        SumWriter{ results }(index / results.parts, index % results.parts, sum, sum.total());
    }
};

} // namespace

void readSums(const Stream& stream, SumRef first, const Results& results)
{
    const Index count = results.items * results.parts;
    onBackEnd<c_callerHasCuda>(
            stream, [&] { forEach(stream, count, ReadSum{ first, results }); },
            [&](const Stream& gpu)
            {
                const StagedResults staged(gpu, results);
                forEach(gpu, count, ReadSum{ first, staged.table() });
                staged.deliver();
            });
}

} // namespace gmx::prim::detail
