#include "gromacs/gpu_utils/index_map.h"

#include <numeric>

#include <gmock/gmock.h>

#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

using testing::ElementsAre;

class IndexMapTest : public DeviceTest
{
public:
    //! Gathers from 10, 11, 12, ... over -1.
    std::vector<int> gathered(const IndexMap& map) const
    {
        std::vector<int> values(map.bound());
        std::iota(values.begin(), values.end(), 10);
        const DeviceArray<int> from = toDevice(values);
        DeviceArray<int> to = toDevice(std::vector<int>(map.size(), -1));
        copy(stream(), from, to, TransferOptions().gather(map));
        return toHost(to);
    }
};

TEST_P(IndexMapTest, TakesAnyIntegersFromEitherSide)
{
    IndexMap map(stream());
    EXPECT_EQ(map.size(), 0);
    map.assign(stream(), std::vector<short>{ 2, -1, 0 }, 3);
    EXPECT_THAT(gathered(map), ElementsAre(12, -1, 10));

    const DeviceArray<std::uint8_t> bytes = toDevice(std::vector<std::uint8_t>{ 1, 255, 3, 3 });
    map.assign(stream(), bytes.view().reversed(), 256);
    EXPECT_THAT(gathered(map), ElementsAre(13, 13, 265, 11));
    EXPECT_FALSE(map.hasHoles());
    EXPECT_EQ(map.duplicate(), 3);

    DeviceArray<Index> wide = toDevice(std::vector<Index>{ -1, 1 });
    map.assign(stream(), wide, 2);
    wide.clear(stream());
    EXPECT_THAT(gathered(map), ElementsAre(-1, 11));
    EXPECT_TRUE(map.hasHoles());
    EXPECT_EQ(map.duplicate(), std::nullopt);
}

TEST_P(IndexMapTest, BorrowsUntilTheArrayIsResized)
{
    DeviceArray<int> narrow = toDevice(std::vector<int>{ 1, -1, 0 });
    const DeviceArray<Index> wide = toDevice(std::vector<Index>{ -1, 4 });
    IndexMap map(stream());
    map.borrow(stream(), wide, 5);
    EXPECT_THAT(gathered(map), ElementsAre(-1, 14));
    map.borrow(stream(), narrow.view(), 2);
    EXPECT_THAT(gathered(map), ElementsAre(11, -1, 10));
    EXPECT_THROW(map.borrow(stream(), narrow.view().reversed(), 2), std::invalid_argument);
    narrow.resize(stream(), 2);
    EXPECT_THAT([&] { gathered(map); },
                testing::ThrowsMessage<std::logic_error>(testing::HasSubstr("borrow it again")));
}

TEST_P(IndexMapTest, BadHostIndicesLeaveTheMapAsItWas)
{
    IndexMap map(stream(), { 1, 0 }, 2);
    std::vector<int> many(300000);
    many[299999] = 7;
    EXPECT_THAT([&] { map.assign(stream(), many, 7); },
                testing::ThrowsMessage<std::out_of_range>(
                        testing::HasSubstr("position 299999 holds 7")));
    EXPECT_THROW(map.assign(stream(), std::vector<Index>{ Index{ 1 } << 32 }, 2),
                 std::out_of_range);
    EXPECT_THROW(map.assign(stream(), std::vector<unsigned>{ ~0U }, 2), std::out_of_range);
    EXPECT_THAT(gathered(map), ElementsAre(11, 10));
}

TEST_P(IndexMapTest, AnUnfinishedDownloadKeepsItsIndices)
{
    const DeviceArray<float> from = toDevice(std::vector<float>{ 1, 2, 3 });
    std::vector<float> to(3);
    std::optional<IndexMap> map = IndexMap(stream(), { 2, 0, 1 }, 3);
    PendingTransfer pending = downloadAsync(stream(), from, to, TransferOptions().scatter(*map));
    for (int round = 0; round < 3; ++round)
    {
        map->assign(stream(), std::vector<int>{ 0, 1, 2 }, 3);
    }
    map.reset();
    pending.wait();
    EXPECT_THAT(to, ElementsAre(2, 3, 1));
}

MDPRIM_TEST_ON_EACH_DEVICE(IndexMapTest);

using GpuIndicesTest = IndexMapTest;

TEST_P(GpuIndicesTest, ABadIndexIsSkippedAndReportedAtEachUse)
{
    // Small rows take the item kernel, and packs take tiles.
    for (const Layout& layout : { Layout::rows(4, 3), Layout::packs(4, 3, 4) })
    {
        for (const int bad : { 4, -2, INT32_MAX, INT32_MIN })
        {
            const DeviceArray<int> indices = toDevice(std::vector<int>{ 3, bad, -1, 0 });
            DeviceArray<float> from(stream(), layout);
            from.fill(stream(), 1);
            IndexMap borrowed(stream());
            IndexMap assigned(stream());
            borrowed.borrow(stream(), indices, 4);
            assigned.assign(stream(), indices, 4);
            EXPECT_THROW(stream().synchronize(), std::out_of_range);
            for (int use = 0; use < 8; ++use)
            {
                const IndexMap& map = use % 2 == 0 ? borrowed : assigned;
                DeviceArray<float> to(stream(), layout);
                copy(stream(), from, to,
                     use % 4 < 2 ? TransferOptions().gather(map) : TransferOptions().scatter(map));
                EXPECT_THROW(stream().synchronize(), std::out_of_range);
                EXPECT_THAT(prim::toHost(stream(), to.view().component(2)),
                            ElementsAre(1, 0, 0, 1));
            }
            std::vector<float> host(12);
            EXPECT_THROW(download(stream(), from, viewOf(host.data(), Layout::rows(4, 3)),
                                  TransferOptions().scatter(borrowed)),
                         std::out_of_range);
            EXPECT_THAT(host, testing::Each(0));
        }
    }
}

TEST_P(GpuIndicesTest, ADuplicateIsReportedAtEachScatterAndAtNoGather)
{
    IndexMap map(stream());
    map.assign(stream(), toDevice(std::vector<int>{ 1, 0, 1 }), 2);
    const DeviceArray<int> from = toDevice(std::vector<int>{ 5, 6, 5 });
    for (int use = 0; use < 2; ++use)
    {
        DeviceArray<int> to(stream(), 2);
        copy(stream(), from, to, TransferOptions().scatter(map).add());
        EXPECT_THROW(stream().synchronize(), std::invalid_argument);
        EXPECT_THAT(toHost(to), ElementsAre(6, 5));
        EXPECT_THAT(gathered(map), ElementsAre(11, 10, 11));
    }
}

TEST_P(GpuIndicesTest, AFillHasToFitOnlyIfThereIsAHole)
{
    const DeviceArray<int> from = toDevice(std::vector<int>{ 5, 6 });
    DeviceArray<int> to(stream(), 2);
    IndexMap map(stream());
    map.assign(stream(), toDevice(std::vector<int>{ 1, 0 }), 2);
    copy(stream(), from, to, TransferOptions().gather(map).fill(1e10));
    EXPECT_THAT(toHost(to), ElementsAre(6, 5));
    map.assign(stream(), toDevice(std::vector<int>{ 0, -1 }), 2);
    copy(stream(), from, to, TransferOptions().gather(map).fill(1e10));
    EXPECT_THROW(stream().synchronize(), std::range_error);
    EXPECT_THAT(toHost(to), ElementsAre(5, INT32_MAX));
}

MDPRIM_TEST_ON_GPU(GpuIndicesTest);

} // namespace
} // namespace gmx::prim::test
