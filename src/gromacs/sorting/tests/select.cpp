#include "gromacs/sorting/select.h"

#include <array>

#include "gromacs/sorting/tests/arrays.h"

namespace gmx::prim::test
{
namespace
{

using SelectTest = DeviceTest;

template<typename Flag, typename Position>
void checkRandomSelection(const Stream& stream, Random& random, Index size)
{
    SCOPED_TRACE(testing::Message() << size << " flags of " << sizeof(Flag) << " bytes");
    const RandomMachine machine(random);
    const unsigned percent = std::array{ 0, 1, 30, 90, 100 }[random() % 5];
    std::vector<Flag> flags(size);
    std::vector<Position> expected;
    for (Index i = 0; i < size; ++i)
    {
        if (random() % 100 < percent)
        {
            flags[i] = static_cast<Flag>(std::uint64_t{ 1 } << random() % (8 * sizeof(Flag)));
            expected.push_back(static_cast<Position>(i));
        }
    }
    const auto selected = static_cast<Index>(expected.size());
    const Index room = std::array<Index, 4>{ size, selected, selected / 2,
                                             std::max<Index>(selected - 1, 0) }[random() % 4];
    expected.resize(room, GuardedList<Position>::c_guard);

    GuardedList<Flag> input(stream, flags, &random);
    GuardedList<Position> indices(stream, room, &random);
    GuardedList<Position> count(stream, 1, &random);
    EXPECT_EQ(endsWith<std::length_error>(
                      stream, [&] { select(stream, input.view(), indices.view(), count.view()); }),
              room < selected);
    EXPECT_EQ(indices.read(), expected);
    EXPECT_EQ(static_cast<Index>(count.read()[0]), std::min(room, selected));
    if (room < selected)
    {
        EXPECT_THROW(select(stream, input.view(), indices.view()), std::length_error);
    }
    else
    {
        EXPECT_EQ(select(stream, input.view(), indices.view()), selected);
    }
}

TEST_P(SelectTest, AgreesWithAPlainLoopAndKeepsToItsRoom)
{
    Random random(3);
    for (int trial = 0; trial < sizeForTest(40, 4); ++trial)
    {
        const auto size = [&] { return trial == 0 ? 0 : drawSize(random, 200000); };
        checkRandomSelection<std::uint8_t, int>(stream(), random, size());
        checkRandomSelection<std::int16_t, unsigned>(stream(), random, size());
        checkRandomSelection<int, Index>(stream(), random, size());
        checkRandomSelection<Index, int>(stream(), random, size());
    }
    checkRandomSelection<std::uint8_t, int>(stream(), random, sizeForTest(5000001, 50001));
    checkRandomSelection<std::uint8_t, Index>(stream(), random, sizeForTest(2500001, 25001));
}

TEST_P(SelectTest, TakesBoolsAndACountOnTheHost)
{
    const std::array<bool, 5> values = { false, true, true, false, true };
    DeviceArray<bool> flags(stream(), 5);
    upload(stream(), viewOf(values), flags.view());
    DeviceArray<int> indices(stream(), 3);
    std::vector<int> count(1);
    select(stream(), flags, indices, count);
    EXPECT_EQ(count[0], 3);
    EXPECT_EQ(toHost(indices), (std::vector{ 1, 2, 4 }));
}

TEST_P(SelectTest, RefusesMisuseBeforeItWrites)
{
    GuardedList<int> list(stream(), 12);
    const View<int> all = list.view();
    const View<int> flags = all.slice(0, 4);
    const View<int> indices = all.slice(4, 4);
    EXPECT_THROW(select(stream(), flags, flags), std::invalid_argument);
    EXPECT_THROW(select(stream(), flags, indices, all.slice(8, 2)), std::invalid_argument);
    EXPECT_THROW(select(stream(), flags, indices, all.slice(3, 1)), std::invalid_argument);
    EXPECT_THROW(select(stream(), flags, indices, all.slice(7, 1)), std::invalid_argument);
    EXPECT_THROW(select(stream(), strided(all.data(), Index{ 1 } << 31, 0, device()), indices),
                 std::length_error);
    EXPECT_EQ(list.read(), std::vector<int>(12, GuardedList<int>::c_guard));
}

MDPRIM_TEST_ON_EACH_DEVICE(SelectTest);

using SelectOnGpuTest = DeviceTest;

TEST_P(SelectOnGpuTest, CountsPastTwoToThe32)
{
    if (isUnderGpuSanitizer())
    {
        GTEST_SKIP() << "Too large for compute-sanitizer";
    }
    const auto flag = toDevice<std::uint8_t>({ 1 });
    DeviceArray<Index> indices(stream(), 3);
    try
    {
        select(stream(), strided(flag.data(), 5000000001, 0, device()), indices);
        ADD_FAILURE() << "three indices were enough";
    }
    catch (const std::length_error& error)
    {
        EXPECT_NE(std::string(error.what()).find("5000000001"), std::string::npos) << error.what();
    }
    EXPECT_EQ(toHost(indices), (std::vector<Index>{ 0, 1, 2 }));
}

MDPRIM_TEST_ON_GPU(SelectOnGpuTest);

} // namespace
} // namespace gmx::prim::test
