#include <algorithm>
#include <numeric>

#include <omp.h>

#include "gromacs/sorting/benchmarks/workload.h"
#include "gromacs/sorting/scan.h"
#include "gromacs/sorting/select.h"
#include "gromacs/sorting/sort.h"

namespace gmx::prim::test
{
namespace
{

//! The standard library has one thread, so the goal is for one. All threads must be no slower.
void compareWithPeer(const Compare& compare, const std::function<void(const Stream&)>& ours,
                     const std::string& name, double goal, const std::function<void()>& peer)
{
    const Stream stream(Device::cpu());
    const int threads = omp_get_max_threads();
    const auto onThreads = [&](int count) -> Timer
    {
        return [count, threads, timer = wallTimer([&] { ours(stream); })]
        {
            omp_set_num_threads(count);
            const double seconds = timer();
            omp_set_num_threads(threads);
            return seconds;
        };
    };
    compare(onThreads(1),
            { { name, goal, wallTimer(peer) }, { "all threads", 0, onThreads(threads) } });
}

template<typename Offset>
void compareScans(const Compare& compare, const Workload& work)
{
    const auto counts = work.counts();
    std::vector<Offset> offsets(work.atoms);
    compareWithPeer(
            compare, [&](const Stream& stream) { exclusiveScan(stream, counts, offsets); },
            "std::exclusive_scan", 1, [&]
            { std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), Offset{ 0 }); });
}

//! The peer is faster than std::copy_if, whose branch cannot be predicted.
void compareSelections(const Compare& compare, const Workload& work)
{
    const auto flags = work.flags();
    std::vector<int> indices(work.atoms);
    compareWithPeer(
            compare, [&](const Stream& stream) { select(stream, flags, indices); },
            "a loop with no branch", 1,
            [&]
            {
                int* next = indices.data();
                for (int i = 0; i < work.atoms; ++i)
                {
                    *next = i;
                    next += flags[i] != 0 ? 1 : 0;
                }
            });
}

//! Sets of keys that take turns, since a core learns the branches of a short sort by heart.
template<typename Key>
class ChangingKeys
{
public:
    ChangingKeys(Workload work, std::vector<Key> (Workload::*draw)() const)
    {
        for (Index drawn = 0; drawn < 100000; drawn += work.atoms, ++work.seed)
        {
            sets_.push_back((work.*draw)());
        }
    }

    const std::vector<Key>& next() { return sets_[turn_++ % sets_.size()]; }

private:
    std::vector<std::vector<Key>> sets_;
    std::size_t turn_ = 0;
};

//! Sorts each key with its index in one word, which is faster than std::stable_sort.
template<typename Word, typename Key>
void sortPacked(const std::vector<Key>& keys, std::vector<Word>& words, std::vector<int>& order)
{
    const int indexBits = 64 - __builtin_clzll(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i)
    {
        words[i] = static_cast<Word>(keys[i]) << indexBits | i;
    }
    std::sort(words.begin(), words.end());
    std::transform(words.begin(), words.end(), order.begin(),
                   [=](Word word) { return static_cast<int>(word & ((1U << indexBits) - 1)); });
}

void compareCellSorts(const Compare& compare, const Workload& work)
{
    ChangingKeys sets(work, &Workload::cells);
    std::vector<std::uint64_t> words(work.atoms);
    std::vector<int> order(work.atoms);
    std::vector<int> starts(work.cellCount() + 1);
    compareWithPeer(
            compare, [&](const Stream& stream)
            { sortByKey(stream, sets.next(), work.cellCount(), order, starts); }, "std::sort", 2,
            [&]
            {
                const std::vector<int>& keys = sets.next();
                sortPacked(keys, words, order);
                std::fill(starts.begin(), starts.end(), 0);
                for (const int key : keys)
                {
                    ++starts[key + 1];
                }
                std::partial_sum(starts.begin(), starts.end(), starts.begin());
            });
}

void compareWideSorts(const Compare& compare, const Workload& work)
{
    ChangingKeys sets(work, &Workload::wideKeys);
    const bool fits64Bits = work.atoms < Index{ 1 } << 22;
    std::vector<std::uint64_t> words(fits64Bits ? work.atoms : 0);
    std::vector<__uint128_t> longWords(fits64Bits ? 0 : work.atoms);
    std::vector<int> order(work.atoms);
    compareWithPeer(
            compare, [&](const Stream& stream)
            { sortByKey(stream, sets.next(), work.wideKeyCount(), order); }, "std::sort", 2,
            [&]
            {
                fits64Bits ? sortPacked(sets.next(), words, order)
                           : sortPacked(sets.next(), longWords, order);
            });
}

const BenchmarkSuite c_suite(
        []
        {
            addAtEachSize("cpu/exclusiveScan/int32", compareScans<int>);
            addAtEachSize("cpu/exclusiveScan/int64", compareScans<Index>);
            addAtEachSize("cpu/select", compareSelections);
            addAtEachSize("cpu/sortByKey/cells", compareCellSorts);
            addAtEachSize("cpu/sortByKey/wide", compareWideSorts);
        });

} // namespace
} // namespace gmx::prim::test
