#include "gromacs/sorting/sort.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "gromacs/sorting/tests/arrays.h"

namespace gmx::prim::test
{
namespace
{

using SortTest = DeviceTest;

//! More keys than a GPU of 200 multiprocessors sorts in one launch.
constexpr Index c_manyKeys = 620001;

template<typename Position, typename Key>
std::vector<Position> stableOrderOf(const std::vector<Key>& keys)
{
    std::vector<Position> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](Position a, Position b) { return keys[a] < keys[b]; });
    return order;
}

//! Returns `draw()` for each key: all different, in runs, or a few values many times.
template<typename Key, typename Draw>
std::vector<Key> drawKeys(Random& random, Index size, const Draw& draw)
{
    std::vector<Key> keys(size);
    const auto kind = random() % 4;
    for (Index i = 0; i < size; ++i)
    {
        const bool repeats = i > 2 && kind < 2 && random() % 20 != 0;
        keys[i] = repeats ? keys[kind == 0 ? i - 1 : random() % 3] : static_cast<Key>(draw());
    }
    return keys;
}

template<typename Key, typename Position>
void checkRandomStarts(const Stream& stream, Random& random, Index size, Index keyCount)
{
    SCOPED_TRACE(testing::Message() << size << " keys below " << keyCount);
    const RandomMachine machine(random);
    const auto used = std::min<std::uint64_t>(keyCount, std::numeric_limits<Key>::max());
    const auto keys = drawKeys<Key>(random, size, [&] { return random() % used; });
    std::vector<Position> expectedStarts(keyCount + 1);
    for (const Key key : keys)
    {
        ++expectedStarts[key + 1];
    }
    std::partial_sum(expectedStarts.begin(), expectedStarts.end(), expectedStarts.begin());

    GuardedList<Key> input(stream, keys, &random);
    GuardedList<Position> order(stream, size, &random);
    GuardedList<Position> starts(stream, keyCount + 1, &random);
    sortByKey(stream, input.view(), keyCount, order.view(), starts.view());
    EXPECT_EQ(order.read(), stableOrderOf<Position>(keys));
    EXPECT_EQ(starts.read(), expectedStarts);
    EXPECT_EQ(input.read(), keys);
}

TEST_P(SortTest, OrderAndStartsAgreeWithTheStandardLibrary)
{
    Random random(4);
    for (int trial = 0; trial < sizeForTest(50, 4); ++trial)
    {
        const auto size = [&] { return trial == 0 ? 0 : drawSize(random, 150000); };
        const auto keyCount = [&] { return std::max<Index>(1, drawSize(random, 300000)); };
        checkRandomStarts<int, int>(stream(), random, size(), keyCount());
        checkRandomStarts<std::uint8_t, Index>(stream(), random, size(), keyCount());
        checkRandomStarts<Index, int>(stream(), random, size(), keyCount());
    }
    checkRandomStarts<int, int>(stream(), random, 400000, 65536);
    checkRandomStarts<int, int>(stream(), random, c_manyKeys, 100000);
    checkRandomStarts<Index, Index>(stream(), random, c_manyKeys, 200);
}

template<typename Key>
void checkRandomWideKeys(const Stream& stream, Random& random, Index size, bool isBounded)
{
    const RandomMachine machine(random);
    const std::uint64_t mask = isBounded ? std::uint64_t{ std::numeric_limits<Key>::max() }
                                                   >> (1 + random() % (8 * sizeof(Key) - 1))
                                         : ~std::uint64_t{ 0 };
    SCOPED_TRACE(testing::Message()
                 << size << " keys of " << sizeof(Key) << " bytes, mask " << mask);
    // Keys that agree in their high digits make the low ones count.
    const std::uint64_t varied = random() % 2 == 0 ? mask : mask & random() & random() & random();
    const auto keys = drawKeys<Key>(random, size, [&] { return random() & varied; });
    GuardedList<Key> input(stream, keys, &random);
    GuardedList<int> order(stream, size, &random);
    if (isBounded)
    {
        sortByKey(stream, input.view(),
                  static_cast<Index>(std::min<std::uint64_t>(mask, INT64_MAX - 1) + 1),
                  order.view());
    }
    else
    {
        sortByKey(stream, input.view(), order.view());
    }
    EXPECT_EQ(order.read(), stableOrderOf<int>(keys));
}

