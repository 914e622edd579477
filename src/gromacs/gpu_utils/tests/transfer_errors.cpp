#include <cmath>

#include <gmock/gmock.h>

#include "gromacs/gpu_utils/transfer.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class TransferErrorTest : public DeviceTest
{
public:
    View<const double> host(const Layout& layout) const { return viewOf(ones_.data(), layout); }
    View<float> there(const Layout& layout, Index first = 0)
    {
        return viewOf(array_->data() + first, layout, device());
    }

    //! Expects \p call to throw with \p text in its message, having written nothing.
    void expectRefusal(const std::function<void()>& call, const std::string& text) const
    {
        EXPECT_THAT(call, ThrowsMessage<std::invalid_argument>(HasSubstr(text)));
        EXPECT_THAT(toHost(*array_), Each(0));
    }

    void expectRefusal(const Layout& from, const Layout& to, const TransferOptions& options,
                       const std::string& text)
    {
        expectRefusal([&] { upload(stream(), host(from), there(to), options); }, text);
    }

protected:
    void SetUp() override
    {
        DeviceTest::SetUp();
        array_.emplace(stream(), 64);
    }

private:
    std::vector<double> ones_ = std::vector<double>(64, 1);
    std::optional<DeviceArray<float>> array_;
};

TEST_P(TransferErrorTest, RefusesExtentsThatDiffer)
{
    expectRefusal(Layout::rows(2, 3), Layout::rows(3, 2), {}, "extents, 2 x 3, but has 3 x 2");
    expectRefusal(Layout::rows(2, 3), Layout::flat(6), {}, "extents, 2 x 3, but has 6");
    expectRefusal(Layout::rows(2, 3), Layout::rows(2, 3), TransferOptions().fourthLane(1),
                  "room for 4");
    expectRefusal(Layout::rows(2, 3), Layout::rows(2, 4),
                  TransferOptions().fourthLane(host(Layout::flat(3))), "source's 2 items");
    expectRefusal(Layout::rows(2, 3), Layout::rows(2, 3), TransferOptions().subtract({ 1, 2 }),
                  "each of the 3 components, but has 2");
    expectRefusal(Layout::rows(2, 3), Layout::rows(2, 3), TransferOptions().fill({ 1, 2, 3, 4 }),
                  "but has 4");
}

TEST_P(TransferErrorTest, RefusesOverlap)
{
    expectRefusal(Layout::flat(2), Layout::strided({ 2 }, { 0 }), {}, "overlap each other");
    expectRefusal(Layout::rows(4, 3), Layout::strided({ 4, 3 }, { 2, 3 }), {},
                  "overlap each other");
    expectRefusal([&] { copy(stream(), there(Layout::flat(8)), there(Layout::flat(8), 7)); },
                  "overlap the source");
    expectRefusal(
            [&]
            {
                upload(stream(), host(Layout::flat(8)),
                       highAndLow(there(Layout::flat(8)), there(Layout::flat(8), 1)));
            },
            "overlap each other");

    const IndexMap last(stream(), { 9 }, 10);
    expectRefusal(
            [&]
            {
                copy(stream(), there(Layout::flat(10)), there(Layout::flat(1), 9),
                     TransferOptions().gather(last));
            },
            "overlap the source");
}

TEST_P(TransferErrorTest, OneBadMemberStopsAWholeBatch)
{
    const Transfer good(host(Layout::flat(4)), there(Layout::flat(4)));
    expectRefusal(
            [&]
            { upload(stream(), { good, { host(Layout::flat(4)), there(Layout::flat(5), 8) } }); },
            "extents");
    expectRefusal(
            [&]
            { upload(stream(), { good, { host(Layout::flat(4)), there(Layout::flat(4), 3) } }); },
            "another array");
}

TEST_P(TransferErrorTest, RefusesAMapThatDoesNotFit)
{
    EXPECT_THAT([&] { IndexMap(stream(), { 0, 3 }, 3); },
                ThrowsMessage<std::out_of_range>(HasSubstr("position 1 holds 3")));
    EXPECT_THROW(IndexMap(stream(), { -2 }, 3), std::out_of_range);
    EXPECT_THROW(IndexMap(stream(), std::vector<std::uint64_t>{ UINT64_MAX }, 3),
                 std::out_of_range);
    EXPECT_EQ(IndexMap(stream(), { 70000, -1, -1, 70000 }, 100000).duplicate(), 70000);

    const IndexMap map(stream(), std::vector<int>{ 1, -1, -1, 1 }, 3);
    expectRefusal(Layout::flat(4), Layout::flat(3), TransferOptions().scatter(map),
                  "has 1 more than once");
    expectRefusal(Layout::flat(2), Layout::flat(4), TransferOptions().gather(map),
                  "built for 3 items, but the source has only 2");
    expectRefusal(Layout::flat(3), Layout::flat(5), TransferOptions().gather(map),
                  "5 items of the destination, but has 4");
    expectRefusal(Layout::flat(4), Layout::flat(4), TransferOptions().gather(map).scatter(map),
                  "both");
}

TEST_P(TransferErrorTest, RefusesArithmeticOnWhatIsNoNumber)
{
    const bool flags[2] = {};
    DeviceArray<bool> array(stream(), 2);
    expectRefusal([&] { upload(stream(), viewOf(flags), array.view(), TransferOptions().add()); },
                  "not a number");
    expectRefusal([] { fixedPoint(View<std::int64_t>(), 0); }, "positive and finite");
}

