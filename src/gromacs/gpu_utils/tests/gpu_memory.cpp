// What a GPU's arrays cost, whom they can be shared with, and what they outlive.
#include <algorithm>
#include <cstdlib>
#include <optional>
#include <thread>

#include <cuda_runtime_api.h>
#include <gmock/gmock.h>

#include "gromacs/gpu_utils/cuda/driver.h"
#include "gromacs/gpu_utils/cuda/gpu_stream.h"
#include "gromacs/gpu_utils/errors.h"
#include "gromacs/gpu_utils/pinned_vector.h"
#include "testutils/captured_graph.h"
#include "testutils/device_test.h"
#include "testutils/stall.h"

namespace gmx::prim::test
{
namespace
{

using testing::Each;
using testing::ElementsAre;
using testing::ExitedWithCode;

constexpr Index c_mebibyte = Index{ 1 } << 20;

//! Returns the size of the allocation around \p address, or 0. Other processes do not change it.
std::size_t allocatedBytesAt(const void* address)
{
    CUdeviceptr base = 0;
    std::size_t bytes = 0;
    detail::driver()->getAddressRange(&base, &bytes, reinterpret_cast<CUdeviceptr>(address));
    return bytes;
}

detail::Allocation temporary(const Stream& stream, std::size_t bytes)
{
    return detail::GpuStream::of(stream).allocate(detail::Purpose::Temporary, bytes);
}

class GpuMemoryTest : public DeviceTest
{
protected:
    //! A death test then runs the program anew, up to its statement.
    GpuMemoryTest() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

//! Checks that the exporter's array holds sevens, and triples it.
void tripleThroughIpc(const Stream& stream, const std::string& text, Index count)
{
    cudaIpcMemHandle_t handle;
    for (std::size_t i = 0; i < sizeof(handle); ++i)
    {
        handle.reserved[i] = static_cast<char>((text[2 * i] - 'a') * 16 + text[2 * i + 1] - 'a');
    }
    void* memory = nullptr;
    bool isRight =
            cudaIpcOpenMemHandle(&memory, handle, cudaIpcMemLazyEnablePeerAccess) == cudaSuccess;
    const View<int> theirs = viewOf(static_cast<int*>(memory), count, stream.device());
    isRight = isRight && prim::toHost(stream, theirs) == std::vector<int>(count, 7);
    fill(stream, theirs, 21);
    stream.synchronize();
    std::_Exit(isRight && cudaIpcCloseMemHandle(memory) == cudaSuccess ? 0 : 1);
}

TEST_P(GpuMemoryTest, AnotherProcessReadsAndWritesAnArrayThroughIpc)
{
    constexpr const char* c_variable = "MDPRIM_TEST_IPC_HANDLE";
    const DeviceArray<int> before(stream(), 1000);
    DeviceArray<int> array(stream(), 10);
    array.resize(stream(), 1000);
    array.fill(stream(), 7);
    stream().synchronize();

    cudaIpcMemHandle_t handle;
    ASSERT_EQ(cudaIpcGetMemHandle(&handle, array.data()), cudaSuccess);
    std::string text;
    for (const unsigned char byte : handle.reserved)
    {
        text += { static_cast<char>('a' + byte / 16), static_cast<char>('a' + byte % 16) };
    }
    setenv(c_variable, text.c_str(), 0); // The child keeps its parent's.
    EXPECT_EXIT(tripleThroughIpc(stream(), std::getenv(c_variable), 1000), ExitedWithCode(0), "");
    unsetenv(c_variable);
    EXPECT_THAT(toHost(array), Each(21));
    EXPECT_THAT(toHost(before), Each(0));
}

TEST_P(GpuMemoryTest, APeerCopiesFromAnArray)
{
    int canAccess = 0;
    if (Device::all().size() < 3 || cudaDeviceCanAccessPeer(&canAccess, 0, 1) != cudaSuccess
        || canAccess == 0)
    {
        GTEST_SKIP() << "Needs two GPUs that are peers";
    }
    const Stream peer(Device::gpu(1));
    const DeviceArray<int> theirs = prim::toDevice(peer, std::vector{ 1, 2, 3 });
    peer.synchronize();
    ASSERT_EQ(cudaDeviceEnablePeerAccess(1, 0), cudaSuccess);
    EXPECT_THAT(prim::toHost(stream(), viewOf(theirs.data(), 3, device())), ElementsAre(1, 2, 3));
    EXPECT_EQ(cudaDeviceDisablePeerAccess(1), cudaSuccess);
}

TEST_P(GpuMemoryTest, SmallArraysOnManyStreamsShareAPage)
{
    std::vector<DeviceArray<float>> arrays;
    std::vector<std::uintptr_t> pages;
    for (int i = 0; i < 64; ++i)
    {
        const float* const data = arrays.emplace_back(Stream(device()), 1000).data();
        EXPECT_LE(allocatedBytesAt(data), 4096U);
        pages.push_back(reinterpret_cast<std::uintptr_t>(data) / (2 * c_mebibyte));
    }
    EXPECT_LE(std::unique(pages.begin(), pages.end()) - pages.begin(), 4);
}

TEST_P(GpuMemoryTest, LargeMemoryGoesBackToCudaUnlessItIsWantedAgain)
{
    const auto addressOfShortLivedArray = [this]() -> const void*
    {
        DeviceArray<char> array(stream());
        array.resizeForOverwrite(stream(), Layout::flat(300 * c_mebibyte));
        return array.data();
    };
    EXPECT_EQ(allocatedBytesAt(addressOfShortLivedArray()), 0U);
    const void* const kept = addressOfShortLivedArray();
    EXPECT_GT(allocatedBytesAt(kept), 0U);
    EXPECT_EQ(addressOfShortLivedArray(), kept);
    stream().freeSpareMemory();
    EXPECT_EQ(allocatedBytesAt(kept), 0U);
}

TEST_P(GpuMemoryTest, ArraysDestroyedDuringACaptureLiveAsLongAsTheGraph)
{
    std::vector<DeviceArray<int>> arrays;
    std::vector<const void*> addresses;
    for (int i = 0; i < 8; ++i)
    {
        DeviceArray<int>& array = arrays.emplace_back(stream());
        array.resizeForOverwrite(stream(), Layout::flat(32 * c_mebibyte));
        fill(stream(), array.view().slice(0, 2), 5);
        addresses.push_back(array.data());
    }
    DeviceArray<int> total(stream(), 2);
    const auto addAndDestroy = [&]
    {
        copy(stream(), arrays[0].view().slice(0, 2), total, TransferOptions().add());
        arrays.clear();
    };
    std::optional<CapturedGraph> graph(std::in_place, stream(), addAndDestroy);
    stream().freeSpareMemory();
    graph->replay(stream());
    graph->replay(stream());
    EXPECT_THAT(toHost(total), ElementsAre(10, 10));

    graph.reset();
    const auto kept = [&]
    { return std::count_if(addresses.begin(), addresses.end(), allocatedBytesAt); };
    for (int turn = 0; turn < 200 && kept() > 2; ++turn) // CUDA lets go on a thread of its own.
    {
        stall(stream());
        stream().synchronize();
    }
    EXPECT_LE(kept(), 2);
}

TEST_P(GpuMemoryTest, TemporariesAreReusedInAStreamAndInAGraphButNotBetweenThem)
{
    const auto address = [this](std::size_t bytes)
    { return reinterpret_cast<std::uintptr_t>(temporary(stream(), bytes).get()); };
    const std::uintptr_t direct = address(100000);
    EXPECT_EQ(address(90000), direct);
    {
        const detail::Allocation held = temporary(stream(), 100000);
        EXPECT_NE(address(100000), reinterpret_cast<std::uintptr_t>(held.get()));
    }
    std::uintptr_t captured[2] = {};
    const auto captureInto = [&](std::uintptr_t* first)
    {
        return CapturedGraph(stream(),
                             [&]
                             {
                                 *first = address(100000);
                                 EXPECT_EQ(address(10), *first);
                             });
    };
    const CapturedGraph graphs[] = { captureInto(captured), captureInto(captured + 1) };
    EXPECT_NE(captured[0], captured[1]);
    EXPECT_THAT(captured, Each(testing::Ne(address(100000))));
}

//! Destroys objects of every kind after a reset, while their successors have the same handles.
void outliveAReset(Device gpu)
{
    struct Objects
    {
        explicit Objects(Device device) : stream(device), event(device) { event.record(stream); }

        Stream stream;
        Event event;
        PinnedVector<double> pinned = PinnedVector<double>(1000, 3);
        std::vector<double> host = std::vector<double>(1000);
        DeviceArray<float> array = prim::toDevice<float>(stream, pinned);
        PendingTransfer pending = downloadAsync(stream, array, host);
    };
    std::optional<Objects> old(std::in_place, gpu);
    bool isRight = cudaDeviceReset() == cudaSuccess;
    {
        Objects fresh(gpu);
        try
        {
            old->stream.synchronize();
            isRight = false;
        }
        catch (const DeviceError&)
        {
            old.reset();
        }
        fresh.stream.freeSpareMemory();
        fresh.event.synchronize();
        isRight = isRight && prim::toHost(fresh.stream, fresh.array) == std::vector<float>(1000, 3);
        isRight = isRight && cudaDeviceReset() == cudaSuccess;
    }
    unsigned flags = 0;
    int isActive = 1;
    detail::driver()->getPrimaryContextState(gpu.index(), &flags, &isActive);
    std::_Exit(!isRight ? 1 : cudaGetLastError() != cudaSuccess ? 2 : isActive != 0 ? 3 : 0);
}

TEST_P(GpuMemoryTest, ObjectsMayBeDestroyedAfterAReset)
{
    EXPECT_EXIT(outliveAReset(device()), ExitedWithCode(0), "");
}

CUcontext currentContext()
{
    CUcontext context = nullptr;
    EXPECT_EQ(detail::driver()->getCurrentContext(&context), CUDA_SUCCESS);
    return context;
}

TEST_P(GpuMemoryTest, AThreadThatHadNoContextGetsNone)
{
    const Device last = Device::all().back();
    const auto work = [&]
    {
        {
            const detail::ContextSwitch toGpu(last.index());
            EXPECT_NE(currentContext(), nullptr);
            EXPECT_THAT(toHost(toDevice(std::vector{ 4 })), ElementsAre(4));
        }
        EXPECT_EQ(currentContext(), nullptr);
        std::vector<float> values(3000, 2);
        EXPECT_TRUE(ScopedPin(values).ownsPin());
        if (last.index() > 0)
        {
            const Stream other(last);
            EXPECT_EQ(prim::toHost(other, prim::toDevice(other, values)), values);
        }
        EXPECT_EQ(currentContext(), nullptr);
    };
    std::thread(work).join();
}

MDPRIM_TEST_ON_GPU(GpuMemoryTest);

} // namespace
} // namespace gmx::prim::test
