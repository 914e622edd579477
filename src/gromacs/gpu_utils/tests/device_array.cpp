#include "gromacs/gpu_utils/device_array.h"

#include <cmath>

#include <gmock/gmock.h>

#include "gromacs/gpu_utils/errors.h"
#include "gromacs/gpu_utils/pinned_vector.h"
#include "gromacs/math/vec3.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

using testing::Each;
using testing::ElementsAre;

using DeviceArrayTest = DeviceTest;

TEST_P(DeviceArrayTest, StartsAsZerosAndClearsItsPaddingToo)
{
    DeviceArray<float> array(stream(), Layout::rows(2, 3, 4));
    EXPECT_EQ(array.size(), 6);
    EXPECT_THAT(toHost(array), ElementsAre(0, 0, 0, 0, 0, 0, 0, 0));
    array.fill(stream(), 7);
    fill(stream(), array.view(), 1);
    EXPECT_THAT(toHost(array), ElementsAre(1, 1, 1, 7, 1, 1, 1, 7));
    array.clear(stream());
    EXPECT_THAT(toHost(array), Each(0));
}

TEST_P(DeviceArrayTest, FillsElementsOfAnySize)
{
    const auto check = [&](const auto& value)
    {
        DeviceArray<std::decay_t<decltype(value)>> array(stream(), 1001);
        array.fill(stream(), value);
        EXPECT_THAT(toHost(array), Each(value));
    };
    check(std::array<char, 7>{ 1, 2, 3, 4, 5, 6, 7 });
    check(std::int16_t{ -2 });
    check(std::array<float, 3>{ 1, 2, 3 });
    check(std::array<double, 9>{ 1, 2, 3, 4, 5, 6, 7, 8, 9 });
}

TEST_P(DeviceArrayTest, ShrinkingKeepsCapacityAndHidesOldValues)
{
    DeviceArray<float> array(stream(), 4096);
    array.fill(stream(), NAN);
    const float* const address = array.data();
    array.resize(stream(), 3);
    const float values[] = { 1, 2, 3 };
    upload(stream(), viewOf(values), array.view());
    EXPECT_THAT(toHost(array), ElementsAre(1, 2, 3));
    array.resize(stream(), 5);
    EXPECT_THAT(toHost(array), ElementsAre(1, 2, 3, 0, 0));
    EXPECT_EQ(array.data(), address);
    EXPECT_EQ(array.capacity(), 4096);
}

TEST_P(DeviceArrayTest, ResizingKeepsValuesByIndexInEachLayout)
{
    using Factory = Layout (*)(Index);
    for (const Factory layoutFor : { +[](Index n) { return Layout::planes(n, 2); },
                                     +[](Index n) { return Layout::planes(n, 2, 16); },
                                     +[](Index n) { return Layout::packs(n, 2, 4); },
                                     +[](Index n) { return Layout::rows(n, 2, 3); } })
    {
        DeviceArray<int> array(stream(), layoutFor(3));
        int values[5][2] = { { 1, 2 }, { 3, 4 }, { 5, 6 } };
        upload(stream(), viewOf(values).slice(0, 3), array.view());
        array.resize(stream(), layoutFor(2));
        array.reserve(stream(), 64);
        array.resize(stream(), layoutFor(5));
        download(stream(), array.view(), viewOf(values));
        EXPECT_THAT(std::vector(&values[0][0], &values[0][0] + 10),
                    ElementsAre(1, 2, 3, 4, 0, 0, 0, 0, 0, 0));
    }
}

TEST_P(DeviceArrayTest, GrowthIsAmortised)
{
    DeviceArray<Vec3<float>> array(stream());
    int allocations = 0;
    for (Index size = 100; size < 10000; size += 10)
    {
        const Index before = array.capacity();
        array.resizeForOverwrite(stream(), Layout::flat(size));
        allocations += array.capacity() != before ? 1 : 0;
    }
    EXPECT_LE(allocations, 22);
}

TEST_P(DeviceArrayTest, AFailedAllocationKeepsTheContents)
{
    DeviceArray<double> array = toDevice(std::vector<double>{ 1, 2 });
    EXPECT_THROW(array.reserve(stream(), (Index{ 1 } << 61) + 1), std::length_error);
    EXPECT_THROW(array.resize(stream(), (Index{ 1 } << 61) + 1), std::length_error);
    EXPECT_THROW(array.resize(stream(), Index{ 1 } << 50), OutOfMemoryError);
    EXPECT_THROW(array.resizeForOverwrite(stream(), Layout::flat(Index{ 1 } << 50)),
                 OutOfMemoryError);
    EXPECT_THROW(array.resize(stream(), Layout::rows(2, 3)), std::invalid_argument);
    EXPECT_THROW(array.resize(stream(), Layout::flat(2).reversed(0)), std::invalid_argument);
    EXPECT_THAT(toHost(array), ElementsAre(1, 2));
}

TEST_P(DeviceArrayTest, MovingHandsOverTheMemory)
{
    DeviceArray<int> first = toDevice(std::vector<int>{ 1, 2 });
    DeviceArray<int> second(stream(), 7);
    second = std::move(first);
    EXPECT_THAT(toHost(second), ElementsAre(1, 2));
    EXPECT_EQ(viewOf(second).device(), device());
}

TEST_P(DeviceArrayTest, OutlivesTheStreamObjectThatMadeIt)
{
    std::optional<Stream> other(std::in_place, device());
    DeviceArray<int> array(*other, 2);
    array.fill(*other, 3);
    other.reset();
    array.setStream(stream());
    EXPECT_THAT(toHost(array), ElementsAre(3, 3));
}

TEST_P(DeviceArrayTest, APinnedVectorGrowsLikeAnyOther)
{
    PinnedVector<double> values = { 1, 2 };
    values.resize(3000, 5);
    DeviceArray<float> array(stream(), 3);
    upload(stream(), viewOf(values).slice(0, 3), array.view());
    EXPECT_THAT(toHost(array), ElementsAre(1, 2, 5));
}

MDPRIM_TEST_ON_EACH_DEVICE(DeviceArrayTest);

} // namespace
} // namespace gmx::prim::test