TEST_P(SortTest, WideKeysAgreeWithTheStandardLibrary)
{
    Random random(5);
    for (int trial = 0; trial < sizeForTest(30, 4); ++trial)
    {
        const auto size = [&] { return trial == 0 ? 0 : drawSize(random, 150000); };
        checkRandomWideKeys<Index>(stream(), random, size(), true);
        checkRandomWideKeys<Index>(stream(), random, size(), false);
        checkRandomWideKeys<std::uint64_t>(stream(), random, size(), trial % 2 == 0);
        checkRandomWideKeys<int>(stream(), random, size(), trial % 2 == 0);
        checkRandomWideKeys<std::uint8_t>(stream(), random, size(), false);
    }
    checkRandomWideKeys<Index>(stream(), random, c_manyKeys, false);
    checkRandomWideKeys<std::uint64_t>(stream(), random, c_manyKeys, false);
}

TEST_P(SortTest, AKeyOutOfRangeIsReportedAndLeavesAPermutation)
{
    constexpr int c_keyCount = 300;
    Random random(6);
    for (const Index size : { Index{ 1 }, Index{ 50000 }, c_manyKeys })
    {
        for (const int badKey : { -1, c_keyCount, INT32_MAX - 255 })
        {
            auto keys = drawKeys<int>(random, size, [&] { return random() % c_keyCount; });
            keys[random() % size] = badKey;
            GuardedList<int> order(stream(), size);
            GuardedList<int> starts(stream(), c_keyCount + 1);
            EXPECT_TRUE(endsWith<std::out_of_range>(stream(),
                                                    [&]
                                                    {
                                                        sortByKey(stream(), toDevice(keys),
                                                                  c_keyCount, order.view(),
                                                                  starts.view());
                                                    }));
            std::vector<int> times(size);
            for (const int index : order.read())
            {
                ++times.at(index);
            }
            EXPECT_EQ(times, std::vector<int>(size, 1));
            const std::vector<int> rising = starts.read();
            EXPECT_TRUE(std::is_sorted(rising.begin(), rising.end()));
            EXPECT_EQ(rising.front(), 0);
            EXPECT_EQ(rising.back(), size);
        }
    }
    DeviceArray<int> order(stream(), 2);
    const auto wide = toDevice<Index>({ 1, Index{ 1 } << 32 });
    EXPECT_TRUE(
            endsWith<std::out_of_range>(stream(), [&] { sortByKey(stream(), wide, 5, order); }));
}

TEST_P(SortTest, RefusesMisuseBeforeItWrites)
{
    GuardedList<int> list(stream(), 12);
    const View<int> all = list.view();
    const View<int> keys = all.slice(0, 4);
    const View<int> order = all.slice(4, 4);
    EXPECT_THROW(sortByKey(stream(), keys, keys), std::invalid_argument);
    EXPECT_THROW(sortByKey(stream(), keys, all.slice(4, 5)), std::invalid_argument);
    EXPECT_THROW(sortByKey(stream(), keys, -1, order), std::invalid_argument);
    EXPECT_THROW(sortByKey(stream(), keys, 0, order), std::out_of_range);
    EXPECT_THROW(sortByKey(stream(), keys, 4, order, all.slice(8, 4)), std::invalid_argument);
    EXPECT_THROW(sortByKey(stream(), keys, 3, order, all.slice(7, 4)), std::invalid_argument);
    EXPECT_THROW(sortByKey(stream(), keys, 3, order, keys), std::invalid_argument);
    EXPECT_THROW(sortByKey(stream(), strided(all.data(), Index{ 1 } << 31, 0, device()), order),
                 std::length_error);
    EXPECT_EQ(list.read(), std::vector<int>(12, GuardedList<int>::c_guard));
}

MDPRIM_TEST_ON_EACH_DEVICE(SortTest);

} // namespace
} // namespace gmx::prim::test
