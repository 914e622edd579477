#include "gromacs/reduction/scatter/thread_totals.h"

#include <algorithm>

#include "gromacs/gpu_utils/cpu/host_memory.h"
#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/gpu_utils/cpu/tuning.h"
#include "gromacs/reduction/scatter/cpu_scatter.h"

namespace gmx::prim::detail
{

namespace
{

constexpr Index c_noPage = -1;
//! About 2 MB, which holds the forces of 65,536 atoms.
constexpr Index c_mostPages = 2048;
constexpr std::int64_t c_largestQuickWord = (std::int64_t{ 1 } << 62) - (std::int64_t{ 1 } << 20);

//! Moves \p count words that lie in one page, from quick word \p first on, to the ScatterSum.
void moveWords(const ScatterCells& cells, ScatterHost* host, Index first, std::int64_t* words,
               Index count)
{
    const auto page = static_cast<std::size_t>(first >> ThreadTotals::c_pageShift);
    const std::lock_guard lock(host->pageLocks[page % host->pageLocks.size()].mutex);
    std::int64_t* const quick = cells.quick + first;
    count = std::min(count, cells.items * cells.quickPitch - first);
    for (Index i = 0; i < count; ++i)
    {
        quick[i] += std::exchange(words[i], 0);
        if (!MDPRIM_LIKELY(std::abs(quick[i]) <= c_largestQuickWord))
        {
            cells.addWideUnits((first + i) / cells.quickPitch, (first + i) % cells.quickPitch,
                               std::exchange(quick[i], 0));
        }
    }
}

//! Lends each thread of one call its totals, and at the end adds them all to the ScatterSum.
class ScatterCall
{
public:
    ScatterCall(const ScatterCells& cells, ScatterHost* host) : cells_(cells), host_(host) {}

    ThreadTotals& totalsOfThisThread()
    {
        const std::lock_guard lock(host_->mutex);
        const std::thread::id thread = std::this_thread::get_id();
        auto& all = host_->totals;
        const auto find = [&](const void* call, bool isOfAnyThread)
        {
            return std::find_if(all.begin(), all.end(),
                                [&](const auto& totals)
                                {
                                    return totals->call == call
                                           && (isOfAnyThread || totals->thread == thread);
                                });
        };
        auto found = find(this, false);
        if (found == all.end())
        {
            // Its own from an earlier call are still in its cache.
            found = find(nullptr, false);
            found = found != all.end() ? found : find(nullptr, true);
            found = found != all.end() ? found
                                       : all.insert(found, std::make_unique<ThreadTotals>());
            (*found)->begin(cells_, host_);
            (*found)->call = this;
            (*found)->thread = thread;
            ++lent_;
        }
        return **found;
    }

    void finish(bool hasFailed)
    {
        onThreads(lent_ > 1, [&](int /*thread*/, int /*threads*/) { giveBack(false, hasFailed); });
        giveBack(true, hasFailed);
    }

private:
    void giveBack(bool isOfAnyThread, bool hasFailed)
    {
        std::unique_lock lock(host_->mutex);
        for (std::size_t i = 0; i < host_->totals.size(); ++i)
        {
            ThreadTotals& totals = *host_->totals[i];
            if (totals.call == this
                && (isOfAnyThread || totals.thread == std::this_thread::get_id()))
            {
                lock.unlock();
                totals.flush();
                if (hasFailed)
                {
                    totals.eraseRecords();
                }
                lock.lock();
                totals.call = nullptr;
            }
        }
    }

    const ScatterCells& cells_;
    ScatterHost* host_;
    int lent_ = 0;
};

} // namespace

void ThreadTotals::begin(const ScatterCells& cells, ScatterHost* host)
{
    const Index needed = (cells.items * cells.quickPitch >> c_pageShift) + 1;
    Index pages = 1;
    while (pages < std::min(needed, c_mostPages))
    {
        pages *= 2;
    }
    if (pages > static_cast<Index>(tags_.size()))
    {
        const auto count = static_cast<std::size_t>(pages * c_pagePitch);
        usedSlots_.reserve(static_cast<std::size_t>(pages));
        words_ = { static_cast<std::int64_t*>(
                           allocateHost(count * sizeof(std::int64_t), c_lineBytes)),
                   std::free };
        std::fill_n(words_.get(), count, 0);
        tags_.assign(static_cast<std::size_t>(pages), c_noPage);
    }
    cells_ = cells;
    host_ = host;
}

void ThreadTotals::writeBack(Index slot)
{
    std::int64_t* const words = words_.get() + slot * c_pagePitch;
    const Index first = tags_[slot] << c_pageShift;
    moveWords(cells_, host_, first, words, c_pageWords);
    if (std::any_of(words + c_pageWords, words + c_pagePitch,
                    [](std::int64_t word) { return word != 0; }))
    {
        moveWords(cells_, host_, first + c_pageWords, words + c_pageWords,
                  c_pagePitch - c_pageWords);
    }
}

void ThreadTotals::load(Index page)
{
    const Index slot = page & pages().mask;
    if (tags_[slot] == c_noPage)
    {
        usedSlots_.push_back(slot);
    }
    else
    {
        writeBack(slot);
    }
    tags_[slot] = page;
}

void ThreadTotals::flush()
{
    for (const Index slot : usedSlots_)
    {
        writeBack(slot);
        tags_[slot] = c_noPage;
    }
    usedSlots_.clear();
    reserved_ = 0;
}

void scatterSpans(const ScatterCells& cells, ScatterHost* host, const SegmentTable& segments,
                  SumArray* sums,
                  FunctionRef<void(ThreadRecords&, SumArray*, const SegmentSpan&)> run)
{
    ScatterCall call(cells, host);
    const auto runSpan = [&](const SegmentSpan& span)
    {
        ThreadTotals& totals = call.totalsOfThisThread();
        if (sums == nullptr)
        {
            run(totals, nullptr, span);
        }
        else
        {
            sums->contribute([&](SumArray& own) { run(totals, &own, span); });
        }
    };
    try
    {
        forEachSpan(segments, runSpan);
    }
    catch (...)
    {
        call.finish(true);
        throw;
    }
    call.finish(false);
}

} // namespace gmx::prim::detail
