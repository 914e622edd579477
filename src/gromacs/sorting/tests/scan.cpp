#include "gromacs/sorting/scan.h"

#include <limits>
#include <numeric>

#include "gromacs/sorting/tests/arrays.h"

namespace gmx::prim::test
{
namespace
{

using ScanTest = DeviceTest;

template<typename Count, typename Offset>
void checkRandomScan(const Stream& stream, Random& random, Index size)
{
    SCOPED_TRACE(testing::Message() << size << " counts of " << sizeof(Count) << " bytes");
    const RandomMachine machine(random);
    const bool hasNegatives =
            std::is_signed_v<Count> && std::is_signed_v<Offset> && random() % 3 == 0;
    const std::uint64_t limit = std::min<std::uint64_t>(
            { std::numeric_limits<Count>::max(),
              std::uint64_t{ std::numeric_limits<Offset>::max() } / (size + 1),
              random() % 2 == 0 ? 1 << 21 : UINT64_MAX });
    std::vector<Count> counts(size + random() % 2);
    for (Count& count : counts)
    {
        count = static_cast<Count>(random() % limit - (hasNegatives ? limit / 3 : 0));
    }
    std::vector<Offset> expected(counts.begin(), counts.end());
    std::exclusive_scan(expected.begin(), expected.end(), expected.begin(), Offset{ 0 });

    GuardedList<Count> input(stream, counts, &random);
    GuardedList<Offset> offsets(stream, static_cast<Index>(counts.size()), &random);
    exclusiveScan(stream, input.view().slice(0, size), offsets.view());
    EXPECT_EQ(offsets.read(), expected);
    EXPECT_EQ(input.read(), counts);
    if constexpr (std::is_same_v<Count, Offset>)
    {
        exclusiveScan(stream, input.view().slice(0, size), input.view());
        EXPECT_EQ(input.read(), expected);
    }
}

TEST_P(ScanTest, AgreesWithTheStandardLibrary)
{
    Random random(1);
    for (int trial = 0; trial < sizeForTest(40, 4); ++trial)
    {
        const auto size = [&] { return trial < 2 ? 0 : drawSize(random, 200000); };
        checkRandomScan<int, int>(stream(), random, size());
        checkRandomScan<std::uint8_t, unsigned>(stream(), random, size());
        checkRandomScan<std::int16_t, int>(stream(), random, size());
        checkRandomScan<int, Index>(stream(), random, size());
        checkRandomScan<std::uint64_t, std::uint64_t>(stream(), random, size());
    }
    checkRandomScan<int, int>(stream(), random, sizeForTest(5000001, 50001));
    checkRandomScan<int, Index>(stream(), random, sizeForTest(2500001, 25001));
}

//! Counts of `step` bring the sum exactly to \p edge somewhere, and one more passes it.
template<typename Count, typename Offset>
void checkEdge(const Stream& stream, Random& random, Offset edge, int step)
{
    const RandomMachine machine(random);
    const Index size = 3 + drawSize(random, 200000);
    const Index last = 2 + static_cast<Index>(random() % (size - 2));
    std::vector<Count> counts(size, 0);
    counts[0] = static_cast<Count>(edge / 2);
    counts[last - 1] = static_cast<Count>(edge - edge / 2 - step);
    counts[last] = static_cast<Count>(step);
    GuardedList<Offset> offsets(stream, size + 1, &random);
    exclusiveScan(stream, toDevice(stream, counts), offsets.view());
    EXPECT_EQ(offsets.read().back(), edge);

    counts[last] = 2 * static_cast<Count>(step);
    for (const Index room : { size, size + 1 })
    {
        EXPECT_TRUE(endsWith<std::range_error>(stream,
                                               [&]
                                               {
                                                   exclusiveScan(stream, toDevice(stream, counts),
                                                                 offsets.view().slice(0, room));
                                               }));
    }
}

TEST_P(ScanTest, ReportsExactlyTheSumsThatDoNotFit)
{
    Random random(2);
    for (int trial = 0; trial < sizeForTest(12, 2); ++trial)
    {
        checkEdge<int, int>(stream(), random, INT32_MAX, 1);
        checkEdge<int, int>(stream(), random, INT32_MIN, -1);
        checkEdge<int, unsigned>(stream(), random, UINT32_MAX, 1);
        checkEdge<unsigned, int>(stream(), random, INT32_MAX, 1);
        checkEdge<Index, Index>(stream(), random, INT64_MAX, 1);
        checkEdge<std::uint64_t, std::uint64_t>(stream(), random, UINT64_MAX, 1);
    }
}

TEST_P(ScanTest, ReportsManySmallCountsThatDoNotFit)
{
    const auto counts = toDevice(std::vector<int>(1 << 17, 1 << 15));
    DeviceArray<unsigned> narrow(stream(), counts.size());
    DeviceArray<Index> wide(stream(), counts.size() + 1);
    EXPECT_TRUE(
            endsWith<std::range_error>(stream(), [&] { exclusiveScan(stream(), counts, narrow); }));
    exclusiveScan(stream(), counts.view().slice(1, counts.size() - 1), narrow);
    EXPECT_EQ(toHost(narrow).back(), UINT32_MAX - (1 << 15) + 1);
    exclusiveScan(stream(), counts, wide);
    EXPECT_EQ(toHost(wide).back(), Index{ 1 } << 32);
}

TEST_P(ScanTest, ReportsASumThatLeavesTheRangeAndReturns)
{
    DeviceArray<int> offsets(stream(), 4);
    DeviceArray<unsigned> unsignedOffsets(stream(), 3);
    const auto fullCircle = toDevice<unsigned>({ 1U << 31, 1U << 31, 5 });
    const auto dip = toDevice<int>({ 1, -2, 5 });
    EXPECT_TRUE(endsWith<std::range_error>(stream(),
                                           [&] { exclusiveScan(stream(), fullCircle, offsets); }));
    EXPECT_TRUE(endsWith<std::range_error>(stream(),
                                           [&] { exclusiveScan(stream(), dip, unsignedOffsets); }));
    exclusiveScan(stream(), dip, offsets);
    EXPECT_EQ(toHost(offsets), (std::vector{ 0, 1, -1, 4 }));
}

TEST_P(ScanTest, RefusesMisuseBeforeItWrites)
{
    GuardedList<int> list(stream(), 12);
    const View<int> all = list.view();
    const View<int> counts = all.slice(0, 4);
    EXPECT_THROW(exclusiveScan(stream(), counts, all.slice(4, 3)), std::invalid_argument);
    EXPECT_THROW(exclusiveScan(stream(), counts, all.slice(4, 6)), std::invalid_argument);
    EXPECT_THROW(exclusiveScan(stream(), counts, all.slice(1, 4)), std::invalid_argument);
    EXPECT_THROW(exclusiveScan(stream(), counts, counts.reversed()), std::invalid_argument);
    EXPECT_THROW(exclusiveScan(stream(), counts, strided(all.data() + 4, 4, 0, device())),
                 std::invalid_argument);
    EXPECT_THROW(exclusiveScan(stream(), counts.reshape(Layout::planes(2, 2)), all.slice(4, 4)),
                 std::invalid_argument);
    if (device().isGpu())
    {
        EXPECT_THROW(exclusiveScan(stream(), std::vector<int>(4), counts), std::invalid_argument);
    }
    EXPECT_EQ(list.read(), std::vector<int>(12, GuardedList<int>::c_guard));
}

MDPRIM_TEST_ON_EACH_DEVICE(ScanTest);

} // namespace
} // namespace gmx::prim::test
