#include <set>

#include <gmock/gmock.h>

#include "gromacs/gpu_utils/arrays/overlap.h"
#include "gromacs/gpu_utils/tests/random_array.h"
#include "gromacs/gpu_utils/transfer/cpu/host_copy.h"
#include "gromacs/gpu_utils/transfer/plan/staging.h"
#include "gromacs/gpu_utils/transfer/plan/tiling.h"
#include "gromacs/gpu_utils/transfer/plan/transfer_plan.h"

namespace gmx::prim::test
{
namespace
{

using namespace detail;

//! Plans a transfer between arrays that need not exist.
template<typename From = float, typename To = float>
CopyTask planned(const Layout& from, const Layout& to)
{
    const auto nowhere = [](int place)
    {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        return reinterpret_cast<void*>(std::uintptr_t{ 1 } << place);
    };
    const Transfer transfer(viewOf(static_cast<From*>(nowhere(44)), from),
                            viewOf(static_cast<To*>(nowhere(45)), to));
    const TransferPlan plan({ transfer }, Direction::Copy, Stream(Device::cpu()));
    return plan.tasks().count == 1 ? *plan.tasks().first
                                   : throw std::logic_error("expected one task");
}

TEST(PlannerTest, MergesAxesThatRunTogether)
{
    const Layout square = Layout::rows(65536, 65536);
    EXPECT_THAT((planned<double, float>(square, square).extents),
                testing::UnorderedElementsAre(Index{ 1 } << 32, 1, 1, 1));
    EXPECT_THAT(
            (planned<double, float>(Layout::grid(5, 6, 7), Layout::grid(5, 6, 7, AxisOrder::ZXY))
                     .extents),
            testing::UnorderedElementsAre(30, 7, 1, 1));
    EXPECT_EQ(planned(Layout::rows(4, 3), Layout::rows(4, 3)).to.type, ScalarType::UInt64);
}

TEST(PlannerTest, StagedPartsAreBoundedAndCoverTheMove)
{
    for (const Layout& layout : { Layout::rows(100000007, 3), Layout::rows(2, 100000007),
                                  Layout::grid(3, 20011, 20011), Layout::grid(40, 41, 43) })
    {
        const CopyTask task = planned<double, float>(layout, layout.reversed(0));
        Index covered = 0;
        forEachStagedPart(task, Direction::Upload, 100000,
                          [&](const CopyTask& part)
                          {
                              EXPECT_LE(part.size() * 4, 100000);
                              covered += part.size();
                          });
        EXPECT_EQ(covered, layout.size());
    }
}

//! Lists each byte of each element.
template<typename T>
std::multiset<const char*> bytesOf(const View<T>& view)
{
    std::multiset<const char*> bytes;
    forEachIndex({ view.extent(0), view.extent(1), view.extent(2) },
                 [&](Index i, Index j, Index k)
                 {
                     for (std::size_t byte = 0; byte < sizeof(T); ++byte)
                     {
                         bytes.insert(reinterpret_cast<const char*>(&view(i, j, k)) + byte);
                     }
                 });
    return bytes;
}

TEST(PlannerTest, OverlapAgreesWithListingEveryByte)
{
    Random random(1);
    std::vector<short> block(2000);
    const auto drawLayout = [&]
    {
        const auto n = [&] { return random.between(1, 4); };
        const auto stride = [&] { return random.between(-14, 14); };
        return random.oneIn(4)
                       ? Layout::packs(14, n(), 4).slice(0, random.between(0, 5), 2 * n())
                       : Layout::strided({ n(), n(), n() }, { stride(), stride(), stride() });
    };
    int disjoint = 0;
    for (int round = 0; round < 3000; ++round)
    {
        const View<short> a(&block[1000 + random.between(-9, 9)], drawLayout());
        const View<char> b(reinterpret_cast<char*>(&block[1000]) + random.between(-9, 9),
                           drawLayout());
        const auto bytesOfA = bytesOf(a);
        const auto bytesOfB = bytesOf(b);
        const bool shares = std::any_of(bytesOfA.begin(), bytesOfA.end(),
                                        [&](const char* byte) { return bytesOfB.count(byte) > 0; });
        ASSERT_EQ(overlap(regionOf(scalarsOf(a)), regionOf(scalarsOf(b))), shares)
                << a.layout() << "; " << b.layout();
        ASSERT_EQ(overlapsItself(regionOf(scalarsOf(a))),
                  std::adjacent_find(bytesOfA.begin(), bytesOfA.end()) != bytesOfA.end())
                << a.layout();
        disjoint += shares ? 0 : 1;
    }
    EXPECT_GT(disjoint, 300);
}

TEST(PlannerTest, ALongBatchIsRefusedExactlyIfTwoMembersMeet)
{
    Random random(4);
    std::vector<float> block(40000), source(4000);
    const Stream stream(Device::cpu());
    int refused = 0;
    for (int round = 0; round < 400; ++round)
    {
        // Blocks of a matrix, and a few lists that run across its rows.
        const Index pitch = random.between(200, 900);
        std::vector<int> uses(block.size());
        std::vector<Transfer> batch;
        for (int member = 0; member < 24; ++member)
        {
            const Layout layout = random.oneIn(20) ? Layout::rows(random.between(1, 9), 2)
                                                   : Layout::rows(random.between(1, 30), 2, pitch);
            const View<float> to(&block[random.between(0, 12000)], layout);
            batch.emplace_back(viewOf(source.data(), layout.dense()), to);
            forEachIndex({ to.extent(0), 2, 1 },
                         [&](Index i, Index j, Index /*k*/) { ++uses[&to(i, j) - block.data()]; });
        }
        if (*std::max_element(uses.begin(), uses.end()) > 1)
        {
            ASSERT_THROW(copy(stream, batch), std::invalid_argument);
            ++refused;
            continue;
        }
        ASSERT_NO_THROW(copy(stream, batch));
    }
    EXPECT_GT(refused, 50);
    EXPECT_LT(refused, 350);
}

TEST(PlannerTest, EachWalkVisitsEachSlotOfItsTileOnce)
{
    Random random(2);
    for (int round = 0; round < 400; ++round)
    {
        const int rank = static_cast<int>(random.between(2, 3));
        const auto extent = [&] { return random.between(1, random.oneIn(2) ? 9 : 3000); };
        const Shape shape = { extent(), extent(), rank == 3 ? random.between(1, 40) : 1 };
        const CopyTask task = planned(drawArray(&random, shape, rank).layout,
                                      drawArray(&random, shape, rank).layout);
        const Tiling tiling = tilingOf(task, AxisRanges::whole(task), random.between(1, 300));
        ASSERT_LE(tiling.sharedBytes, 48 << 10);
        for (const TileWalk& walk : { tiling.read, tiling.write })
        {
            ASSERT_LE(walk.threads, c_tileThreads);
            std::vector<int> visits(tiling.sharedBytes);
            for (int thread = 0; thread < walk.threads; ++thread)
            {
                int slot = 0;
                for (int axis = 0; axis < c_scalarAxes; ++axis)
                {
                    slot += axis == walk.stepAxis
                                    ? 0
                                    : walk.start(axis, thread) * tiling.slotStrides[axis];
                }
                for (int i = walk.start(walk.stepAxis, thread); i < tiling.extents[walk.stepAxis];
                     i += walk.box[walk.stepAxis])
                {
                    ++visits.at(slot + i * tiling.slotStrides[walk.stepAxis]);
                }
            }
            ASSERT_EQ(std::count(visits.begin(), visits.end(), 1),
                      tiling.extents[0] * tiling.extents[1] * tiling.extents[2]
                              * tiling.extents[3]);
        }
    }
}

TEST(PlannerTest, StreamingStoresWriteWhatCachedOnesDo)
{
    Random random(3);
    for (int round = 0; round < 600; ++round)
    {
        const Shape shape = { random.between(1, 900), random.between(1, random.oneIn(4) ? 70 : 4),
                              1 };
        const RandomArray from = drawArray(&random, shape, 2);
        const RandomArray to = drawArray(&random, shape, 2);
        std::vector<double> source(from.storage);
        std::generate(source.begin(), source.end(), [&] { return random.real(0, 1); });
        const auto run = [&](auto type, Stores stores)
        {
            std::vector<decltype(type)> result(to.storage);
            const Transfer transfer(
                    viewOf(&source[from.first], from.layout), viewOf(&result[to.first], to.layout),
                    shape[1] == 3 ? TransferOptions().subtract({ 1, 2, 3 }) : TransferOptions());
            copyOnHost(*TransferPlan({ transfer }, Direction::Copy, Stream(Device::cpu()))
                                .tasks()
                                .first,
                       { stores }, nullptr);
            return result;
        };
        ASSERT_TRUE(run(float{}, Stores::Streaming) == run(float{}, Stores::Cached))
                << from.layout << " to " << to.layout;
        ASSERT_TRUE(run(double{}, Stores::Streaming) == run(double{}, Stores::Cached))
                << from.layout << " to " << to.layout;
    }
}

} // namespace
} // namespace gmx::prim::test
