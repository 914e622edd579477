#include <algorithm>
#include <vector>

#include "gromacs/gpu_utils/arrays/overlap.h"
#include "gromacs/gpu_utils/detail/back_end.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/detail/trace_range.h"
#include "gromacs/linearalgebra/detail/checks.h"
#include "gromacs/linearalgebra/detail/updates.h"

namespace gmx::prim::detail
{
namespace
{

struct Member
{
    ByteRange hull;
    Index index;
};

ByteRange hullOf(const AnyArray& x)
{
    const Line line = lineOf(x);
    char* const first = static_cast<char*>(line.data);
    return line.count > 0 && line.increment == 1
                   ? ByteRange{ first, first + line.count * sizeOf(x.type) }
                   : regionOf(x).hull();
}

//! Throws if two arrays, or an array and the factors, share memory.
void requireDisjoint(const ViewBatch& batch, const FactorTable& alphas)
{
    thread_local std::vector<Member> t_members; // Kept, so that a warm call allocates nothing.
    std::vector<Member>& members = t_members;
    members.clear();
    const Region factors = regionOf(alphas);
    const ByteRange factorHull = factors.hull();
    for (Index i = 0; i < batch.count; ++i)
    {
        members.push_back({ hullOf(batch[i]), i });
        if (members.back().hull.overlaps(factorHull))
        {
            requireOutside("a factor", factors, batch[i]);
        }
    }
    std::sort(members.begin(), members.end(),
              [](const Member& a, const Member& b) { return a.hull.begin < b.hull.begin; });
    for (auto a = members.begin(); a != members.end(); ++a)
    {
        for (auto b = a + 1; b != members.end() && b->hull.begin < a->hull.end; ++b)
        {
            if (overlap(regionOf(batch[a->index]), regionOf(batch[b->index])))
            {
                fail("the views of a batch must share no memory, but views ", a->index, " and ",
                     b->index, " do");
            }
        }
    }
}

} // namespace

void scaleBatch(const Stream& stream, const FactorTable& alphas, const ViewBatch& batch)
{
    const TraceRange range("mdprim::scalBatch");
    requireFactors(stream, alphas, batch.count > 0 ? batch[0].type : alphas.type, batch.count,
                   "views");
    Index size = 0;
    for (Index i = 0; i < batch.count; ++i)
    {
        const KeptArray x = batch[i];
        requireWritable(stream, "a view of the batch", x);
        size += x.layout->size() * x.components;
    }
    if (size == 0)
    {
        return;
    }
    requireDisjoint(batch, alphas);
    onBackEnd<c_libraryHasCuda>(
            stream, [&] { scaleBatchOnCpu(batch, size, alphas); },
            [&](const Stream& gpu) { scaleBatchOnGpu(gpu, batch, alphas); });
}

} // namespace gmx::prim::detail
