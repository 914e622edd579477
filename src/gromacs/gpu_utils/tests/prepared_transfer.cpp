#include "gromacs/gpu_utils/prepared_transfer.h"

#include <numeric>

#include <gmock/gmock.h>

#include "gromacs/gpu_utils/tests/random_array.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

using testing::Each;
using testing::ElementsAre;

void expectLogicError(const std::function<void()>& call, const char* text)
{
    EXPECT_THAT(call, testing::ThrowsMessage<std::logic_error>(testing::HasSubstr(text)));
}

using PreparedTransferTest = DeviceTest;

TEST_P(PreparedTransferTest, EachRunMovesTheValuesOfItsMoment)
{
    std::vector<double> x(50000), f(50000);
    DeviceArray<float> first(stream(), 50000), second(stream(), 50000);
    PreparedTransfer up = prepareUpload(stream(), x, first);
    PreparedTransfer twice = prepareCopy(stream(), first, second, TransferOptions().times(2));
    PreparedDownload down = prepareDownload(stream(), second, f, TransferOptions().add());
    for (int step = 1; step <= 4; ++step)
    {
        std::fill(x.begin(), x.end(), step);
        step % 2 == 0 ? up.run() : up.runAsync().wait();
        twice.run();
        step % 2 == 0 ? down.run() : down.runAsync().wait();
    }
    EXPECT_THAT(f, Each(20));
}

TEST_P(PreparedTransferTest, RefusesToRunOnceAnArrayHasChanged)
{
    std::vector<float> host(4, 1);
    std::optional<DeviceArray<float>> array(std::in_place, stream(), 8);
    const auto prepare = [&] { return prepareUpload(stream(), host, array->view().slice(2, 4)); };
    PreparedTransfer up;
    expectLogicError([&] { up.run(); }, "has to be prepared");

    up = prepare();
    array->resize(stream(), 8);
    DeviceArray<float> moved = std::move(*array);
    up.run();
    EXPECT_THAT(toHost(moved), ElementsAre(0, 0, 1, 1, 1, 1, 0, 0));
    array = std::move(moved);

    const std::function<void()> changes[] = { [&] { array->resize(stream(), 7); },
                                              [&] { array->reserve(stream(), 1000); },
                                              [&] { array->resizeForOverwrite(stream(), 6); },
                                              [&] { array.emplace(stream(), 8); },
                                              [&] { host.reserve(1000); },
                                              [&] { host.pop_back(); } };
    for (const auto& change : changes)
    {
        up = prepare();
        change();
        array->clear(stream());
        expectLogicError([&] { up.run(); }, "resized or freed");
        EXPECT_THAT(toHost(*array), Each(0));
    }
}

TEST_P(PreparedTransferTest, RefusesToRunOnceEmptyArraysHaveGrown)
{
    DeviceArray<float> from(stream()), to(stream());
    PreparedTransfer nothing = prepareCopy(stream(), from, to);
    nothing.run();
    from.resize(stream(), 3);
    expectLogicError([&] { nothing.run(); }, "resized or freed");
}

TEST_P(PreparedTransferTest, FollowsItsMap)
{
    const DeviceArray<int> from = toDevice(std::vector<int>{ 5, 6, 7 });
    DeviceArray<int> to(stream(), 2);
    IndexMap original(stream(), { 0, 1 }, 3);
    PreparedTransfer gather =
            prepareCopy(stream(), from, to, TransferOptions().gather(original).fill(9));
    IndexMap map = std::move(original);
    map.assign(stream(), toDevice(std::vector<int>{ 2, -1 }), 3);
    gather.run();
    EXPECT_THAT(toHost(to), ElementsAre(7, 9));

    map.assign(stream(), std::vector<int>{ 0, 3 }, 4);
    EXPECT_THROW(gather.run(), std::invalid_argument);
    EXPECT_THROW(gather.run(), std::invalid_argument);
    map = IndexMap(stream(), { 0, 1 }, 3);
    expectLogicError([&] { gather.run(); }, "destroyed or replaced");
    EXPECT_THAT(toHost(to), ElementsAre(7, 9));
}

TEST_P(PreparedTransferTest, AFetchLeavesTheHostArrayAloneUntilItIsDelivered)
{
    for (const Index count :
         { Index{ 10 },
           sizeForTest(7000000, 70000) }) // The second is more than a stream's staging.
    {
        DeviceArray<double> forces(stream(), count);
        std::vector<double> host(count, -1);
        PreparedDownload down = prepareDownload(stream(), forces, host, TransferOptions().add());
        expectLogicError([&] { down.deliver(); }, "none was made");
        forces.fill(stream(), 2);
        down.fetch();
        expectLogicError([&] { down.fetch(); }, "has not been delivered");
        forces.clear(stream());
        stream().synchronize();
        EXPECT_EQ(std::count(host.begin(), host.end(), -1), count);
        std::fill(host.begin(), host.end(), 5);
        down.deliver();
        EXPECT_EQ(std::count(host.begin(), host.end(), 7), count);
    }
}

TEST_P(PreparedTransferTest, ADeliveryUsesTheMapOfItsFetch)
{
    const DeviceArray<float> from = toDevice(std::vector<float>{ 1, 2 });
    std::vector<float> host(3);
    IndexMap map(stream(), { 2, 0 }, 3);
    PreparedDownload down = prepareDownload(stream(), from, host, TransferOptions().scatter(map));
    down.fetch();
    map.assign(stream(), std::vector<int>{ 0, 1 }, 3);
    map.assign(stream(), std::vector<int>{ 1, -1 }, 3);
    down.deliver();
    EXPECT_THAT(host, ElementsAre(2, 0, 1));
    down.fetch();
    down.deliver();
    EXPECT_THAT(host, ElementsAre(2, 1, 1));
}

