#include "gromacs/linearalgebra/blas1.h"
#include "gromacs/reduction/sum.h"
#include "testutils/captured_graph.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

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

MDPRIM_TEST_ON_GPU(GraphTest);

} // namespace
} // namespace gmx::prim::test
