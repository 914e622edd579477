// Transfers whose host side is memory that queued work on the GPU uses too.
#include <chrono>
#include <memory>
#include <numeric>
#include <thread>

#include <cuda_runtime_api.h>
#include <gmock/gmock.h>

#include "gromacs/gpu_utils/pinned_vector.h"
#include "gromacs/gpu_utils/prepared_transfer.h"
#include "testutils/captured_graph.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

using testing::Each;

class TransferMemoryTest : public DeviceTest
{
public:
    //! Keeps the stream busy for long enough that the host runs ahead.
    void stall() const
    {
        const auto sleep = [](void* /*data*/)
        { std::this_thread::sleep_for(std::chrono::milliseconds(20)); };
        ASSERT_EQ(cudaLaunchHostFunc(stream().native(), sleep, nullptr), cudaSuccess);
    }

    static std::shared_ptr<double> managedOnes(Index count)
    {
        void* memory = nullptr;
        EXPECT_EQ(cudaMallocManaged(&memory, count * sizeof(double)), cudaSuccess);
        std::fill_n(static_cast<double*>(memory), count, 1);
        return { static_cast<double*>(memory), cudaFree };
    }
};

TEST_P(TransferMemoryTest, AnUploadSeesWhatAQueuedKernelWritesToManagedMemory)
{
    for (const Index count : { 100, 500000 })
    {
        DeviceArray<float> array(stream(), count);
        for (const bool isAsync : { false, true })
        {
            const auto memory = managedOnes(count);
            const View<double> host = viewOf(memory.get(), count);
            upload(stream(), host, array);
            fill(stream(), viewOf(memory.get(), count, device()), 3);
            stall();
            fill(stream(), viewOf(memory.get(), count, device()), 2);
            isAsync ? uploadAsync(stream(), host, array).wait() : upload(stream(), host, array);
            std::fill(host.begin(), host.end(), 0);
            EXPECT_THAT(toHost(array), Each(2));
        }
    }
}

TEST_P(TransferMemoryTest, ADownloadIntoManagedMemoryLiesBetweenTheKernelsAroundIt)
{
    const Index count = 100000;
    const auto memory = managedOnes(count);
    const View<double> there = viewOf(memory.get(), count, device());
    const DeviceArray<float> fives = toDevice(std::vector<float>(count, 5));
    DeviceArray<float> later(stream(), count);
    stall();
    fill(stream(), there, 2);
    PendingTransfer pending =
            downloadAsync(stream(), fives, viewOf(memory.get(), count), TransferOptions().add());
    copy(stream(), there, later);
    pending.wait();
    EXPECT_THAT(toHost(later), Each(7));
    EXPECT_THAT(std::vector(memory.get(), memory.get() + count), Each(7));
}

TEST_P(TransferMemoryTest, AnUploadSeesWhatIsQueuedForPinnedLowWords)
{
    const std::vector<float> high(1000, 1);
    const PinnedVector<float> low(1000, 0);
    DeviceArray<double> array(stream(), 1000);
    upload(stream(), highAndLow(high, low), array);
    const View<float> there = viewOf(const_cast<float*>(low.data()), 1000, device());
    fill(stream(), there, 0);
    stall();
    fill(stream(), there, 0x1p-30F);
    upload(stream(), highAndLow(high, low), array);
    EXPECT_THAT(toHost(array), Each(1 + 0x1p-30));
}

TEST_P(TransferMemoryTest, AMapSeesWhatIsQueuedForPinnedIndices)
{
    PinnedVector<int> indices(2, -1);
    const View<int> there = viewOf(indices.data(), 2, device());
    fill(stream(), there, -1);
    stall();
    fill(stream(), there, 1);
    IndexMap map(stream());
    map.assign(stream(), indices, 2);
    EXPECT_EQ(map.duplicate(), 1);
}

TEST_P(TransferMemoryTest, ManyAssignmentsBehindAStallEachKeepTheirIndices)
{
    const DeviceArray<int> powers = toDevice(std::vector<int>{ 1, 2, 4, 8, 16, 32 });
    DeviceArray<int> total(stream(), 5000);
    IndexMap map(stream());
    for (int round = 0; round < 2; ++round)
    {
        total.clear(stream());
        stall();
        for (int index = 0; index < 6; ++index)
        {
            map.assign(stream(), std::vector<int>(5000, index), 6);
            copy(stream(), powers, total, TransferOptions().gather(map).add());
        }
        EXPECT_THAT(toHost(total), Each(63));
    }
}

TEST_P(TransferMemoryTest, AGraphReplaysAPreparedStep)
{
    const Index count = 3000;
    PinnedVector<double> x(count), f(count);
    std::vector<double> unpinned(count);
    DeviceArray<float> onGrid(stream(), count), forces(stream(), count);
    const DeviceArray<float> mesh = toDevice(std::vector<float>(count, 10));
    std::vector<int> reversal(count);
    std::iota(reversal.rbegin(), reversal.rend(), 0);
    const IndexMap map(stream(), reversal, count);
    PreparedTransfer up = prepareUpload(stream(), x, onGrid, TransferOptions().gather(map));
    PreparedTransfer sum = prepareCopy(stream(), onGrid, forces,
                                       TransferOptions().gather(map).plus(mesh).clearSource());
    PreparedDownload down = prepareDownload(stream(), forces, f, TransferOptions().add());
    PreparedDownload refused = prepareDownload(stream(), forces, unpinned);
    const CapturedGraph graph(stream(),
                              [&]
                              {
                                  up.run();
                                  sum.run();
                                  down.run();
                                  EXPECT_THROW(refused.run(), std::logic_error);
                              });
    EXPECT_EQ(graph.nodes(), 3U);
    for (int step = 0; step < 2; ++step)
    {
        std::iota(x.begin(), x.end(), step);
        graph.replay(stream());
        stream().synchronize();
    }
    for (Index i = 0; i < count; ++i)
    {
        ASSERT_EQ(f[i], 2 * i + 21);
    }
    EXPECT_THAT(toHost(onGrid), Each(0));
}

TEST_P(TransferMemoryTest, AssigningAndFetchingDoNotWaitForTheStream)
{
    const std::vector<int> indices(20000, 1);
    const DeviceArray<int> onDevice = toDevice(indices);
    std::vector<int> host(20000);
    IndexMap map(stream());
    PreparedDownload down = prepareDownload(stream(), onDevice, host);
    Event stalled(device());
    for (const bool isWarm : { false, true })
    {
        stall();
        stalled.record(stream());
        for (int round = 0; round < 3; ++round)
        {
            map.assign(stream(), indices, 2);
            map.assign(stream(), onDevice, 2);
        }
        down.fetch();
        // Launches block under a sanitizer or debugger.
        EXPECT_TRUE(!isWarm || !stalled.isReady()
                    || std::getenv("NV_SANITIZER_INJECTION_PORT_BASE") != nullptr);
        down.deliver();
    }
    EXPECT_EQ(host, indices);
}

MDPRIM_TEST_ON_GPU(TransferMemoryTest);

} // namespace
} // namespace gmx::prim::test
