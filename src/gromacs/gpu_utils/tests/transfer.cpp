#include "gromacs/gpu_utils/transfer.h"

#include <cfenv>
#include <cmath>
#include <complex>
#include <cstring>
#include <numeric>

#include <gmock/gmock.h>

#include "gromacs/math/complex_arithmetic.h"
#include "gromacs/math/vec3.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

using testing::Each;
using testing::ElementsAre;

std::vector<double> counting(Index count, double first = 0)
{
    std::vector<double> values(count);
    std::iota(values.begin(), values.end(), first);
    return values;
}

class TransferTest : public DeviceTest
{
public:
    //! Uploads 0, 1, 2, ... from \p from into \p to, over -1, and returns the device's memory.
    std::vector<float> rearranged(const Layout& from, const Layout& to,
                                  const TransferOptions& options = {}) const
    {
        const std::vector<double> values = counting(from.storageSize());
        DeviceArray<float> array(stream(), to);
        array.fill(stream(), -1);
        upload(stream(), viewOf(values.data(), from), array.view(), options);
        return toHost(array);
    }

    template<typename To, typename From>
    std::vector<To> uploaded(const std::vector<From>& values,
                             const TransferOptions& options = {}) const
    {
        DeviceArray<To> array(stream(), static_cast<Index>(values.size()));
        upload(stream(), viewOf(values), array.view(), options);
        return toHost(array);
    }

    template<typename To, typename From>
    std::vector<To> copied(const std::vector<From>& values) const
    {
        const DeviceArray<From> source = toDevice(values);
        DeviceArray<To> array(stream(), source.size());
        copy(stream(), source.view(), array.view());
        return toHost(array);
    }
};

TEST_P(TransferTest, TakesContainersAndArraysAsTheyAre)
{
    const std::vector<Vec3<double>> host = { { 1, 2, 3 }, { 4, 5, 0.1 } };
    const auto narrowed = prim::toDevice<Vec3<float>>(stream(), host);
    DeviceArray<float> planes(stream(), Layout::planes(2, 3));
    copy(stream(), narrowed, planes);
    EXPECT_THAT(toHost(planes), ElementsAre(1, 4, 2, 5, 3, 0.1F));

    std::vector<Vec3<double>> first(2), second(2);
    upload(stream(), host, planes, TransferOptions().times(2));
    download(stream(), { { narrowed, first }, { planes, second } });
    EXPECT_EQ(viewOf(first)[1], Vec3<double>(4, 5, 0.1F));
    EXPECT_EQ(viewOf(second).reversed()[1], Vec3<double>(2, 4, 6));
    EXPECT_THROW(prim::toDevice<float>(stream(), host), std::invalid_argument);
}

TEST_P(TransferTest, DoesTheSixClassicModes)
{
    EXPECT_THAT(rearranged(Layout::flat(3), Layout::flat(3)), ElementsAre(0, 1, 2));
    EXPECT_THAT(rearranged(Layout::rows(2, 3), Layout::rows(2, 3)), ElementsAre(0, 1, 2, 3, 4, 5));
    EXPECT_THAT(rearranged(Layout::rows(2, 3), Layout::planes(2, 3)),
                ElementsAre(0, 3, 1, 4, 2, 5));
    EXPECT_THAT(rearranged(Layout::grid(1, 2, 3), Layout::grid(1, 2, 3)),
                ElementsAre(0, 1, 2, 3, 4, 5));
    EXPECT_THAT(rearranged(Layout::grid(2, 2, 3), Layout::grid(2, 2, 3, AxisOrder::XZY)),
                ElementsAre(0, 3, 1, 4, 2, 5, 6, 9, 7, 10, 8, 11));
}

TEST_P(TransferTest, TransposesAThousandRows)
{
    const std::vector<float> planes = rearranged(Layout::rows(1000, 3), Layout::planes(1000, 3));
    for (int i = 0; i < 3000; ++i)
    {
        ASSERT_EQ(planes[i], 3 * (i % 1000) + i / 1000);
    }
}

TEST_P(TransferTest, KeepsOrFillsPadding)
{
    const Layout rows = Layout::rows(2, 3);
    EXPECT_THAT(rearranged(rows, Layout::rows(2, 3, 4)), ElementsAre(0, 1, 2, -1, 3, 4, 5, -1));
    EXPECT_THAT(rearranged(rows, Layout::rows(2, 3, 4), TransferOptions().fill(9)),
                ElementsAre(0, 1, 2, 9, 3, 4, 5, 9));
    EXPECT_THAT(rearranged(rows, Layout::planes(2, 3, 3), TransferOptions().fill({ 7, 8, 9 })),
                ElementsAre(0, 3, 7, 1, 4, 8, 2, 5, 9));
    EXPECT_THAT(rearranged(rows, Layout::rows(2, 3, 4).paddedTo(3),
                           TransferOptions().fill({ 7, 8, 9 })),
                ElementsAre(0, 1, 2, -1, 3, 4, 5, -1, 7, 8, 9, -1));
    EXPECT_THAT(rearranged(Layout::rows(0, 2), Layout::planes(0, 2, 2), TransferOptions().fill(9)),
                ElementsAre(9, 9, 9, 9));
}