MDPRIM_TEST_ON_EACH_DEVICE(PreparedTransferTest);

class SumOfSourcesTest : public DeviceTest
{
public:
    template<typename Source, typename Real>
    void check(unsigned seed, Index mostItems) const
    {
        SCOPED_TRACE(seed);
        Random random(seed);
        const Shape shape = { random.between(0, mostItems), random.between(1, 5), 1 };
        const bool gathers = !random.oneIn(4);
        const bool adds = random.oneIn(2);
        const bool clears = random.oneIn(2);
        const Index bound = shape[0] + (gathers ? random.between(0, 9) : 0);
        std::vector<int> indices(bound);
        std::iota(indices.begin(), indices.end(), 0);
        if (gathers)
        {
            random.shuffle(&indices);
            std::replace_if(
                    indices.begin(), indices.end(), [&](int /*index*/) { return random.oneIn(9); },
                    -1);
        }
        indices.resize(shape[0]);
        IndexMap map(stream());
        random.oneIn(2) ? map.assign(stream(), indices, bound)
                        : map.assign(stream(), toDevice(indices), bound);

        Array<Source> from(*this, &random, { bound, shape[1], 1 });
        Array<Real> to(*this, &random, shape);
        std::vector<Array<Real>> addends;
        std::vector<bool> isCleared;
        TransferOptions options;
        for (Index k = random.between(clears ? 0 : 1, 3); k > 0; --k)
        {
            const View<Real> view = addends.emplace_back(*this, &random, shape).view();
            isCleared.emplace_back(random.oneIn(2)) ? options.plusAndClear(view)
                                                    : options.plus(view);
        }
        gathers ? options.gather(map) : options;
        adds ? options.add() : options;
        clears ? options.clearSource() : options;
        const Transfer transfer(from.view(), to.view(), options);
        random.oneIn(2) ? copy(stream(), { transfer }) : prepareCopy(stream(), { transfer }).run();

        forEachIndex(shape,
                     [&](Index i, Index j, Index /*k*/)
                     {
                         Real& total = to.at(i, j);
                         total = adds || addends.empty() ? total : 0;
                         if (indices[i] >= 0)
                         {
                             Source& value = from.at(indices[i], j);
                             total = static_cast<Real>(adds ? total + value : value);
                             value = clears ? 0 : value;
                         }
                         for (std::size_t k = 0; k < addends.size(); ++k)
                         {
                             total += addends[k].at(i, j);
                             addends[k].at(i, j) *= isCleared[k] ? 0 : 1;
                         }
                     });
        EXPECT_TRUE(toHost(to.there) == to.expected);
        EXPECT_TRUE(toHost(from.there) == from.expected);
        for (const Array<Real>& addend : addends)
        {
            EXPECT_TRUE(toHost(addend.there) == addend.expected);
        }
    }

private:
    template<typename T>
    struct Array
    {
        Array(const DeviceTest& test, Random* random, const Shape& shape) :
            places(drawArray(random, shape, 2)), expected(places.storage), there(test.stream())
        {
            std::generate(expected.begin(), expected.end(), [&] { return random->real(-99, 99); });
            there = test.toDevice(expected);
        }

        View<T> view() { return { there.data() + places.first, places.layout, there.device() }; }
        T& at(Index i, Index j) { return expected[places.place(i, j, 0)]; }

        RandomArray places;
        std::vector<T> expected;
        DeviceArray<T> there;
    };
};

TEST_P(SumOfSourcesTest, MatchesAPlainLoop)
{
    for (unsigned seed = 0; seed < sizeForTest(300, 20) && !HasFailure(); ++seed)
    {
        const Index mostItems = seed % 50 == 0 ? 100000 : 400;
        check<float, float>(seed, mostItems);
        seed % 3 == 0   ? check<double, double>(seed, mostItems)
        : seed % 3 == 1 ? check<double, float>(seed, mostItems)
                        : void();
    }
}

TEST_P(SumOfSourcesTest, RefusesWhatWouldRace)
{
    DeviceArray<float> a(stream(), 2), b(stream(), 2), c(stream(), 2), longer(stream(), 3);
    std::vector<float> host(2);
    const IndexMap twice(stream(), { 1, 1 }, 2);
    const auto refuses = [&](const TransferOptions& options, const char* text)
    { expectLogicError([&] { copy(stream(), a, b, options); }, text); };
    refuses(TransferOptions().plus(b), "must not overlap");
    refuses(TransferOptions().plusAndClear(a), "must not overlap");
    refuses(TransferOptions().plus(longer), "an added array's extents");
    refuses(TransferOptions().gather(twice).clearSource(), "more than once");
    refuses(TransferOptions().scatter(twice).plus(c), "scatters");
    expectLogicError([&] { copy(stream(), std::as_const(a), b, TransferOptions().clearSource()); },
                     "writable");
    expectLogicError([&] { download(stream(), a, host, TransferOptions().plus(c)); },
                     "only a copy");
    expectLogicError([&] { TransferOptions().plus(c).plus(c).plus(c).plus(c); }, "at most 3");
}

MDPRIM_TEST_ON_EACH_DEVICE(SumOfSourcesTest);

} // namespace
} // namespace gmx::prim::test
