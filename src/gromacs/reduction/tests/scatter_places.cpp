#include <cmath>
#include <gmock/gmock.h>
#include <thread>

#include "gromacs/reduction/scatter_sum.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

using testing::ElementsAre;

//! Adds one term, by whichever call runs it.
template<typename T>
struct AddOnce
{
    Index item, component;
    T term;
    ScatterAdder direct;

    MDPRIM_HOST_DEVICE void operator()(Index /*i*/) const { direct.add(item, component, term); }
    MDPRIM_HOST_DEVICE void operator()(Index /*i*/, const ScatterAdder& adder) const
    {
        adder.add(item, component, term);
    }
    MDPRIM_HOST_DEVICE void operator()(Index i, Index /*k*/, const ScatterAdder& adder) const
    {
        if (i == 0 || i == item)
        {
            adder.add(item, component, term);
        }
    }
};

class ScatterPlaceTest : public DeviceTest
{
public:
    std::vector<double> totalsOf(ScatterSum& sums) const
    {
        return prim::toHost(stream(), sums.totals(stream()));
    }

    template<typename T>
    void add(ScatterSum& sums, Index item, Index component, T term) const
    {
        forEach(stream(), 1, AddOnce<T>{ item, component, term, sums.adder(stream()) });
    }

    template<typename T>
    void expectStray(Index items, Index components, Index item, Index component, T term)
    {
        for (int way = 0; way < 3; ++way)
        {
            ScatterSum sums(stream(), items, components, 0x1p-32);
            const AddOnce<T> stray = { item, component, term, sums.adder() };
            way == 0   ? forEach(stream(), 1, stray)
            : way == 1 ? scatter(stream(), sums, 1, stray)
                       : scatter(stream(), sums, Segments::uniform(8, 5), stray);
            EXPECT_THROW(sums.totals(stream()), std::out_of_range)
                    << way << ": " << item << ", " << component;

            DeviceArray<double> taken(stream(), Layout::rows(items, components));
            EXPECT_THROW((sums.takeTotals(stream(), taken), stream().synchronize()),
                         std::out_of_range);
            EXPECT_THAT(toHost(taken), testing::Each(0))
                    << way << ": " << item << ", " << component;
            EXPECT_NO_THROW(sums.totals(stream()));
        }
    }
};

TEST_P(ScatterPlaceTest, ReportsATermWithNoPlaceAndAddsNothing)
{
    const Vec3<float> force(1, 2, 3);
    for (const Index item : { Index{ 4 }, Index{ -1 }, Index{ 1 } << 32, INT64_MIN })
    {
        expectStray(4, 3, item, 0, force);
        expectStray(4, 3, item, 0, 1e15);
    }
    expectStray(4, 1, 0, 0, force);
    expectStray(4, 3, 1, 1, force);
    expectStray(0, 3, 0, 0, force);
    for (const Index component : { Index{ 3 }, Index{ -1 }, Index{ 1 } << 32, INT64_MAX })
    {
        expectStray(4, 3, 1, component, 1e15);
    }
}

//! Adds 1, 2, 3 and 4 along z, from one point.
struct Spread
{
    Index x, y, z;

    MDPRIM_HOST_DEVICE void operator()(Index /*atom*/, Index /*k*/, const ScatterAdder& adder) const
    {
        adder.add(x, y, z, Quantities<float, 4>{ { 1, 2, 3, 4 } });
    }
};

TEST_P(ScatterPlaceTest, SpreadsOnAGridWithAPitch)
{
    // A row of this grid crosses from one page of a CPU thread's totals to the next.
    const Layout layout = Layout::grid(3, 5, 10, 12);
    ScatterSum grid(stream(), layout, 0.5);
    scatter(stream(), grid, Segments::uniform(2, 1), Spread{ 2, 2, 6 });
    std::vector<float> expected(3 * 5 * 12, -1);
    for (Index row = 0; row < 3 * 5; ++row)
    {
        std::fill_n(expected.begin() + 12 * row, 10, 0);
    }
    for (int z = 0; z < 4; ++z)
    {
        expected[(2 * 5 + 2) * 12 + 6 + z] = 2.0F * (z + 1);
    }
    EXPECT_EQ(grid.totals(stream()).layout(), layout);
    EXPECT_EQ(totalsOf(grid)[(2 * 5 + 2) * 10 + 9], 8);

    DeviceArray<float> forFft(stream(), layout);
    forFft.fill(stream(), -1);
    grid.takeTotals(stream(), forFft);
    EXPECT_EQ(toHost(forFft), expected);
    EXPECT_THROW(grid.takeTotals(stream(), forFft.view().slice(0, 2)), std::invalid_argument);

    for (const Spread stray : { Spread{ 3, 0, 0 }, { 0, 5, 0 }, { 1, -1, 0 }, { 0, 0, 7 } })
    {
        grid.clear(stream());
        scatter(stream(), grid, Segments::uniform(1, 1), stray);
        EXPECT_THROW(grid.totals(stream()), std::out_of_range);
    }
}

