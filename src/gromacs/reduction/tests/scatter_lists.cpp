#include <cmath>
#include <gmock/gmock.h>
#include <numeric>
#include <random>

#include "gromacs/reduction/reduce.h"
#include "gromacs/reduction/scatter_sum.h"
#include "gromacs/reduction/tests/oracle.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

constexpr double c_resolution = 0x1p-20;

//! Adds term k to its segment's item and takes it from a partner's. A negative partner skips both.
template<typename T>
struct PushPair
{
    View<const Vec3<T>> terms;
    View<const int> partners;

    MDPRIM_HOST_DEVICE Quantities<T, 2> operator()(Index i, Index k,
                                                   const ScatterAdder& adder) const
    {
        if (partners[k] >= 0)
        {
            adder.add(i, terms[k]);
            adder.add(partners[k], -terms[k]);
        }
        if (k % 5 == 0)
        {
            adder.add(k % 3, 1, terms[k][2]);
        }
        return { { terms[k][0], terms[k][1] } };
    }
};

struct TermAt
{
    View<const Vec3<float>> terms;

    MDPRIM_HOST_DEVICE Vec3<float> operator()(Index /*segment*/, Index k) const { return terms[k]; }
};

//! Lengths of each kind that the library shares out in its own way.
std::vector<std::vector<int>> someLengths()
{
    std::mt19937 random(3);
    std::vector<std::vector<int>> all = { { 0, 0, 0 },
                                          { 1, 0, 7 },
                                          { 5000, 2, 20011, 0, 2049 },
                                          std::vector<int>(700, 3),
                                          std::vector<int>(300),
                                          std::vector<int>(2000) };
    for (int& length : all[4])
    {
        length = static_cast<int>(random() % 100);
    }
    for (int& length : all[5])
    {
        length = static_cast<int>(random() % 50 == 0 ? random() % 900 : random() % 4);
    }
    all[5][1234] = 30000;
    return all;
}

class ScatterListTest : public DeviceTest
{
public:
    //! A list with its terms, on the host.
    template<typename T>
    struct List
    {
        std::vector<int> lengths, offsets, partners;
        std::vector<Vec3<T>> terms;

        List(const std::vector<int>& given, int highest) :
            lengths(given), offsets(given.size() + 1, 2)
        {
            std::inclusive_scan(lengths.begin(), lengths.end(), offsets.begin() + 1, std::plus<>(),
                                2);
            const std::vector<T> numbers =
                    randomTerms<T>(3 * offsets.back(), -25, highest, highest);
            std::mt19937 random(1);
            for (int k = 0; k < offsets.back(); ++k)
            {
                terms.emplace_back(numbers[3 * k], numbers[3 * k + 1], numbers[3 * k + 2]);
                partners.push_back(static_cast<int>(random() % (lengths.size() + 1)) - 1);
            }
        }

        //! Sums the rounded terms of each total in MPFR.
        std::vector<double> totals() const
        {
            std::vector<std::vector<double>> added(3 * lengths.size());
            const auto add = [&](Index item, int c, double term)
            { added[3 * item + c].push_back(std::nearbyint(term / c_resolution) * c_resolution); };
            for (Index i = 0; i < static_cast<Index>(lengths.size()); ++i)
            {
                for (int k = offsets[i]; k < offsets[i + 1]; ++k)
                {
                    for (int c = 0; c < 3 && partners[k] >= 0; ++c)
                    {
                        add(i, c, terms[k][c]);
                        add(partners[k], c, -terms[k][c]);
                    }
                    if (k % 5 == 0)
                    {
                        add(k % 3, 1, terms[k][2]);
                    }
                }
            }
            std::vector<double> sums(added.size());
            std::transform(added.begin(), added.end(), sums.begin(),
                           [](const std::vector<double>& each) { return mpfrSum<double>(each); });
            return sums;
        }

        T sumOf(int component, int first, int end) const
        {
            std::vector<T> each;
            for (int k = first; k < end; ++k)
            {
                each.push_back(terms[k][component]);
            }
            return mpfrSum<T>(each);
        }
    };

    template<typename T>
    void expectExactTotals(const std::vector<int>& lengths, int highest)
    {
        const List<T> list(lengths, highest);
        const auto terms = toDevice(list.terms);
        const auto partners = toDevice(list.partners);
        const PushPair<T> push = { terms.view(), partners.view() };
        const std::vector<double> expected = list.totals();
        ScatterSum sums(stream(), static_cast<Index>(lengths.size()), 3, c_resolution);

        scatter(stream(), sums, Segments::fromOffsets(stream(), list.offsets), push);
        DeviceArray<double> taken(stream(), Layout::planes(sums.items(), 3));
        sums.takeTotals(stream(), taken);
        EXPECT_TRUE(prim::toHost(stream(), taken) == expected)
                << lengths.size() << " segments, to 2^" << highest;

        std::vector<T> returned(2);
        scatter(stream(), sums, Segments::fromOffsets(stream(), toDevice(list.offsets)), push,
                returned);
        EXPECT_TRUE(prim::toHost(stream(), sums.totals(stream())) == expected)
                << lengths.size() << " segments, to 2^" << highest;
        EXPECT_THAT(returned, testing::ElementsAre(list.sumOf(0, 2, list.offsets.back()),
                                                   list.sumOf(1, 2, list.offsets.back())));
    }
};

TEST_P(ScatterListTest, MatchesMpfrForAnyLengthsAndMagnitudes)
{
    for (const std::vector<int>& lengths : someLengths())
    {
        // Terms that fit the quick words, that spend a thread's share of them, and that never fit.
        for (const int highest : { 3, 29, 60 })
        {
            expectExactTotals<float>(lengths, highest);
        }
        expectExactTotals<double>(lengths, 29);
    }
}

