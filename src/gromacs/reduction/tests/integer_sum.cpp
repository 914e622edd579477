#include <limits>
#include <random>

#include <gmock/gmock.h>

#include "gromacs/math/vec3.h"
#include "gromacs/reduction/reduce.h"
#include "gromacs/reduction/sum.h"
#include "testutils/device_test.h"
#include "testutils/layouts.h"

namespace gmx::prim::test
{
namespace
{

using testing::ElementsAre;

class IntegerSumTest : public DeviceTest
{
public:
    template<typename Integer>
    void expectSumsOfALoop()
    {
        std::mt19937_64 random(sizeof(Integer));
        for (const Index items : { 0, 1, 77, 20011 })
        {
            for (const Placed& placed :
                 sampleForTest(placedLayouts(items, 3), 10, items + sizeof(Integer)))
            {
                std::vector<Integer> storage(placed.storage);
                for (Integer& value : storage)
                {
                    value = static_cast<Integer>(static_cast<Integer>(random())
                                                 >> (sizeof(Integer) == 8 ? 17 : 0));
                }
                std::vector<std::int64_t> expected(3);
                for (Index i = 0; i < placed.layout.size(); ++i)
                {
                    expected[i % 3] += static_cast<std::int64_t>(storage[placed.offset(i)]);
                }
                const DeviceArray<Integer> array = toDevice(storage);
                const auto view = viewOf(array.data() + placed.start, placed.layout, device());
                std::vector<std::int64_t> components(3);
                sumComponents(stream(), view, components);
                EXPECT_EQ(components, expected) << placed.layout;
                EXPECT_EQ(static_cast<std::int64_t>(sum(stream(), view)),
                          expected[0] + expected[1] + expected[2])
                        << placed.layout;
            }
        }
    }
};

TEST_P(IntegerSumTest, MatchesALoopForEachTypeAndLayout)
{
    expectSumsOfALoop<std::int8_t>();
    expectSumsOfALoop<std::uint16_t>();
    expectSumsOfALoop<int>();
    expectSumsOfALoop<unsigned>();
    expectSumsOfALoop<long long>();
    expectSumsOfALoop<std::uint64_t>();
}

TEST_P(IntegerSumTest, NeverWraps)
{
    constexpr auto c_most = std::numeric_limits<std::int64_t>::max();
    EXPECT_EQ(sum(stream(), toDevice<std::int64_t>({ c_most, c_most, -c_most, -3 })), c_most - 3);
    EXPECT_EQ(sum(stream(), toDevice<std::uint64_t>({ UINT64_MAX - 1, 1 })), UINT64_MAX);
    EXPECT_THROW(sum(stream(), toDevice<std::int64_t>({ c_most, 1 })), std::range_error);

    std::vector<std::int8_t> narrow(3);
    EXPECT_THROW(sum(stream(), toDevice<Vec3<int>>({ { 100, -100, 1 }, { 100, -100, 2 } }), narrow),
                 std::range_error);
    EXPECT_THAT(narrow, ElementsAre(127, -128, 3));
    EXPECT_NO_THROW(stream().synchronize());
}

struct IsMultipleOfThree
{
    MDPRIM_HOST_DEVICE bool operator()(Index i) const { return i % 3 == 0; }
};

struct SegmentAndIndex
{
    MDPRIM_HOST_DEVICE Quantities<Index, 2> operator()(Index segment, Index i) const
    {
        return { { segment << 60, -i } };
    }
};

TEST_P(IntegerSumTest, ReduceCountsAndSumsIntegers)
{
    EXPECT_EQ(reduce(stream(), 100000, IsMultipleOfThree()), 33334);
    std::vector<Index> sums(4);
    reduce(stream(), Segments::uniform(2, 7), SegmentAndIndex(), sums);
    EXPECT_THAT(sums, ElementsAre(0, -21, Index{ 7 } << 60, -21));
    EXPECT_THROW(reduce(stream(), Segments::uniform(2, 8), SegmentAndIndex(), sums),
                 std::range_error);
}

MDPRIM_TEST_ON_EACH_DEVICE(IntegerSumTest);

} // namespace
} // namespace gmx::prim::test