TEST_P(ScatterPlaceTest, RoundsTakenTotalsOnceAndReportsOneTooLarge)
{
    ScatterSum sums(stream(), 2, 1, 1);
    for (const double term : { 0x1p60, 0x1p36, 1.0 })
    {
        add(sums, 0, 0, term);
    }
    add(sums, 1, 0, 0x1p100);
    DeviceArray<float> taken(stream(), 2);
    EXPECT_THROW((sums.takeTotals(stream(), taken), stream().synchronize()), std::range_error);
    EXPECT_THAT(toHost(taken), ElementsAre(0x1p60F + 0x1p37F, testing::IsNan()));
}

TEST_P(ScatterPlaceTest, SavesAndAddsItsExactStateThroughMaps)
{
    ScatterSum from(stream(), 3, 2, 0.25);
    add(from, 0, 0, 0x1p90);
    scatter(stream(), from, Segments::uniform(1, 1), AddOnce<float>{ 0, 0, 0.75F, from.adder() });
    add(from, 2, 0, -5.0);
    add(from, 2, 1, -HUGE_VAL);

    DeviceArray<std::int64_t> words(stream(), from.stateSize(4));
    const IndexMap sent(stream(), { 2, -1, 0, 2 }, 3);
    from.saveState(stream(), words, sent);
    ScatterSum to(stream(), 2, 2, 0.25);
    add(to, 0, 0, -0x1p90);
    const IndexMap received(stream(), { 1, 1, 0, 1 }, 2);
    to.addState(stream(), words, received);
    EXPECT_THAT(totalsOf(to), ElementsAre(0.75, 0, -10, -HUGE_VAL));

    ScatterSum finer(stream(), 4, 2, 0.125);
    EXPECT_THROW((finer.addState(stream(), words), stream().synchronize()), std::invalid_argument);
    EXPECT_THAT(totalsOf(finer), testing::Each(0));
    EXPECT_THROW(to.addState(stream(), words), std::invalid_argument);
}

// Users keep these words in checkpoints, so they must always read back.
TEST_P(ScatterPlaceTest, ReadsAndWritesVersionOneOfTheSavedState)
{
    const std::vector<std::int64_t> saved = {
        0x6d64705363617401, -2, 2, 2, 3, 0, -20, 0, 1, 16, 0, 8
    };
    ScatterSum sums(stream(), 2, 2, 0.25);
    sums.addState(stream(), saved);
    add(sums, 1, 0, -0x1p62);
    EXPECT_THAT(totalsOf(sums), ElementsAre(0.75, -5, 0.25, -HUGE_VAL));

    sums.clear(stream());
    sums.addState(stream(), saved);
    std::vector<std::int64_t> again(saved.size());
    sums.saveState(stream(), again);
    EXPECT_EQ(again, saved);
}

MDPRIM_TEST_ON_EACH_DEVICE(ScatterPlaceTest);

struct AddOnes
{
    MDPRIM_HOST_DEVICE void operator()(Index i, const ScatterAdder& adder) const
    {
        adder.add(i % 1000, Vec3<float>(1, 1, 1));
    }
};

TEST(HostScatterTest, TakesCallsFromSeveralThreadsAtOnce)
{
    const Stream stream(Device::cpu());
    ScatterSum sums(stream, 1000, 3, 1);
    std::vector<std::thread> threads;
    for (int thread = 0; thread < 4; ++thread)
    {
        threads.emplace_back(
                [&]
                {
                    for (int call = 0; call < 10; ++call)
                    {
                        scatter(Stream(Device::cpu()), sums, 5000, AddOnes());
                    }
                });
    }
    for (std::thread& thread : threads)
    {
        thread.join();
    }
    EXPECT_THAT(toHost(stream, sums.totals(stream)), testing::Each(200));
}

struct AddThenThrow
{
    MDPRIM_HOST_DEVICE void operator()(Index i, const ScatterAdder& adder) const
    {
        adder.add(i, Vec3<float>(1, 1, 1));
#ifndef __CUDA_ARCH__
        throw std::domain_error("from the functor");
#endif
    }
};

TEST(HostScatterTest, KeepsNoTermOfAFunctorThatThrewForALaterCall)
{
    const Stream stream(Device::cpu());
    ScatterSum sums(stream, 1000, 3, 1);
    EXPECT_THROW(scatter(stream, sums, 2, AddThenThrow()), std::domain_error);
    sums.clear(stream);
    scatter(stream, sums, 1000, AddOnes());
    EXPECT_THAT(toHost(stream, sums.totals(stream)), testing::Each(1));
}

} // namespace
} // namespace gmx::prim::test
