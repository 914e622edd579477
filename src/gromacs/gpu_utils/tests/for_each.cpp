#include "gromacs/gpu_utils/for_each.h"

#include <gmock/gmock.h>

#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

struct AddIndex
{
    View<Index> values;

    MDPRIM_HOST_DEVICE void operator()(Index i) const { values(i / 3, i % 3) += i + 1; }
};

using ForEachTest = DeviceTest;

TEST_P(ForEachTest, VisitsEachIndexOnce)
{
    for (const Index items : { 0, 1, 22, 1001, 100003 })
    {
        DeviceArray<Index> array(stream(), Layout::packs(items, 3, 4));
        forEach(stream(), 3 * items, AddIndex{ array.view() });

        std::vector<Index> values(3 * items);
        download(stream(), array.view(), viewOf(values.data(), Layout::rows(items, 3)));
        for (Index i = 0; i < 3 * items; ++i)
        {
            ASSERT_EQ(values[i], i + 1);
        }
    }
}

TEST_P(ForEachTest, RefusesANegativeCount)
{
    EXPECT_THROW(forEach(stream(), -1, AddIndex{}), std::invalid_argument);
}

MDPRIM_TEST_ON_EACH_DEVICE(ForEachTest);

struct ThrowAtTheEnd
{
    Index count;

    MDPRIM_HOST_DEVICE void operator()([[maybe_unused]] Index i) const
    {
#ifndef __CUDA_ARCH__
        volatile Index slow = i;
        if (slow == count - 1)
        {
            throw std::domain_error("from the functor");
        }
#endif
    }
};

TEST(CpuForEachTest, AnExceptionOnAnyThreadReachesTheCaller)
{
    EXPECT_THROW(forEach(Stream(Device::cpu()), 1000000, ThrowAtTheEnd{ 1000000 }),
                 std::domain_error);
}

} // namespace
} // namespace gmx::prim::test
