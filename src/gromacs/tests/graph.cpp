#include <cuda_runtime_api.h>

#include "gromacs/linearalgebra/blas1.h"
#include "gromacs/reduction/sum.h"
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

    cudaGraph_t graph = nullptr;
    cudaGraphExec_t replay = nullptr;
    ASSERT_EQ(cudaStreamBeginCapture(stream().native(), cudaStreamCaptureModeGlobal), cudaSuccess);
    step();
    ASSERT_EQ(cudaStreamEndCapture(stream().native(), &graph), cudaSuccess);
    ASSERT_EQ(cudaGraphInstantiate(&replay, graph, 0), cudaSuccess);
    for (int turn = 0; turn < 2; ++turn)
    {
        total.clear(stream());
        EXPECT_EQ(cudaGraphLaunch(replay, stream().native()), cudaSuccess);
        EXPECT_EQ(toHost(total), direct);
    }
    cudaGraphExecDestroy(replay);
    cudaGraphDestroy(graph);
}

MDPRIM_TEST_ON_GPU(GraphTest);

} // namespace
} // namespace gmx::prim::test
