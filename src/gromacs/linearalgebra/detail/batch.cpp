#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "gromacs/gpu_utils/arrays/overlap.h"
#include "gromacs/gpu_utils/detail/back_end.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/detail/trace_range.h"
#include "gromacs/linearalgebra/cpu/lines.h"
#include "gromacs/linearalgebra/detail/checks.h"
#include "gromacs/linearalgebra/detail/updates.h"

namespace gmx::prim::detail
{
namespace
{

void describe(const AnyArray& x, const Line& line, BatchMember& member)
{
    member.line = line;
    if (line.count > 0)
    {
        const Index bytes = sizeOf(x.type);
        const Index reach = (line.count - 1) * line.increment * bytes;
        char* const first = static_cast<char*>(line.data) + std::min<Index>(reach, 0);
        member.hull = { first, first + std::abs(reach) + bytes };
        member.pitch = line.count > 1 && std::abs(line.increment) > 1
                               ? std::abs(line.increment) * bytes
                               : 0;
        member.width = member.pitch > 0 ? bytes : std::abs(reach) + bytes;
        return;
    }
    const Region region = regionOf(x);
    member.hull = region.hull();
    member.pitch = 0;
    member.width = static_cast<Index>(member.hull.size());
    for (int a = 0; a < c_scalarAxes && !region.side.isPacked(); ++a)
    {
        if (const Index step = std::abs(region.side.strides[a]);
            region.extents[a] > 1 && step > member.pitch)
        {
            member.pitch = step;
            member.width = static_cast<Index>(member.hull.size()) - step * (region.extents[a] - 1);
        }
    }
}

template<typename Key>
void sortBy(BatchMember* first, BatchMember* end, const Key& key)
{
    const auto isBefore = [&](const BatchMember& a, const BatchMember& b)
    { return key(a) < key(b); };
    if (!std::is_sorted(first, end, isBefore))
    {
        std::sort(first, end, isBefore);
    }
}

/*! \brief Throws if two of some members, whose hulls chain together up to \p limit, share memory.
 *
 * Only members whose hulls meet can. The columns of a matrix all do, but they differ in their
 * addresses modulo its pitch. So the candidates are found by whichever of the two tells more apart.
 */
void requireDisjoint(const ViewBatch& batch, BatchMember* first, BatchMember* end,
                     const char* limit)
{
    const char* const origin = first->hull.begin;
    Index period = 0;
    double hulls = 0;
    double widths = 0;
    for (const BatchMember* member = first; member != end; ++member)
    {
        period = member->pitch == period ? period : std::gcd(period, member->pitch);
        hulls += static_cast<double>(member->hull.size());
        widths += static_cast<double>(member->width);
    }
    const bool folds =
            widths * static_cast<double>(limit - origin) < hulls * static_cast<double>(period);
    period = folds ? period : limit - origin;
    for (BatchMember* member = first; member != end; ++member)
    {
        const Index start = member->hull.begin - origin;
        member->phase = start < period ? start : start % period;
    }
    sortBy(first, end, [](const BatchMember& member) { return member.phase; });

    const Index count = end - first;
    for (Index i = 0; i < count; ++i)
    {
        const BatchMember& a = first[i];
        const Index stop = a.phase + (folds ? a.width : static_cast<Index>(a.hull.size()));
        for (Index j = i + 1; j < i + count; ++j)
        {
            const BatchMember& b = first[j < count ? j : j - count];
            if (b.phase + (j < count ? 0 : period) >= stop)
            {
                break;
            }
            if (a.hull.overlaps(b.hull)
                && overlap(regionOf(batch[a.index]), regionOf(batch[b.index])))
            {
                fail("the views of a batch must share no memory, but views ", a.index, " and ",
                     b.index, " do");
            }
        }
    }
}

//! Throws if two \p members share memory. It changes their order.
void requireDisjoint(const ViewBatch& batch, BatchMember* members, BatchMember* end)
{
    sortBy(members, end, [](const BatchMember& member) { return member.hull.begin; });
    while (members != end)
    {
        BatchMember* const first = members;
        char* limit = first->hull.end;
        for (++members; members != end && members->hull.begin < limit; ++members)
        {
            limit = std::max(limit, members->hull.end);
        }
        if (members - first > 1)
        {
            requireDisjoint(batch, first, members, limit);
        }
    }
}

//! Returns this thread's memory for members, which it keeps, so that a warm call allocates nothing.
BatchMember* roomForMembers(Index count)
{
    thread_local std::vector<BatchMember> t_members;
    t_members.resize(std::max(t_members.size(), static_cast<std::size_t>(count)));
    return t_members.data();
}

} // namespace

void scaleBatch(const Stream& stream, const FactorTable& alphas, const ViewBatch& batch)
{
    const TraceRange range("mdprim::scalBatch");
    const ScalarType type = batch.count > 0 ? batch[0].type : alphas.type;
    requireFactors(stream, alphas, type, batch.count, "views");
    BatchMember* const members = roomForMembers(batch.count);
    BatchMember* end = members;
    const Region factors = regionOf(alphas);
    const ByteRange factorHull = factors.hull();
    Index size = 0;
    for (Index i = 0; i < batch.count; ++i)
    {
        const KeptArray x = batch[i];
        const Line line = lineOf(x);
        if (isShortHostLine(stream, x, line))
        {
            requireHostAddress("a view of the batch", x.data);
        }
        else
        {
            requireWritable(stream, "a view of the batch", x);
        }
        if (const Index count = x.layout->size() * x.components; count > 0)
        {
            describe(x, line, *end);
            end->index = i;
            end->count = count;
            size += count;
            if (end++->hull.overlaps(factorHull))
            {
                requireOutside("a factor", factors, x);
            }
        }
    }
    if (size == 0)
    {
        return;
    }
    requireDisjoint(batch, members, end);
    onBackEnd<c_libraryHasCuda>(
            stream, [&] { scaleBatchOnCpu(batch, { members, end, size, type }, alphas); },
            [&](const Stream& gpu) { scaleBatchOnGpu(gpu, batch, alphas); });
}

} // namespace gmx::prim::detail
