// The preset `ptx` builds this for a GPU that cannot overlap launches, and runs it on one that can.
#include "gromacs/linearalgebra/blas1.h"
#include "gromacs/reduction/reduce.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

struct Constant
{
    double value;

    MDPRIM_HOST_DEVICE double operator()(Index /*index*/) const { return value; }
};

using OverlappedLaunchTest = DeviceTest;

TEST_P(OverlappedLaunchTest, EachKindOfKernelSeesWhatTheOneBeforeItWrote)
{
    const Index terms = sizeForTest(1 << 22, 1 << 10);
    const int turns = static_cast<int>(sizeForTest(200, 8));
    DeviceArray<double> total(stream(), 1);
    DeviceArray<double> seen(stream(), turns);
    DeviceArray<float> narrow(stream(), 1);
    std::vector<double> expected;
    for (int turn = 0; turn < turns; ++turn)
    {
        const View<double> place = seen.view().slice(turn, 1);
        reduce(stream(), terms, Constant{ turn + 1.0 }, total);
        switch (turn % 4)
        {
            case 0: copy(stream(), total, place, TransferOptions().add()); break;
            case 1: copy(stream(), { { total, place }, { total, narrow } }); break;
            case 2: axpy(stream(), 1, total, place); break;
            default: asum(stream(), total, place);
        }
        expected.push_back((turn + 1.0) * static_cast<double>(terms));
    }
    EXPECT_EQ(toHost(seen), expected);
}

MDPRIM_TEST_ON_GPU(OverlappedLaunchTest);

} // namespace
} // namespace gmx::prim::test