TEST_P(TransferErrorTest, ReportsValuesThatAnIntegerCannotHold)
{
    const std::vector<double> values = { 1, 3e9, -1e300, NAN, -2147483648.9 };
    const auto saturated = ElementsAre(1, INT32_MAX, INT32_MIN, 0, INT32_MIN);
    DeviceArray<int> integers(stream(), 5);
    EXPECT_THROW(upload(stream(), viewOf(values), integers.view()), std::range_error);
    EXPECT_THAT(toHost(integers), saturated);

    const DeviceArray<double> doubles = toDevice(values);
    std::vector<int> results(5);
    EXPECT_THROW(download(stream(), doubles.view(), viewOf(results)), std::range_error);
    EXPECT_THAT(results, saturated);

    DeviceArray<unsigned> positive(stream(), 5);
    EXPECT_THROW((copy(stream(), integers.view(), positive.view()), stream().synchronize()),
                 std::range_error);
    EXPECT_THAT(toHost(positive), ElementsAre(1, INT32_MAX, 0, 0, 0));
    EXPECT_THROW(upload(stream(), viewOf(results), integers.view(), TransferOptions().add()),
                 std::range_error);
    EXPECT_THAT(toHost(integers), ElementsAre(2, INT32_MAX, INT32_MIN, 0, INT32_MIN));
}

TEST_P(TransferErrorTest, OnlyAFillThatIsStoredHasToFit)
{
    const int values[] = { 1, 2, 3 };
    const auto from = viewOf(values, Layout::rows(1, 3));
    DeviceArray<int> dense(stream(), Layout::rows(1, 3));
    upload(stream(), from, dense, TransferOptions().fill(1e10));
    EXPECT_THAT(toHost(dense), ElementsAre(1, 2, 3));

    DeviceArray<int> padded(stream(), Layout::rows(1, 3, 4));
    EXPECT_THROW(upload(stream(), from, padded, TransferOptions().fill(1e10)), std::range_error);
    EXPECT_THAT(toHost(padded), Each(0));
    upload(stream(), from, padded, TransferOptions().fill({ NAN, NAN, NAN, 4 }));
    EXPECT_THAT(toHost(padded), ElementsAre(1, 2, 3, 4));
    upload(stream(), from, padded, TransferOptions().fourthLane(5).fill(1e10));
    EXPECT_THAT(toHost(padded), ElementsAre(1, 2, 3, 5));
}

TEST_P(TransferErrorTest, IntegerConstantsKeepAllTheirDigits)
{
    const std::int64_t values[] = { 1, 2, 3 };
    const std::int64_t odd = -(std::int64_t{ 1 } << 60) - 1;
    DeviceArray<std::int64_t> array(stream(), Layout::rows(1, 3, 5));
    upload(stream(), viewOf(values, Layout::rows(1, 3)), array,
           TransferOptions().fourthLane(odd).fill(INT64_MAX));
    EXPECT_THAT(toHost(array), ElementsAre(1, 2, 3, odd, INT64_MAX));
}

TEST_P(TransferErrorTest, ReportsAFixedPointTotalThatOverflows)
{
    const double force[] = { 1.5e9 };
    DeviceArray<std::int64_t> total(stream(), 1);
    const auto add = [&]
    { upload(stream(), viewOf(force), fixedPoint(total.view(), 0x1p32), TransferOptions().add()); };
    add();
    EXPECT_THROW(add(), std::range_error);
    EXPECT_THAT(toHost(total), ElementsAre(INT64_MAX));
}

TEST_P(TransferErrorTest, AValueThatGoesToAHoleNeedNotFit)
{
    const double values[] = { NAN, 4 };
    const IndexMap map(stream(), { -1, 0 }, 1);
    DeviceArray<int> array(stream(), 1);
    upload(stream(), viewOf(values), array.view(), TransferOptions().scatter(map));
    EXPECT_THAT(toHost(array), ElementsAre(4));
}

MDPRIM_TEST_ON_EACH_DEVICE(TransferErrorTest);

using WrongDeviceTest = TransferErrorTest;

TEST_P(WrongDeviceTest, RefusesMemoryOnTheWrongDevice)
{
    const Layout four = Layout::flat(4);
    float onHost[4] = {};
    expectRefusal([&] { upload(stream(), there(four, 8), there(four)); },
                  "memory of CPU, but its view says GPU");
    expectRefusal([&] { copy(stream(), host(four), there(four)); }, "but its view says CPU");
    expectRefusal([&] { copy(Stream(Device::cpu()), host(four), there(four)); },
                  "but its view says GPU");
    expectRefusal([&] { upload(stream(), viewOf(there(four, 8).data(), four), there(four)); },
                  "points into GPU");
    expectRefusal([&] { copy(stream(), viewOf(onHost, four, device()), there(four)); },
                  "points into ordinary host memory");

    const IndexMap cpuMap(Stream(Device::cpu()), { 0, 1, 2, 3 }, 4);
    expectRefusal(four, four, TransferOptions().gather(cpuMap), "but it is for CPU");
}

MDPRIM_TEST_ON_GPU(WrongDeviceTest);

} // namespace
} // namespace gmx::prim::test
