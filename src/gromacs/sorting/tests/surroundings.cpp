#include "gromacs/sorting/scan.h"
#include "gromacs/sorting/select.h"
#include "gromacs/sorting/sort.h"
#include "gromacs/sorting/tests/arrays.h"

#ifdef MDPRIM_HAVE_CUDA
#    include "testutils/captured_graph.h"
#endif

namespace gmx::prim::test
{
namespace
{

//! Makes each call once, with all results in one array.
class AllCalls
{
public:
    AllCalls(const Stream& stream, Index size) :
        stream_(stream), size_(size), keys_(stream, size),
        results_(stream, 3 * size + c_keyCount + 2)
    {}

    void drawKeys(std::uint64_t seed)
    {
        Random random(seed);
        std::vector<int> keys(size_);
        for (int& key : keys)
        {
            key = static_cast<int>(random() % c_keyCount);
        }
        upload(stream_, viewOf(keys), keys_.view());
        results_.clear(stream_);
    }

    void run()
    {
        const View<int> all = results_.view();
        exclusiveScan(stream_, keys_, all.slice(0, size_));
        select(stream_, keys_, all.slice(size_, size_), all.slice(3 * size_, 1));
        sortByKey(stream_, keys_, c_keyCount, all.slice(2 * size_, size_),
                  all.slice(3 * size_ + 1, c_keyCount + 1));
    }

    std::vector<int> results() const
    {
        std::vector<int> values(results_.size());
        download(stream_, results_.view(), viewOf(values));
        return values;
    }

private:
    static constexpr Index c_keyCount = 500;

    Stream stream_;
    Index size_;
    DeviceArray<int> keys_, results_;
};

std::vector<int> resultsOn(const Stream& stream, Index size, std::uint64_t seed)
{
    AllCalls calls(stream, size);
    calls.drawKeys(seed);
    calls.run();
    return calls.results();
}

TEST(SurroundingsTest, AnEnginesThreadsMayShareACpuStream)
{
    const Stream stream(Device::cpu());
    const auto sizeOf = [](int job) { return 70000 + 30000 * job; };
    std::vector<std::vector<int>> results(4);
#pragma omp parallel for num_threads(3)
    for (int job = 0; job < 4; ++job)
    {
        results[job] = resultsOn(stream, sizeOf(job), job);
    }
    for (int job = 0; job < 4; ++job)
    {
        EXPECT_EQ(results[job], resultsOn(stream, sizeOf(job), job));
    }
}

#ifdef MDPRIM_HAVE_CUDA

using GraphTest = DeviceTest;

TEST_P(GraphTest, ReplaysOnNewKeysAfterTheStreamHasSortedMore)
{
    for (const Index size : { Index{ 1000 }, Index{ 30000 }, sizeForTest(620000, 0) })
    {
        AllCalls calls(stream(), size);
        const CapturedGraph graph(stream(), [&] { calls.run(); });
        for (const int seed : { 1, 2 })
        {
            EXPECT_EQ(resultsOn(stream(), 2 * size, seed),
                      resultsOn(Stream(Device::cpu()), 2 * size, seed));
            calls.drawKeys(seed);
            graph.replay(stream());
            EXPECT_EQ(calls.results(), resultsOn(Stream(Device::cpu()), size, seed));
        }
    }
}

MDPRIM_TEST_ON_GPU(GraphTest);

#endif

} // namespace
} // namespace gmx::prim::test
