// More than 2^31 elements on the CPU, and more than 2^32 on a GPU.
#include <gmock/gmock.h>

#include "gromacs/gpu_utils/fill.h"
#include "gromacs/linearalgebra/blas1.h"
#include "gromacs/reduction/sum.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

using HugeArrayTest = DeviceTest;

TEST_P(HugeArrayTest, GoesThroughTransferScalAndSum)
{
    const Index atoms = (Index{ 1 } << (device().isGpu() ? 32 : 31)) / 3 + 1000;
    const Stream cpu(Device::cpu());
    DeviceArray<float> host(cpu, Layout::rows(atoms, 3));
    host.fill(cpu, 1);
    const View<float> rows = host.view();
    rows(atoms - 1, 2) = 1000;
    rows(atoms - 2, 1) = -70;

    DeviceArray<float> planes(stream(), Layout::planes(atoms, 3));
    upload(stream(), rows, planes.view());
    scal(stream(), 2.0F, planes.view());

    // The total has more digits than a float, so it is compared while it is still exact.
    ExactSum<float> total = exactSum(stream(), planes.view());
    const Index expected = 2 * (3 * atoms + 999 - 71);
    total += -static_cast<float>(expected - expected % 65536);
    EXPECT_EQ(total.value(), static_cast<float>(expected % 65536));

    if (device().isGpu())
    {
        DeviceArray<float> packs(stream(), Layout::packs(atoms, 3, 8));
        copy(stream(), planes.view(), packs.view());
        planes.clear(stream());
        copy(stream(), packs.view(), planes.view());
    }
    download(stream(), planes.view(), rows, TransferOptions().add());
    EXPECT_THAT(
            std::vector({ rows(0, 0), rows(atoms - 2, 1), rows(atoms - 1, 1), rows(atoms - 1, 2) }),
            testing::ElementsAre(3, -210, 3, 3000));
    EXPECT_EQ(sum(cpu, rows), static_cast<float>(1.5 * static_cast<double>(expected)));
}

MDPRIM_TEST_ON_EACH_DEVICE(HugeArrayTest);

} // namespace
} // namespace gmx::prim::test
