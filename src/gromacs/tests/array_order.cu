// Whole arrays, and streams, that pass between streams and threads.
#include <functional>
#include <optional>
#include <random>
#include <thread>
#include <tuple>

#include <gmock/gmock.h>

#include "gromacs/gpu_utils/pinned_vector.h"
#include "gromacs/linearalgebra/blas1.h"
#include "gromacs/reduction/reduce.h"
#include "gromacs/reduction/sum.h"
#include "gromacs/tests/engine_step.h"
#include "testutils/device_test.h"
#include "testutils/stall.h"

namespace gmx::prim::test
{
namespace
{

using testing::Each;
using Array = DeviceArray<float>;
using Call = std::function<void(const Stream&, Array&, Array&)>;

class ArrayOrderTest : public DeviceTest
{
protected:
    //! Returns x and y, of one number each, after \p call on \p caller has got them from a stall.
    std::pair<float, float> runBehindStall(const Stream& caller, const Call& call, bool stallsX)
    {
        Array x(stallsX ? stream() : caller, 1);
        Array y(stallsX ? caller : stream(), 1);
        stall(stream());
        x.fill(stallsX ? stream() : caller, 3);
        y.fill(stallsX ? caller : stream(), 5);
        call(caller, x, y);
        stream().synchronize();
        caller.synchronize();
        return { toHost(x)[0], toHost(y)[0] };
    }
};

TEST_P(ArrayOrderTest, EveryOperandOfEveryCallWaitsForItsLastStream)
{
    const Stream other(device());
    const DeviceArray<int> groups(other, 1);
    const Call calls[] = {
        [](auto& s, auto& x, auto& y) { copy(s, x, y); },
        [](auto& s, auto& x, auto& y) { fill(s, y, sum(s, x)); },
        [](auto& s, auto& x, auto& y)
        {
            const std::vector<float> host = prim::toHost(s, x);
            upload(s, host, y);
        },
        [](auto& s, auto& x, auto& y)
        {
            double joined[1] = {};
            download(s, highAndLow(x, y), joined);
            upload(s, joined, y);
        },
        [](auto& s, auto& x, auto& y) { axpy(s, 2, x, y); },
        [](auto& s, auto& x, auto& y) { swap(s, x, y); },
        [](auto& s, auto& x, auto& y) { scal(s, x, y); },
        [](auto& s, auto& x, auto& y) { sum(s, x, y); },
        [](auto& s, auto& x, auto& y) { dot(s, x, x, y); },
        [](auto& s, auto& x, auto& y) { scalAndSumOfSquares(s, 2, x, y); },
        [&](auto& s, auto& x, auto& y) { scalByGroup(s, x, groups, y); },
    };
    for (const Call& call : calls)
    {
        const auto expected = runBehindStall(stream(), call, true);
        runBehindStall(other, call, true); // Loading kernels and allocating hide a missing wait.
        EXPECT_EQ(runBehindStall(other, call, true), expected) << "x of call " << &call - calls;
        EXPECT_EQ(runBehindStall(other, call, false), expected) << "y of call " << &call - calls;
    }
}

TEST_P(ArrayOrderTest, RandomCallsOnThreeStreamsActAsOnOne)
{
    const Stream streams[] = { stream(), Stream(device()), Stream(device()) };
    std::vector<Array> arrays;
    std::vector<float> expected(4);
    for (int i = 0; i < 4; ++i)
    {
        arrays.emplace_back(streams[0], 100);
    }
    std::mt19937 random(3);
    for (int step = 0; step < sizeForTest(400, 80); ++step)
    {
        const Stream& on = streams[random() % 3];
        const auto a = random() % 4;
        const auto b = (a + 1 + random() % 3) % 4;
        if (step % 40 == 5)
        {
            stall(on);
        }
        switch (random() % 4)
        {
            case 0:
                arrays[a] = Array(on, 100);
                expected[a] = 0;
                break;
            case 1:
                arrays[a].setStream(on);
                fill(on, arrays[a].view(), expected[a] = static_cast<float>(step));
                break;
            default: axpy(on, 1, arrays[a], arrays[b]); expected[b] += expected[a];
        }
        if (step % 40 == 39)
        {
            for (int i = 0; i < 4; ++i)
            {
                ASSERT_THAT(prim::toHost(on, arrays[i]), Each(expected[i])) << "at step " << step;
            }
        }
    }
}

TEST_P(ArrayOrderTest, MemoryIsReusedAfterItsReadersAndAKeptTransferFollowsAMove)
{
    const Stream other(device());
    std::optional<Array> first(std::in_place, stream(), 1000);
    Array result(other, 1000);
    const std::vector<Transfer> kept = { { *first, result } };
    std::optional<Array> moved = std::exchange(first, std::nullopt);
    for (const float value : { 1.0F, 2.0F })
    {
        stall(stream());
        moved->fill(stream(), value);
        copy(other, kept);
        EXPECT_THAT(prim::toHost(other, result), Each(value));
    }

    stall(other);
    copy(other, kept);
    const float* const address = moved->data();
    moved.reset();
    const Array successor(stream(), 1000);
    EXPECT_EQ(successor.data(), address);
    EXPECT_THAT(prim::toHost(other, result), Each(2));
}

TEST_P(ArrayOrderTest, AReaderSeesWhatAKeptViewWroteSince)
{
    const Stream other(device());
    Array array(stream(), 1000);
    const View<float> view = array.view();
    for (const float value : { 1.0F, 2.0F, 3.0F })
    {
        stall(stream());
        fill(stream(), view, value);
        EXPECT_EQ(sum(other, array), 1000 * value);
    }
}

TEST_P(ArrayOrderTest, AnArrayOutlivesTheBorrowedStreamsThatItWasPassedTo)
{
    Array array(stream(), 1000);
    for (const float value : { 1.0F, 2.0F })
    {
        cudaStream_t native = nullptr;
        ASSERT_EQ(cudaStreamCreateWithFlags(&native, cudaStreamNonBlocking), cudaSuccess);
        stall(Stream(native));
        fill(Stream(native), array, value);
        ASSERT_EQ(cudaStreamDestroy(native), cudaSuccess);
        EXPECT_EQ(sum(stream(), array), 1000 * value);
    }
}

TEST_P(ArrayOrderTest, ThreadsReadOneArrayOnTheirOwnStreams)
{
    Array array(stream(), 1000);
    stall(stream());
    array.fill(stream(), 2);
    std::thread threads[6];
    for (std::thread& thread : threads)
    {
        thread = std::thread(
                [&]
                {
                    const Stream own(device());
                    for (int turn = 0; turn < sizeForTest(20, 2); ++turn)
                    {
                        EXPECT_EQ(sum(own, std::as_const(array)), 2000);
                    }
                });
    }
    for (std::thread& thread : threads)
    {
        thread.join();
    }
}

TEST_P(ArrayOrderTest, ThreadsShareOneStream)
{
    std::thread threads[4];
    for (int i = 0; i < 4; ++i)
    {
        threads[i] = std::thread(
                [this, i]
                {
                    ToyEngine engine(stream());
                    for (Index turn = 0; turn < sizeForTest(200, 3); ++turn)
                    {
                        engine.setAtoms(100 + 3000 * i + turn);
                        EXPECT_TRUE(engine.step());
                    }
                });
    }
    for (std::thread& thread : threads)
    {
        thread.join();
    }
}

struct OneForEachIndex
{
    MDPRIM_HOST_DEVICE float operator()(Index /*segment*/, Index /*index*/) const { return 1; }
};

TEST_P(ArrayOrderTest, SegmentsServeAnotherStreamAndMayDieFirst)
{
    const Stream other(device());
    Array sums(other, 2);
    for (const int end : { 10, 20 })
    {
        {
            const Segments segments = Segments::fromOffsets(stream(), std::vector{ 0, 3, end });
            stall(other);
            reduce(other, segments, OneForEachIndex(), sums);
        }
        const DeviceArray<Index> successor(stream(), 3);
        EXPECT_THAT(toHost(sums), testing::ElementsAre(3, end - 3));
    }
}

TEST_P(ArrayOrderTest, APerThreadStreamIsWaitedForOnAnotherThread)
{
    const auto check = [&](auto host)
    {
        const Stream perThread(cudaStreamPerThread);
        Array array(perThread, static_cast<Index>(host.size()));
        download(perThread, array, host);
        for (const float value : { 1.0F, 2.0F })
        {
            std::optional<PendingTransfer> pending;
            const std::function<void()> start = [&]
            {
                stall(perThread);
                array.fill(perThread, value);
                pending = downloadAsync(perThread, array, host);
            };
            const std::function<void()> wait = [&] { pending->wait(); };
            value == 1 ? start() : std::thread(start).join();
            value == 1 ? std::thread(wait).join() : wait();
            EXPECT_THAT(host, Each(value));
        }
        stall(perThread);
        array.fill(perThread, 3);
        std::thread([&] { download(perThread, array.view(), host); }).join();
        EXPECT_THAT(host, Each(3));
    };
    check(std::vector<double>(200000));
    check(std::vector<float>(100));
    check(PinnedVector<float>(100));
}

TEST_P(ArrayOrderTest, APointerOnTheWrongSideIsRefused)
{
    Array array = toDevice(std::vector<float>{ 1, 2, 3 });
    std::vector<float> values = { 4, 5, 6 };
    const View<float> notHost = viewOf(array.data(), 3);
    const View<float> notGpu = viewOf(values.data(), 3, device());
    const Stream cpu(Device::cpu());
    for (const auto& [on, right, wrong] :
         { std::tuple(stream(), array.view(), notGpu), std::tuple(cpu, viewOf(values), notHost) })
    {
        EXPECT_THROW(sum(on, wrong), std::invalid_argument);
        EXPECT_THROW(scal(on, 2, wrong), std::invalid_argument);
        EXPECT_THROW(axpy(on, 2, wrong, right), std::invalid_argument);
        EXPECT_THROW(dot(on, right, wrong), std::invalid_argument);
        EXPECT_THROW(iamax(on, wrong), std::invalid_argument);
        EXPECT_THROW(scalBatch(on, 2, { wrong }), std::invalid_argument);
        EXPECT_THROW(copy(on, wrong, right), std::invalid_argument);
        EXPECT_THROW(fill(on, wrong, 0), std::invalid_argument);
        for (const View<float>& one : { notHost.slice(0, 1), notGpu.slice(0, 1) })
        {
            EXPECT_THROW(sum(on, right.slice(1, 2), one), std::invalid_argument);
            EXPECT_THROW(scal(on, one, right.slice(1, 2)), std::invalid_argument);
        }
    }
    EXPECT_THAT(toHost(array), testing::ElementsAre(1, 2, 3));
    EXPECT_THAT(values, testing::ElementsAre(4, 5, 6));

    PinnedVector<float> pinned = { 1, 2 }; // Both sides reach it.
    EXPECT_EQ(sum(stream(), viewOf(pinned.data(), 2, device())), sum(cpu, pinned));
}

MDPRIM_TEST_ON_GPU(ArrayOrderTest);

} // namespace
} // namespace gmx::prim::test