TEST_P(TransferTest, EmptyArraysMayBeNull)
{
    const View<double> host(nullptr, Layout::rows(5, 0));
    const View<float> there(nullptr, Layout::planes(5, 0), device());
    EXPECT_NO_THROW(upload(stream(), host, there));
    EXPECT_NO_THROW(download(stream(), there, host, TransferOptions().add().fill(1)));
    EXPECT_NO_THROW(copy(stream(), there, there));
    EXPECT_NO_THROW(upload(stream(), std::vector<Transfer>()));
}

TEST_P(TransferTest, AGatherFromNothingFillsItsHoles)
{
    const IndexMap holes(stream(), { -1, -1 }, 0);
    EXPECT_THAT(rearranged(Layout::rows(0, 2), Layout::rows(2, 2),
                           TransferOptions().gather(holes).fill({ 5, 6 })),
                ElementsAre(5, 6, 5, 6));
    EXPECT_THAT(rearranged(Layout::rows(0, 2), Layout::rows(2, 2), TransferOptions().gather(holes)),
                Each(-1));
}

TEST_P(TransferTest, SubtractsTheOriginBeforeNarrowing)
{
    const std::vector<Vec3<double>> x = { { 1e9 + 0.25, 2e9 + 0.5, 3e9 + 0.75 } };
    const Vec3<float> near = uploaded<Vec3<float>>(
            x, TransferOptions().subtract(Vec3<double>(1e9, 2e9, 3e9)).times(4))[0];
    EXPECT_THAT(std::vector({ near[0], near[1], near[2] }), ElementsAre(1, 2, 3));
}

TEST_P(TransferTest, ConversionHasTheBitsOfACastOnEitherSide)
{
    const std::vector<double> hard = {
        -0.0, 1e-40, 1e-46, 1e39, 1 + 0x1p-24, 1 + 0x3p-24, -INFINITY
    };
    const std::vector<float> expected = { -0.0F, 1e-40F, 0, INFINITY, 1, 1 + 0x1p-22F, -INFINITY };
    std::fesetround(FE_UPWARD);
    const std::vector<float> onHost = uploaded<float>(hard);
    const std::vector<float> onDevice = copied<float>(hard);
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
    std::fesetround(FE_TONEAREST);
    for (const std::vector<float>& result : { onHost, onDevice })
    {
        EXPECT_EQ(result, expected);
        EXPECT_TRUE(std::signbit(result[0]));
    }

    // By way of double, this would round twice and end on 2^60.
    const std::vector<std::int64_t> large = { (std::int64_t{ 1 } << 60) + (std::int64_t{ 1 } << 36)
                                              + 1 };
    EXPECT_THAT(uploaded<float>(large), ElementsAre(0x1p60F + 0x1p37F));
    EXPECT_THAT(copied<float>(large), ElementsAre(0x1p60F + 0x1p37F));
    EXPECT_THAT(copied<std::uint64_t>(std::vector<double>{ 0x1p63, -0.9 }),
                ElementsAre(1ULL << 63, 0));
    EXPECT_THAT(copied<std::uint64_t>(large), ElementsAre(large[0]));
}

TEST_P(TransferTest, ConvertsComplexNumbersOfAnyClass)
{
    const std::vector<std::complex<double>> grid = { { 1, 2 }, { 3, 4 }, { 5, 6 }, { 7, 8 } };
    DeviceArray<Complex<float>> array(stream(), Layout::grid(2, 1, 2, AxisOrder::ZYX));
    upload(stream(), viewOf(grid.data(), Layout::grid(2, 1, 2)), array.view());
    using C = Complex<float>;
    EXPECT_TRUE(toHost(array) == std::vector({ C(1, 2), C(5, 6), C(3, 4), C(7, 8) }));
}

TEST_P(TransferTest, DoubleSingleKeepsWhatFloatLoses)
{
    const std::vector<double> x = { 1000, 1000.0001 };
    const std::vector<DoubleSingle> split = uploaded<DoubleSingle>(x);
    EXPECT_NEAR(static_cast<double>(split[1] - split[0]), 1e-4, 1e-11);
    EXPECT_THAT(copied<double>(split), testing::Pointwise(testing::DoubleNear(1e-11), x));
}

