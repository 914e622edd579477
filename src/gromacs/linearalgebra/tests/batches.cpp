#include <complex>
#include <cstdint>
#include <deque>
#include <vector>

#include "gromacs/linearalgebra/tests/arrays.h"
#include "gromacs/math/vec3.h"

namespace gmx::prim::test
{
namespace
{

using BatchTest = DeviceTest;
MDPRIM_TEST_ON_EACH_DEVICE(BatchTest);

template<typename T>
void checkBatch(const DeviceTest& test, std::size_t count)
{
    std::vector<Placed> places = { placedLines(sizeForTest(70001, 9001))[1] };
    for (Index length = 0; places.size() < count; length = (length * 7 + 131) % 400)
    {
        for (const auto& more :
             { placedLines(length), placedLayouts(length, 3), placedGrids(3, 2, 5) })
        {
            places.insert(places.end(), more.begin(), more.end());
        }
    }
    const std::vector<T> factors = smallIntegers<T>(count, 9);
    const auto onDevice = test.toDevice(factors);
    std::deque<GuardedArray<T>> arrays;
    std::vector<View<T>> views(count);
    for (std::size_t i = 0; i < count; ++i)
    {
        views[i] =
                arrays.emplace_back(test, places[i], smallIntegers<T>(places[i].layout.size(), i))
                        .view();
    }
    scalBatch(test.stream(), viewOf(factors), views);
    scalBatch(test.stream(), onDevice.view().reversed(), views);
    scalBatch(test.stream(), 0.5, views);
    for (std::size_t i = 0; i < count && !testing::Test::HasFailure(); ++i)
    {
        SCOPED_TRACE(testing::Message() << "view " << i << ": " << places[i].layout);
        std::vector<T> expected = smallIntegers<T>(places[i].layout.size(), i);
        for (T& value : expected)
        {
            value *= factors[i] * factors[count - 1 - i] * RealOf<T>(0.5);
        }
        arrays[i].expect(expected);
    }
}

TEST_P(BatchTest, ScalesEachViewByItsOwnFactor)
{
    for (const std::size_t count :
         std::vector<Index>{ 0, 1, sizeForTest(64, 5), sizeForTest(900, 65) })
    {
        forEachNumberType([&](auto number) { checkBatch<decltype(number)>(*this, count); });
    }
}

TEST_P(BatchTest, TakesInterleavedViewsButNoneThatShareMemory)
{
    auto array = toDevice<Vec3<float>>({ { 1, 2, 3 }, { 4, 5, 6 } });
    const auto v = array.view();
    const float factors[] = { 10, -1 };
    scalBatch(stream(), viewOf(factors), { v.component(2), v.component(0) });
    EXPECT_THROW(scalBatch(stream(), viewOf(factors), { v.slice(1, 1), v }), std::invalid_argument);
    EXPECT_THROW(scalBatch(stream(), viewOf(factors), { v }), std::invalid_argument);
    EXPECT_THROW(scalBatch(stream(), v.component(1), { v.component(0), v.component(1) }),
                 std::invalid_argument);
    EXPECT_EQ(toHost(array), (std::vector<Vec3<float>>{ { -1, 2, 30 }, { -4, 5, 60 } }));
}

TEST_P(BatchTest, RefusesExactlyTheBatchesThatShareAnAddress)
{
    constexpr Index c_pitch = 24, c_rows = 150;
    std::minstd_rand random(1);
    const auto upTo = [&](Index most) { return static_cast<Index>(1 + random() % most); };
    int refusals = 0;
    for (int trial = 0; trial < 300; ++trial)
    {
        std::vector<float> expected(c_pitch * (c_rows + 1), 1);
        DeviceArray<float> array = toDevice(expected);
        std::vector<View<float>> views;
        std::vector<float> factors;
        bool isShared = false;
        for (Index member = upTo(trial % 2 == 0 ? 4 : 20); member > 0; --member)
        {
            // Pieces of columns, of every second row, and blocks that may wrap around a row's end.
            const Index rows = upTo(trial % 2 == 0 ? c_rows / 2 : 5);
            const Index step = c_pitch * upTo(2);
            const Index first = upTo(c_pitch * c_rows - (rows - 1) * step) - 1;
            const Layout layout = upTo(2) == 1 ? Layout::strided({ rows }, { step })
                                               : Layout::strided({ rows, upTo(4) }, { step, 1 });
            const View<float> view = viewOf(array.data() + first, layout, device());
            views.push_back(upTo(2) == 1 ? view : view.reversed());
            factors.push_back(static_cast<float>(member + 1));
            for (Index i = 0; i < layout.size(); ++i)
            {
                float& value = expected[first + layout.offset(i % rows, i / rows)];
                isShared |= value != 1;
                value = factors.back();
            }
        }
        if (isShared)
        {
            EXPECT_THROW(scalBatch(stream(), factors, views), std::invalid_argument) << trial;
            expected.assign(expected.size(), 1);
            ++refusals;
        }
        else
        {
            scalBatch(stream(), factors, views);
        }
        ASSERT_EQ(toHost(array), expected) << trial;
    }
    EXPECT_GT(refusals, 30);
    EXPECT_LT(refusals, 270);
}

TEST_P(BatchTest, ScalesThousandsOfColumns)
{
    constexpr Index c_columns = 2000, c_rows = 70;
    DeviceArray<float> matrix(stream(), Layout::rows(c_rows, c_columns));
    matrix.fill(stream(), 1);
    std::vector<View<float>> columns;
    std::vector<float> factors;
    for (Index i = 0; i < c_columns; ++i)
    {
        columns.push_back(matrix.view().component(i * 7 % c_columns));
        factors.push_back(static_cast<float>(i * 7 % c_columns));
    }
    scalBatch(stream(), factors, columns);
    const std::vector<float> values = toHost(matrix);
    for (Index i = 0; i < matrix.size(); ++i)
    {
        ASSERT_EQ(values[i], i % c_columns) << i;
    }
}

using GroupTest = DeviceTest;
MDPRIM_TEST_ON_EACH_DEVICE(GroupTest);

template<typename T>
void checkGroups(const DeviceTest& test, const Placed& place)
{
    constexpr Index c_groups = 23;
    const Index items = place.layout.extent(0);
    const Index components = place.layout.extent(1);
    std::vector<int> signedGroups(items);
    std::vector<std::uint16_t> unsignedGroups(items);
    for (Index i = 0; i < items; ++i)
    {
        signedGroups[i] = static_cast<int>(i * i % (c_groups + 1)) - 1;
        unsignedGroups[i] = static_cast<std::uint16_t>(i * 5 % c_groups);
    }
    const auto first = test.toDevice(signedGroups);
    const auto second = test.toDevice(unsignedGroups);
    const auto perGroup = smallIntegers<double>(c_groups, 1);
    const auto table = smallIntegers<T>(c_groups * components, 2);
    const auto tableOnDevice = test.toDevice(table);
    std::vector<T> x = smallIntegers<T>(items * components, 3);
    GuardedArray<T> xs(test, place, x);
    scalByGroup(test.stream(), viewOf(perGroup), first.view(), xs.view());
    scalByGroup(test.stream(),
                viewOf(tableOnDevice.data(), Layout::planes(c_groups, components), test.device()),
                second.view().reversed(), xs.view());
    for (Index i = 0; i < items * components; ++i)
    {
        const Index item = i / components;
        x[i] *= static_cast<RealOf<T>>(signedGroups[item] < 0 ? 1 : perGroup[signedGroups[item]]);
        x[i] *= table[i % components * c_groups + unsignedGroups[items - 1 - item]];
    }
    xs.expect(x);
}

TEST_P(GroupTest, ScalesEachItemByItsGroupsFactorInEveryLayout)
{
    for (const auto& places : { placedLines(0),
                                placedLines(777),
                                placedLayouts(1031, 3),
                                placedLayouts(40, 6),
                                { placedLayouts(23003, 3)[1] } })
    {
        for (const Placed& place : sampleForTest(places, 7))
        {
            SCOPED_TRACE(place.layout);
            forEachNumberType([&](auto number) { checkGroups<decltype(number)>(*this, place); });
        }
    }
}

TEST_P(GroupTest, ReportsAnIndexPastTheLastGroup)
{
    using V = Vec3<float>;
    auto v = toDevice<V>({ { 1, 2, 3 }, { 4, 5, 6 } });
    const V factors[] = { { 1, 1, 1 }, { 1, 10, 100 } };
    const auto groups = toDevice<std::uint64_t>({ 1, 0, UINT64_MAX });
    const auto scale = [&](Index first, Index count)
    {
        scalByGroup(stream(), viewOf(factors), groups.view().slice(first, count), v.view());
        stream().synchronize();
    };
    EXPECT_THROW(scale(0, 3), std::invalid_argument);
    EXPECT_THROW(scale(1, 2), std::out_of_range);
    scale(0, 2);
    EXPECT_EQ(toHost(v), (std::vector<V>{ { 1, 20, 300 }, { 4, 5, 6 } }));
}

} // namespace
} // namespace gmx::prim::test
