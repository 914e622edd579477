// What must hold while a GPU stream is stalled, borrowed or captured.
#include <cuda_runtime_api.h>
#include <gmock/gmock.h>

#include "gromacs/gpu_utils/errors.h"
#include "gromacs/gpu_utils/pinned_vector.h"
#include "testutils/captured_graph.h"
#include "testutils/device_test.h"
#include "testutils/stall.h"

namespace gmx::prim::test
{
namespace
{

template<typename Vector>
bool allEqual(const Vector& values, double expected)
{
    return std::all_of(values.begin(), values.end(),
                       [&](double value) { return value == expected; });
}

class StreamOrderTest : public DeviceTest
{
protected:
    void TearDown() override
    {
        if (!IsSkipped())
        {
            EXPECT_EQ(cudaGetLastError(), cudaSuccess);
        }
    }
};

TEST_P(StreamOrderTest, TheSourceMayChangeOnceUploadReturns)
{
    const auto check = [&](auto source)
    {
        DeviceArray<float> array(stream(), static_cast<Index>(source.size()));
        upload(stream(), viewOf(source), array.view());
        array.clear(stream());
        stall(stream());
        upload(stream(), viewOf(source), array.view());
        std::fill(source.begin(), source.end(), 0);
        EXPECT_TRUE(allEqual(toHost(array), 1));
    };
    for (const std::size_t count : { 100, 1000000 })
    {
        check(std::vector<double>(count, 1));
        check(PinnedVector<double>(count, 1));
        check(PinnedVector<float>(count, 1));
    }
}

TEST_P(StreamOrderTest, ManyUploadsBehindAStallEachKeepTheirValues)
{
    DeviceArray<float> total(stream(), 10000);
    stall(stream());
    for (int step = 1; step <= 100; ++step)
    {
        const std::vector<float> values(10000, static_cast<float>(step));
        upload(stream(), viewOf(values), total.view(), TransferOptions().add());
    }
    EXPECT_TRUE(allEqual(toHost(total), 5050));
}

TEST_P(StreamOrderTest, AnUploadSeesWhatQueuedWorkWritesToPinnedMemory)
{
    const Index count = 500000;
    const DeviceArray<double> twos = toDevice(std::vector<double>(count, 2));
    DeviceArray<float> array(stream(), count);
    for (const bool isAsync : { false, true })
    {
        PinnedVector<double> host(count, 1);
        stall(stream());
        ASSERT_EQ(cudaMemcpyAsync(host.data(), twos.data(), count * sizeof(double),
                                  cudaMemcpyDefault, stream().native()),
                  cudaSuccess);
        isAsync ? uploadAsync(stream(), viewOf(host), array.view()).wait()
                : upload(stream(), viewOf(host), array.view());
        EXPECT_TRUE(allEqual(toHost(array), 2));
    }
}

TEST_P(StreamOrderTest, AsynchronousTransfersDoNotWaitForTheStream)
{
    PinnedVector<double> source(100000, 3);
    std::vector<double> result(100000);
    DeviceArray<float> array(stream(), 100000);
    download(stream(), array.view(), viewOf(result));
    Event stalled(device());
    stall(stream());
    stalled.record(stream());
    {
        const PendingTransfer up = uploadAsync(stream(), viewOf(source), array.view());
        const PendingTransfer down = downloadAsync(stream(), array.view(), viewOf(result));
        EXPECT_TRUE(!stalled.isReady() || isUnderGpuSanitizer());
    }
    EXPECT_TRUE(stalled.isReady());
    EXPECT_TRUE(allEqual(result, 3));
}

TEST_P(StreamOrderTest, GrowthFreesTheOldMemoryAfterTheWorkOnIt)
{
    DeviceArray<float> array(stream(), 1000);
    array.fill(stream(), 1);
    stall(stream());
    array.clear(stream());
    array.resize(stream(), 100000);
    DeviceArray<float> successor(stream(), 1000);
    successor.fill(stream(), 5);
    EXPECT_TRUE(allEqual(toHost(array), 0));
    EXPECT_TRUE(allEqual(toHost(successor), 5));
}

TEST_P(StreamOrderTest, ValuesFilledOnOneStreamSurviveGrowthOnAnother)
{
    const Stream other(device());
    DeviceArray<float> array(other, 1000);
    stall(other);
    array.fill(other, 7);
    array.resize(stream(), 100000);
    std::vector<float> values = toHost(array);
    values.resize(1000);
    EXPECT_TRUE(allEqual(values, 7));
}

TEST_P(StreamOrderTest, PinningOverAnotherPinWorks)
{
    std::vector<double> values(300000, 4);
    DeviceArray<double> array(stream(), 300000);
    const ScopedPin head(viewOf(values).slice(0, 100000));
    const ScopedPin tail(viewOf(values).slice(200000, 100000));
    {
        const ScopedPin whole(viewOf(values));
        EXPECT_TRUE(head.ownsPin() && !whole.ownsPin());
        upload(stream(), viewOf(values), array.view());
        download(stream(), array.view(), viewOf(values), TransferOptions().times(2));
    }
    EXPECT_TRUE(allEqual(values, 8));
    cudaPointerAttributes attributes{};
    ASSERT_EQ(cudaPointerGetAttributes(&attributes, values.data()), cudaSuccess);
    EXPECT_EQ(attributes.type, cudaMemoryTypeHost);
}

TEST_P(StreamOrderTest, BorrowsAnEnginesStreamAndMemory)
{
    cudaStream_t native = nullptr;
    void* memory = nullptr;
    ASSERT_EQ(cudaStreamCreate(&native), cudaSuccess);
    ASSERT_EQ(cudaMalloc(&memory, 8), cudaSuccess);
    float result[2] = {};
    for (cudaStream_t borrowed : { native, cudaStream_t{ nullptr } })
    {
        const double values[] = { 1, borrowed == native ? 2.0 : 3.0 };
        upload(Stream(borrowed), viewOf(values), viewOf(static_cast<float*>(memory), 2, device()));
        ASSERT_EQ(cudaMemcpy(result, memory, 8, cudaMemcpyDefault), cudaSuccess);
        EXPECT_THAT(result, testing::ElementsAre(1, values[1]));
    }
    EXPECT_EQ(cudaStreamDestroy(native), cudaSuccess);
    EXPECT_EQ(cudaFree(memory), cudaSuccess);
}

TEST_P(StreamOrderTest, AGraphReplaysClearFillAndCopy)
{
    DeviceArray<double> source(stream(), Layout::rows(1000, 3));
    DeviceArray<int> total(stream(), Layout::planes(1000, 3));
    std::vector<double> host(3000);
    const auto step = [&]
    {
        source.clear(stream());
        fill(stream(), source.view(), 2);
        copy(stream(), source.view(), total.view(), TransferOptions().add());
        EXPECT_THROW(download(stream(), source.view(), viewOf(host.data(), source.layout())),
                     std::logic_error);
    };
    const CapturedGraph graph(stream(), step);
    graph.replay(stream());
    graph.replay(stream());
    EXPECT_TRUE(allEqual(toHost(total), 4));
}

MDPRIM_TEST_ON_GPU(StreamOrderTest);

} // namespace
} // namespace gmx::prim::test