TEST_P(ScatterListTest, ReducesSegmentsOfAnyLengthsFromTheDevice)
{
    for (const std::vector<int>& lengths : someLengths())
    {
        const List<float> list(lengths, 8);
        const auto terms = toDevice(list.terms);
        std::vector<Vec3<float>> sums(lengths.size());
        reduce(stream(), Segments::fromOffsets(stream(), toDevice(list.offsets)),
               TermAt{ terms.view() }, sums);
        for (std::size_t i = 0; i < sums.size(); ++i)
        {
            ASSERT_EQ(sums[i][2], list.sumOf(2, list.offsets[i], list.offsets[i + 1]))
                    << i << " of " << sums.size();
        }
    }
}

struct AddIndex
{
    MDPRIM_HOST_DEVICE void operator()(Index i, Index k, const ScatterAdder& adder) const
    {
        adder.add(i, static_cast<float>(k));
    }
};

TEST_P(ScatterListTest, TakesRowsWithAPitch)
{
    for (const Index pitch : { 4, 5000 })
    {
        ScatterSum sums(stream(), 3, 1, 1);
        scatter(stream(), sums,
                Segments::fromLengths(stream(), toDevice<Index>({ pitch, 0, 2 }), pitch),
                AddIndex());
        EXPECT_THAT(prim::toHost(stream(), sums.totals(stream())),
                    testing::ElementsAre(pitch * (pitch - 1) / 2, 0, 4 * pitch + 1));
    }
}

TEST_P(ScatterListTest, ReportsBadOffsetsAndLengths)
{
    const auto waitFor = [&](const Segments& /*segments*/) { stream().synchronize(); };
    EXPECT_THROW(waitFor(Segments::fromOffsets(stream(), toDevice<int>({ 0, 5, 4 }))),
                 std::invalid_argument);
    EXPECT_THROW(waitFor(Segments::fromOffsets(stream(), toDevice<int>({ -1, 5 }))),
                 std::invalid_argument);
    EXPECT_THROW(waitFor(Segments::fromLengths(stream(), toDevice<int>({ 4, 5 }), 4)),
                 std::invalid_argument);
    EXPECT_THROW(Segments::fromLengths(stream(), std::vector<int>{ -1 }, 4), std::invalid_argument);
}

TEST_P(ScatterListTest, AssigningLeavesCopiesAsTheyWere)
{
    Segments segments = Segments::fromOffsets(stream(), std::vector<int>{ 0, 3 });
    const Segments copy = segments;
    segments.assign(stream(), toDevice<int>({ 5, 7 }));
    ScatterSum sums(stream(), 1, 1, 1);
    scatter(stream(), sums, copy, AddIndex());
    scatter(stream(), sums, segments, AddIndex());
    EXPECT_THAT(prim::toHost(stream(), sums.totals(stream())),
                testing::ElementsAre(0 + 1 + 2 + 5 + 6));
}

struct AddToFirst
{
    float term;

    MDPRIM_HOST_DEVICE void operator()(Index /*i*/, Index /*k*/, const ScatterAdder& adder) const
    {
        adder.add(0, Vec3<float>(term, -term, 1));
    }
};

TEST_P(ScatterListTest, NeverWrapsOverManyCallsWithoutClearing)
{
    constexpr int c_calls = 40;
    for (const float term : { 0x1p45F, 0x1p49F })
    {
        ScatterSum sums(stream(), 1, 3, 1);
        for (int call = 0; call < c_calls; ++call)
        {
            scatter(stream(), sums, Segments::uniform(2048, 8), AddToFirst{ term });
        }
        const double terms = c_calls * 2048 * 8;
        EXPECT_THAT(prim::toHost(stream(), sums.totals(stream())),
                    testing::ElementsAre(terms * term, -terms * term, terms));
    }
}

struct AddOwnIndex
{
    MDPRIM_HOST_DEVICE double operator()(Index i, const ScatterAdder& adder) const
    {
        adder.add(i, Vec3<float>(static_cast<float>(i), 1, 0.5F));
        return 0.25;
    }
};

struct KeepTotal
{
    View<Vec3<float>> kept;

    MDPRIM_HOST_DEVICE void operator()(Index i, const Vec3<float>& total) const { kept[i] = total; }
};

TEST_P(ScatterListTest, HandsEachTotalToAFunctorAndClearsIt)
{
    // More items than a CPU thread's pages hold.
    constexpr Index c_items = 70001;
    ScatterSum sums(stream(), c_items, 3, c_resolution);
    std::vector<double> returned(1);
    scatter(stream(), sums, c_items, AddOwnIndex(), returned);
    EXPECT_EQ(returned[0], 0.25 * c_items);
    DeviceArray<Vec3<float>> kept(stream(), c_items);
    forEachTotal<float>(stream(), sums, KeepTotal{ kept.view() });
    const std::vector<Vec3<float>> totals = toHost(kept);
    for (Index i = 0; i < c_items; ++i)
    {
        ASSERT_EQ(totals[i], Vec3<float>(static_cast<float>(i), 1, 0.5F));
    }
    EXPECT_THAT(prim::toHost(stream(), sums.totals(stream())), testing::Each(0));

    ScatterSum scalars(stream(), 2, 1, 1);
    EXPECT_THROW(forEachTotal<float>(stream(), scalars, KeepTotal{ kept.view() }),
                 std::invalid_argument);
}

MDPRIM_TEST_ON_EACH_DEVICE(ScatterListTest);

} // namespace
} // namespace gmx::prim::test
