#include "gromacs/linearalgebra/detail/updates.h"

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/linearalgebra/cpu/lines.h"
#include "gromacs/linearalgebra/cpu/update_kernels.h"

namespace gmx::prim::detail
{
namespace
{

void updateShare(Update kind, const BlasPlan& plan, const FactorTable* alpha,
                 const FactorTable* beta, int part, int parts)
{
    const LineUpdater updateLine = lineUpdater(kind, plan.type);
    const auto updateRun = [&](const Run& run, Index component)
    { updateLine(alpha, lineOf(plan, run, 1), beta, lineOf(plan, run, 0), component); };
    const DefaultFloatMode mode;
    forEachComponentRun(plan, part, parts, updateRun);
}

//! Whether each number of \p member takes a cache line, which its neighbours may share.
bool isColumn(const BatchMember& member)
{
    return member.line.count > 0 && member.pitch >= c_lineBytes;
}

//! Scales members that are all columns, or one line, which the calling thread has to itself.
void scaleLines(const BatchMember* first, const BatchMember* end, LineUpdater scaleLine,
                Index numberBytes, const FactorTable& alphas)
{
    // Columns take turns on so many rows, which then stay in the first cache and its page table.
    const Index turn = end - first > 1 ? 64 : first->count;
    for (Index done = 0, longest = 1; done < longest; done += turn)
    {
        for (const BatchMember* member = first; member != end; ++member)
        {
            const Line& line = member->line;
            longest = std::max(longest, line.count);
            if (done < line.count)
            {
                const Line piece = { static_cast<char*>(line.data)
                                             + done * line.increment * numberBytes,
                                     line.increment, std::min(turn, line.count - done) };
                scaleLine(nullptr, piece, &alphas, piece, member->index);
            }
        }
    }
}

} // namespace

void updateOnCpu(Update kind, const BlasPlan& plan, const FactorTable* alpha,
                 const FactorTable* beta)
{
    onThreads(isWorthThreads(plan.size(), plan.type), [&](int thread, int threads)
              { updateShare(kind, plan, alpha, beta, thread, threads); });
}

void scaleBatchOnCpu(const ViewBatch& batch, const BatchMembers& members, const FactorTable& alphas)
{
    constexpr Index c_columnsAtOnce = 32;
    const LineUpdater scaleLine = lineUpdater(Update::Scale, members.type);
    // An array that is a small part of one thread's share goes to the thread in whose share it
    // starts.
    const auto scaleShare = [&](int thread, int threads)
    {
        const DefaultFloatMode mode;
        const Share share = shareOf(members.size, thread, threads);
        const Index largestOwn = threads > 1 ? members.size / (2 * threads) : members.size;
        Index start = 0;
        const auto isOwn = [&](const BatchMember& member)
        {
            return member.count <= largestOwn && start >= share.first
                   && start < share.first + share.count;
        };
        for (const BatchMember* next = members.first; next != members.end;)
        {
            const BatchMember* const member = next++;
            const bool isShared = member->count > largestOwn;
            const bool isMine = isOwn(*member);
            start += member->count;
            if (isMine && member->line.count > 0)
            {
                while (isColumn(*member) && next != members.end && next - member < c_columnsAtOnce
                       && isColumn(*next) && isOwn(*next))
                {
                    start += next++->count;
                }
                scaleLines(member, next, scaleLine, sizeOf(members.type), alphas);
            }
            else if (isMine || isShared)
            {
                const FactorTable alpha = columnOf(alphas, member->index);
                updateShare(Update::Scale, planOf(batch[member->index]), nullptr, &alpha,
                            isShared ? thread : 0, isShared ? threads : 1);
            }
        }
    };
    onThreads(isWorthThreads(members.size, members.type), scaleShare);
}

} // namespace gmx::prim::detail
