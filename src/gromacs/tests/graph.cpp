#include <optional>
#include <thread>

#include <gmock/gmock.h>

#include "gromacs/gpu_utils/pinned_vector.h"
#include "gromacs/linearalgebra/blas1.h"
#include "gromacs/reduction/sum.h"
#include "testutils/captured_graph.h"
#include "testutils/device_test.h"
#include "testutils/stall.h"

namespace gmx::prim::test
{
namespace
{

using testing::Each;
using testing::ElementsAre;

using GraphTest = DeviceTest;

TEST_P(GraphTest, ClearScaleAndSumReplayWithTheBitsOfDirectCalls)
{
    std::vector<float> values(30011);
    for (std::size_t i = 0; i < values.size(); ++i)
    {
        values[i] = 1.0F / static_cast<float>(i + 3);
    }
    const DeviceArray<float> x = toDevice(values);
    DeviceArray<float> y(stream(), x.size());
    DeviceArray<double> total(stream(), 1);
    const auto step = [&]
    {
        y.clear(stream());
        axpy(stream(), 0.7F, x.view(), y.view());
        scal(stream(), 1.3F, y.view());
        sum(stream(), y.view(), total.view());
    };
    step();
    const std::vector<double> direct = toHost(total);
    EXPECT_NEAR(direct[0], 0.91 * 9.3866, 1e-3);

    const CapturedGraph graph(stream(), step);
    for (int turn = 0; turn < 2; ++turn)
    {
        total.clear(stream());
        graph.replay(stream());
        EXPECT_EQ(toHost(total), direct);
    }
}

TEST_P(GraphTest, ArraysAreMadeGrownAndDestroyedInACapture)
{
    DeviceArray<float> kept = toDevice(std::vector<float>{ 1, 2 });
    DeviceArray<float> grown(stream(), 1);
    DeviceArray<float> total(stream(), 1);
    const auto step = [&]
    {
        DeviceArray<float> shortLived(stream(), 1000);
        grown.resizeForOverwrite(stream(), Layout::flat(1000));
        grown.fill(stream(), 3);
        axpy(stream(), 2, grown, shortLived);
        sum(stream(), shortLived, total);
        EXPECT_THROW(kept.resize(stream(), 1000), std::logic_error);
        EXPECT_THROW(kept.reserve(stream(), 1000), std::logic_error);
        EXPECT_THROW(stream().synchronize(), std::logic_error);
    };
    const CapturedGraph graph(stream(), step);
    DeviceArray<float> later(stream(), 1000);
    later.fill(stream(), 9);
    graph.replay(stream());
    graph.replay(stream());
    EXPECT_THAT(toHost(total), ElementsAre(6000));
    EXPECT_THAT(toHost(later), Each(9));
    EXPECT_THAT(toHost(kept), ElementsAre(1, 2));
}

TEST_P(GraphTest, ACaptureSurvivesTheWholeLifeOfOtherObjects)
{
    DeviceArray<float> x = toDevice(std::vector<float>{ 1, 2 });
    const auto liveAndDie = [&]
    {
        const Stream other(device());
        PinnedVector<double> host(1000, 2);
        const DeviceArray<float> array = prim::toDevice<float>(other, host);
        EXPECT_EQ(sum(other, array), 2000);
        Event event(device());
        event.record(other);
        event.synchronize();
        other.freeSpareMemory();
    };
    std::vector<double> before(2);
    stall(stream());
    std::optional<PendingTransfer> pending = downloadAsync(stream(), x, before);
    const auto step = [&]
    {
        scal(stream(), 2, x);
        pending.reset();
        liveAndDie();
        std::thread(liveAndDie).join();
        scal(stream(), 3, x);
    };
    CapturedGraph(stream(), step).replay(stream());
    EXPECT_THAT(before, ElementsAre(1, 2));
    EXPECT_THAT(toHost(x), ElementsAre(6, 12));
}

TEST_P(GraphTest, AGraphOutlivesTheStreamsThatItWasCapturedThrough)
{
    DeviceArray<float> x = toDevice(std::vector<float>(30000, 1));
    DeviceArray<float> totals(stream(), 2);
    const DeviceArray<int> groups(stream(), x.size());
    const float factors[] = { 2 };
    const auto step = [&]
    {
        scalByGroup(Stream(stream().native()), factors, groups, x);
        sum(Stream(stream().native()), x, totals.view().slice(0, 1));
        const Stream branch(device());
        branch.wait(stream());
        nrm2(branch, x.view().slice(0, 10000), totals.view().slice(1, 1));
        stream().wait(branch);
    };
    const CapturedGraph graph(stream(), step);
    stream().freeSpareMemory();
    graph.replay(stream());
    graph.replay(stream());
    EXPECT_THAT(toHost(totals), ElementsAre(120000, 400));
}

TEST_P(GraphTest, WholeArraysCrossBetweenACaptureAndOtherStreamsInOrder)
{
    const Stream other(device());
    DeviceArray<float> theirs(other, 1000);
    DeviceArray<float> ours(stream(), 1000);
    DeviceArray<float> total(stream(), 1);
    const auto step = [&]
    {
        EXPECT_EQ(sum(other, ours), 3000);
        stall(other);
        theirs.fill(other, 2);
        sum(stream(), theirs, total);
    };
    sum(other, theirs);
    stall(stream());
    ours.fill(stream(), 3);
    CapturedGraph(stream(), step).replay(stream());
    EXPECT_THAT(toHost(total), ElementsAre(2000));
}

MDPRIM_TEST_ON_GPU(GraphTest);

} // namespace
} // namespace gmx::prim::test
