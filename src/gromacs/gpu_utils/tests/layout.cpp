#include "gromacs/gpu_utils/layout.h"

#include <array>
#include <numeric>

#include <gmock/gmock.h>

#include "gromacs/gpu_utils/errors.h"
#include "gromacs/gpu_utils/view.h"
#include "gromacs/math/vec3.h"

namespace gmx::prim::test
{
namespace
{

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<Index> offsets(const Layout& layout)
{
    std::vector<Index> result;
    result.reserve(layout.size());
    for (Index n = 0; n < layout.size(); ++n)
    {
        result.push_back(layout.offset(n / layout.extent(2) / layout.extent(1),
                                       n / layout.extent(2) % layout.extent(1),
                                       n % layout.extent(2)));
    }
    return result;
}

TEST(LayoutTest, FactoriesPlaceElementsAsDocumented)
{
    EXPECT_THAT(offsets(Layout::rows(2, 3, 4)), ElementsAre(0, 1, 2, 4, 5, 6));
    EXPECT_THAT(offsets(Layout::planes(2, 3, 5)), ElementsAre(0, 5, 10, 1, 6, 11));
    EXPECT_THAT(offsets(Layout::packs(5, 2, 4)), ElementsAre(0, 4, 1, 5, 2, 6, 3, 7, 8, 12));
    EXPECT_THAT(offsets(Layout::grid(1, 2, 3, AxisOrder::XZY)), ElementsAre(0, 2, 4, 1, 3, 5));
}

TEST(LayoutTest, StorageIncludesThePadding)
{
    EXPECT_EQ(Layout::rows(2, 3, 4).storageSize(), 8);
    EXPECT_EQ(Layout::planes(2, 3, 5).storageSize(), 15);
    EXPECT_EQ(Layout::packs(5, 3, 4).storageSize(), 24);
    EXPECT_EQ(Layout::rows(33, 3, 4).paddedTo(32).storageSize(), 256);
    EXPECT_EQ(Layout::planes(33, 3).paddedTo(32), Layout::planes(33, 3, 64));
    EXPECT_EQ(Layout::packs(5, 3, 4).paddedTo(16).storageSize(), 48);
    EXPECT_EQ(Layout::rows(5, 0).storageSize(), 0);
}

TEST(LayoutTest, AGridPadsEachRowOfItsFastestAxis)
{
    EXPECT_EQ(Layout::grid(4, 4, 4, 6).storageSize(), 96);
    EXPECT_THAT(offsets(Layout::grid(2, 2, 2, 3)), ElementsAre(0, 1, 3, 4, 6, 7, 9, 10));
    EXPECT_THAT(offsets(Layout::grid(2, 2, 2, 3, AxisOrder::ZYX)),
                ElementsAre(0, 6, 3, 9, 1, 7, 4, 10));
    const std::pair<AxisOrder, Index> rowCounts[] = {
        { AxisOrder::XYZ, 6 },  { AxisOrder::YXZ, 6 },  { AxisOrder::XZY, 10 },
        { AxisOrder::ZXY, 10 }, { AxisOrder::YZX, 15 }, { AxisOrder::ZYX, 15 }
    };
    for (const auto& [order, rows] : rowCounts)
    {
        EXPECT_EQ(Layout::grid(2, 3, 5, 7, order).storageSize(), 7 * rows);
        EXPECT_EQ(Layout::grid(2, 3, 5, 7, order).size(), 30);
        EXPECT_EQ(Layout::grid(2, 3, 5, 30 / rows, order), Layout::grid(2, 3, 5, order));
    }
    EXPECT_THROW(Layout::grid(4, 4, 4, 3), std::invalid_argument);
    EXPECT_THROW(Layout::grid(4, 4, -1, 3), std::invalid_argument);
}

TEST(LayoutTest, SizesAre64Bit)
{
    EXPECT_EQ(Layout::rows(65536, 65536).size(), Index{ 1 } << 32);
    EXPECT_EQ(Layout::strided({ 3 }, { -(Index{ 1 } << 30) - 1 }).offset(2),
              -(Index{ 1 } << 31) - 2);
    EXPECT_THROW(Layout::rows(Index{ 1 } << 32, Index{ 1 } << 32), std::length_error);
    EXPECT_THROW(Layout::strided({ 3 }, { INT64_MIN }), std::length_error);
    EXPECT_THROW(Layout::packs(INT64_MAX, 3, 4), std::length_error);
}

TEST(LayoutTest, RefusesNonsense)
{
    EXPECT_THAT([] { Layout::rows(2, 3, 2); },
                ThrowsMessage<std::invalid_argument>(HasSubstr("at least 3, but it is 2")));
    EXPECT_THROW(Layout::flat(-1), std::invalid_argument);
    EXPECT_THROW(Layout::packs(8, 3, 3), std::invalid_argument);
    EXPECT_THROW(Layout::strided({ 1, 2 }, { 1 }), std::invalid_argument);
    EXPECT_THROW(Layout::packs(8, 3, 4).transposed(), std::invalid_argument);
    EXPECT_THROW(Layout::flat(4).slice(0, 3, 2), std::out_of_range);
    EXPECT_THROW(Layout::flat(4).slice(1, 0, 1), std::out_of_range);
}

TEST(ViewTest, SlicesOfPacksKeepTheirElements)
{
    std::vector<int> values(48);
    const View<int> whole(values.data(), Layout::packs(13, 3, 8));
    const View<int> part = whole.slice(3, 9).slice(2, 7);
    for (Index i = 0; i < 7; ++i)
    {
        EXPECT_EQ(&part(i, 2), &whole(i + 5, 2));
        EXPECT_EQ(&part.component(1)(i), &whole(i + 5, 1));
    }
}

TEST(ViewTest, VectorsUnfoldIntoComponents)
{
    std::vector<Vec3<float>> vectors(4);
    const auto view = viewOf(vectors);
    EXPECT_EQ(view.scalars().layout(), Layout::rows(4, 3));
    EXPECT_EQ(&view.reversed().component(2)(0), &vectors[3][2]);
    EXPECT_EQ(&view.components(1, 2).transposed()(0, 3), &vectors[3][1]);

    double raw[2][3] = {};
    EXPECT_EQ(&viewOf(raw).scalars()(1, 2), &raw[1][2]);
    EXPECT_EQ(&viewOf(&raw[0], 2).scalars()(1, 0), &raw[1][0]);
}

TEST(ViewTest, StridedFollowsBlas)
{
    std::array<float, 7> values{};
    EXPECT_EQ(&strided(values.data(), 3, 3)(2), &values[6]);
    EXPECT_EQ(&strided(values.data(), 3, -3)(0), &values[6]);
    EXPECT_EQ(strided(static_cast<float*>(nullptr), 0, -3).size(), 0);
}

TEST(ViewTest, ARowTableMustBeContiguous)
{
    double block[12] = {};
    double* rows[] = { block, block + 3, block + 7 };
    EXPECT_EQ(&viewOf(rows, 2, 3)(1, 2), &block[5]);
    EXPECT_THAT([&] { viewOf(rows, 3, 3); },
                ThrowsMessage<std::invalid_argument>(HasSubstr("row 2")));
    EXPECT_EQ(viewOf(static_cast<double**>(nullptr), 0, 3).size(), 0);
}

TEST(ViewTest, RefusesANullOrMisalignedPointer)
{
    double values[2] = {};
    EXPECT_THROW(viewOf(static_cast<float*>(nullptr), 1), std::invalid_argument);
    EXPECT_THROW(viewOf(reinterpret_cast<double*>(reinterpret_cast<char*>(values) + 1), 1),
                 std::invalid_argument);
}

TEST(DeviceChoiceTest, TheCpuIsAlwaysThereAndDescribesItself)
{
    EXPECT_EQ(Device::all().front(), Device::cpu());
    EXPECT_THAT(Device::all(), testing::Contains(Device::best()));
    EXPECT_THAT(Device::best().describe(), testing::ContainsRegex("CPU \\(.+, [0-9]+ thread"));
    EXPECT_THAT([] { Device::gpu(1000); },
                ThrowsMessage<DeviceError>(HasSubstr("cannot use GPU 1000")));
}

} // namespace
} // namespace gmx::prim::test
