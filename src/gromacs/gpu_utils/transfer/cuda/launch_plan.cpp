#include "gromacs/gpu_utils/transfer/cuda/launch_plan.h"

#include <algorithm>
#include <climits>

#include "gromacs/gpu_utils/transfer/plan/element_operation.h"

namespace gmx::prim::detail
{
namespace
{

//! These few blocks fill the bus, and leave most of the GPU to other streams.
constexpr int c_busTiles = 64;
constexpr int c_busItemBlocks = 128;
constexpr int c_mostGridRows = 65535;

int quotientUp(int count, int divisor)
{
    return (count + divisor - 1) / divisor;
}

} // namespace

void CopyLaunch::operator()(const GpuStream& stream, const Signal& signal) const
{
    if (const auto* items = std::get_if<Items>(&work))
    {
        launchItems(stream, items->jobs, items->count, blocks, items->repeats, signal);
    }
    else if (const auto* rows = std::get_if<RowJob>(&work))
    {
        launchRows(stream, *rows, signal.mailbox);
    }
    else
    {
        launchTiles(stream, std::get<TileJob>(work), blocks, signal);
    }
}

void LaunchPlanner::add(const CopyTask& task, const AxisRanges& ranges)
{
    const auto repeats = static_cast<unsigned>(ranges.repeats);
    if (ItemJob job; describeItems(task, ranges, direction_, &job))
    {
        // The general operation needs so many registers that it would slow the others down.
        const auto isTyped = [](const ItemJob& one)
        { return one.operation != ElementOperations::c_last; };
        auto* items = std::get_if<CopyLaunch::Items>(&pending_.work);
        if (items == nullptr || items->count == c_tasksPerLaunch || items->repeats != repeats
            || !isTyped(job) || !isTyped(items->jobs[0]))
        {
            flush();
            items = &pending_.work.emplace<CopyLaunch::Items>();
            items->repeats = repeats;
        }
        items->jobs[items->count++] = job;
        pending_.mayFault = pending_.mayFault || task.mayFault();
        return;
    }
    addTiles(task, ranges);
}

void LaunchPlanner::addTiles(const CopyTask& task, const AxisRanges& ranges)
{
    flush();
    const bool isOnDevice = direction_ == Direction::Copy;
    const Tiling tiling = tilingOf(task, ranges, isOnDevice ? 2 * multiprocessors_ : c_busTiles);
    pending_.work = TileJob{ task, tiling, Conversion(task) };
    pending_.blocks = std::min<unsigned>(tiling.tiles, isOnDevice ? INT_MAX : c_busTiles);
    pending_.mayFault = task.mayFault();
}

void LaunchPlanner::addAlone(const CopyTask* chain)
{
    // Tiles take longer to set up, but then need fewer instructions for each scalar.
    constexpr Index c_leastTiledScalars = Index{ 1 } << 21;
    flush();
    if (RowJob job; (chain->followers > 0 || chain->isMapped()) && describeRows(chain, &job))
    {
        pending_.work = job;
        pending_.mayFault = chain->mayFault();
        return;
    }
    for (const CopyTask* link = chain; link <= chain + chain->followers; ++link)
    {
        flush();
        const CopyTask task = chain->followers > 0 ? simplified(*link) : *link;
        const AxisRanges whole = AxisRanges::whole(task);
        task.size() >= c_leastTiledScalars ? addTiles(task, whole) : add(task, whole);
    }
}

void LaunchPlanner::addAll(CopyTasks tasks)
{
    for (const CopyTask* task = tasks.begin(); task != tasks.end(); task += 1 + task->followers)
    {
        const bool isAlone =
                direction_ == Direction::Copy && (task->followers > 0 || tasks.count == 1);
        isAlone ? addAlone(task) : add(*task, AxisRanges::whole(*task));
    }
    flush();
}

void LaunchPlanner::spread(ItemJob* jobs, int count, unsigned repeats)
{
    int passes = 1;
    for (const ItemJob* job = jobs; job != jobs + count; ++job)
    {
        passes = std::max(passes, quotientUp(job->count, job->itemsPerPass));
    }
    // A thread gets more than one item only when every multiprocessor has some blocks.
    const int perBlock =
            std::clamp(quotientUp(passes, 2 * multiprocessors_), 1, 2 * c_itemsInFlight);
    const int most = direction_ == Direction::Copy
                             ? c_mostGridRows
                             : quotientUp(c_busItemBlocks, static_cast<int>(repeats));
    const int passesPerBlock = std::max(perBlock, quotientUp(passes, most));
    const int blocks = quotientUp(passes, passesPerBlock);
    for (ItemJob* job = jobs; job != jobs + count; ++job)
    {
        // Whole warps and cache lines.
        job->itemsPerBlock =
                static_cast<int>(roundedUp(quotientUp(job->count, blocks), job->itemsPerPass));
    }
    pending_.blocks = static_cast<unsigned>(blocks);
}

const CopyLaunch& LaunchPlanner::last()
{
    if (auto* items = std::get_if<CopyLaunch::Items>(&pending_.work))
    {
        spread(items->jobs, items->count, items->repeats);
    }
    return pending_;
}

void LaunchPlanner::flush()
{
    if (pending_.work.index() != 0)
    {
        receiver_(last());
        pending_.work = std::monostate();
        pending_.mayFault = false;
    }
}

} // namespace gmx::prim::detail