TEST_P(TransferTest, FixedPointRoundsToNearest)
{
    const double values[] = { 0.124, 0.126, 0.375, 0.625, -0.126 };
    DeviceArray<std::int64_t> array(stream(), 5);
    upload(stream(), viewOf(values), fixedPoint(array.view(), 4));
    EXPECT_THAT(toHost(array), ElementsAre(0, 1, 2, 2, -1));

    const std::vector<std::int64_t> odd(5, (std::int64_t{ 1 } << 60) + 1);
    upload(stream(), fixedPoint(viewOf(odd), 4), fixedPoint(array.view(), 4),
           TransferOptions().add());
    EXPECT_THAT(toHost(array), ElementsAre(odd[0], odd[0] + 1, odd[0] + 2, odd[0] + 2, odd[0] - 1));
}

struct Bond
{
    std::int16_t first, second;
    char kind[2];

    bool operator==(const Bond& other) const
    {
        return std::memcmp(this, &other, sizeof(Bond)) == 0;
    }
};

TEST_P(TransferTest, GathersOtherTypesUnchanged)
{
    const std::vector<Bond> bonds = { { 1, 2, "a" }, { 3, 4, "b" }, { 5, 6, "c" } };
    const IndexMap map(stream(), { 2, 2, 0 }, 3);
    EXPECT_EQ(uploaded<Bond>(bonds, TransferOptions().gather(map)),
              std::vector({ bonds[2], bonds[2], bonds[0] }));
}

TEST_P(TransferTest, MapsMayIndexMoreThan32Bits)
{
    const Index many = Index{ 1 } << 33;
    const DeviceArray<float> one = toDevice(std::vector<float>{ 7 });
    const IndexMap map(stream(), { many - 1, -1, 0 }, many);
    std::vector<float> values(3);
    download(stream(), viewOf(one.data(), Layout::strided({ many }, { 0 }), device()),
             viewOf(values), TransferOptions().gather(map));
    EXPECT_THAT(values, ElementsAre(7, 0, 7));
}

TEST_P(TransferTest, CopiesBetweenInterleavedPartsOfOneArray)
{
    DeviceArray<int> array = toDevice(std::vector<int>{ 1, 2, 3, 4, 5, 6 });
    const View<int> rows(array.data(), Layout::rows(2, 3), device());
    copy(stream(), rows.component(0), rows.component(2).reversed());
    EXPECT_THAT(toHost(array), ElementsAre(1, 2, 4, 4, 5, 1));
}

TEST_P(TransferTest, ABatchMovesEachOfItsArrays)
{
    std::vector<std::vector<double>> sources;
    std::vector<std::vector<double>> results;
    std::vector<DeviceArray<float>> arrays;
    std::vector<Transfer> up;
    std::vector<Transfer> down;
    for (Index i = 0; i < 60; ++i)
    {
        const Index count = i * i * 7;
        up.emplace_back(viewOf(sources.emplace_back(counting(count, static_cast<double>(i)))),
                        arrays.emplace_back(stream(), count).view());
        down.emplace_back(arrays.back().view(), viewOf(results.emplace_back(count)));
    }
    upload(stream(), up);
    download(stream(), down);
    EXPECT_EQ(results, sources);
}

TEST_P(TransferTest, ALaterTransferSeesAnUnfinishedDownload)
{
    const DeviceArray<float> ones = toDevice(std::vector<float>(50000, 1));
    DeviceArray<float> back(stream(), 50000);
    std::vector<double> host(50000, 10);
    {
        const PendingTransfer first =
                downloadAsync(stream(), ones.view(), viewOf(host), TransferOptions().add());
        const PendingTransfer second =
                downloadAsync(stream(), ones.view(), viewOf(host), TransferOptions().add());
        const PendingTransfer third = uploadAsync(stream(), viewOf(host), back.view());
    }
    EXPECT_THAT(toHost(back), Each(12));
}

TEST_P(TransferTest, SynchronizingFinishesAnAsynchronousDownload)
{
    const DeviceArray<float> ones = toDevice(std::vector<float>(100, 1));
    std::vector<double> host(100);
    PendingTransfer pending =
            downloadAsync(stream(), ones.view(), viewOf(host), TransferOptions().add());
    stream().synchronize();
    EXPECT_THAT(host, Each(1));
    pending.wait();
    EXPECT_THAT(host, Each(1));
}

TEST_P(TransferTest, MovesLargerArraysThanTheStagingHolds)
{
    const Index items = 2500001;
    const std::vector<double> values = counting(3 * items);
    std::vector<double> back(values.size());
    DeviceArray<double> array(stream(), Layout::planes(items, 3));
    upload(stream(), viewOf(values.data(), Layout::rows(items, 3)), array.view());
    download(stream(), array.view(), viewOf(back.data(), Layout::rows(items, 3)),
             TransferOptions().add());
    EXPECT_TRUE(back == values);
}

MDPRIM_TEST_ON_EACH_DEVICE(TransferTest);

} // namespace
} // namespace gmx::prim::test
