/*! \internal \file
 * \brief A thread's own totals for a ScatterSum, which need no atomic operation.
 *
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_SCATTER_THREAD_TOTALS_H
#define MDPRIM_REDUCTION_SCATTER_THREAD_TOTALS_H

#include <array>
#include <cstring>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "gromacs/reduction/scatter/term_records.h"

namespace gmx::prim::detail
{

class ScatterHost;

//! A direct-mapped cache of pages of quick words.
class ThreadTotals : public ThreadRecords
{
public:
    ThreadTotals() { eraseRecords(); }

    static constexpr int c_pageShift = 7;
    static constexpr Index c_pageWords = Index{ 1 } << c_pageShift;
    //! A record that starts at the end of a page reaches into these further words.
    static constexpr Index c_pagePitch = c_pageWords + ScatterCells::c_lanes;

    //! Starts to gather for \p cells. The pages must be empty.
    void begin(const ScatterCells& cells, ScatterHost* host);

    const ScatterCells& cells() const { return cells_; }

    //! What a loop keeps in registers to find words.
    struct Pages
    {
        std::int64_t* words;
        const Index* tags;
        Index mask;
    };
    Pages pages() { return { words_.get(), tags_.data(), static_cast<Index>(tags_.size()) - 1 }; }

    //! Gives its slot to \p page.
    void load(Index page);

    //! Makes sure that any word can take \p units more, of either sign.
    void reserve(double units)
    {
        reserved_ += units;
        if (reserved_ > 0x1p62)
        {
            flush();
            reserved_ = units;
        }
    }

    //! Adds all pages to the ScatterSum, and empties them.
    void flush();
    //! Forgets the records that a functor left when it threw.
    void eraseRecords()
    {
        std::memset(floats, 0, sizeof(floats));
        std::memset(doubles, 0, sizeof(doubles));
    }

    //! The call and the thread that use it; no call while it is free.
    const void* call = nullptr;
    std::thread::id thread;

private:
    void writeBack(Index slot);

    ScatterCells cells_ = {};
    ScatterHost* host_ = nullptr;
    std::unique_ptr<std::int64_t, void (*)(void*)> words_{ nullptr, nullptr };
    std::vector<Index> tags_;
    std::vector<Index> usedSlots_;
    double reserved_ = 0;
};

//! What a ScatterSum keeps in host memory, so that a warm call allocates nothing.
class ScatterHost
{
public:
    //! Guards `totals`.
    std::mutex mutex;
    std::vector<std::unique_ptr<ThreadTotals>> totals;
    //! A page of quick words is guarded by the lock at its number, modulo their count.
    struct alignas(64) PageLock
    {
        std::mutex mutex;
    };
    std::array<PageLock, 64> pageLocks;
    //! For sums over ranks.
    std::vector<std::int64_t> message, digits;
};

} // namespace gmx::prim::detail

#endif
