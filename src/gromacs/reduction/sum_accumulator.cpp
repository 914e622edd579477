#include "gromacs/reduction/sum_accumulator.h"

#include "gromacs/gpu_utils/for_each.h"

#ifdef __CUDACC__
#    include "gromacs/reduction/cuda/gpu_call.h"
#endif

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
        results(index / results.parts, index % results.parts, sum, sum.total());
    }
};

} // namespace

void readSums(const Stream& stream, SumRef first, const Results& results)
{
    const Index count = results.items * results.parts;
#ifdef __CUDACC__
    if (stream.device().isGpu())
    {
        const GpuCall call(stream, results);
        forEach(stream, count, ReadSum{ first, call.results() });
        call.finish();
        return;
    }
#endif
    forEach(stream, count, ReadSum{ first, results });
}

} // namespace gmx::prim::detail
