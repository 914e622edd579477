#include "gromacs/reduction/scatter_sum.h"

#include <cmath>
#include <random>

#include <gmock/gmock.h>

#include "gromacs/math/vec3.h"
#include "gromacs/reduction/tests/oracle.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

//! Adds element i to the item that the list names, or to item 0.
template<typename T>
struct AddListed
{
    const T* terms;
    const int* items;
    ScatterAdder direct;

    MDPRIM_HOST_DEVICE void operator()(Index i, const ScatterAdder& adder) const
    {
        adder.add(items != nullptr ? items[i] : 0, terms[i]);
    }
    MDPRIM_HOST_DEVICE void operator()(Index i) const { (*this)(i, direct); }
};

//! Pushes on a few items for each index: on more in some lanes of a warp than in others.
struct PushHard
{
    static constexpr Index c_items = 5003;

    template<typename Adder>
    MDPRIM_HOST_DEVICE void operator()(Index i, const Adder& adder) const
    {
        for (Index push = 0; push < 6 + i % 3; ++push)
        {
            adder.add((i * 131 + push * 1536) % c_items, Vec3<double>(1e9, -1e9, 0.5));
        }
    }
};

struct PlainTotals
{
    Vec3<double>* totals;

    MDPRIM_HOST_DEVICE void add(Index item, const Vec3<double>& term) const
    {
        totals[item] += term;
    }
};

class ScatterSumTest : public DeviceTest
{
public:
    //! Returns the totals, and expects the same from the direct and the cached path.
    template<typename Element, typename T>
    std::vector<double> totalsOf(ScatterSum& sums, const std::vector<T>& terms,
                                 const std::vector<int>& items = {})
    {
        const DeviceArray<T> termArray = toDevice(terms);
        const DeviceArray<int> itemArray = toDevice(items);
        const AddListed<Element> add = { reinterpret_cast<const Element*>(termArray.data()),
                                         items.empty() ? nullptr : itemArray.data(), sums.adder() };
        const Index count = termArray.size() / ElementTraits<Element>::c_components;
        std::vector<double> totals[2];
        for (const bool isCached : { false, true })
        {
            sums.clear(stream());
            isCached ? scatter(stream(), sums, count, add) : forEach(stream(), count, add);
            totals[isCached].resize(sums.items() * sums.components());
            download(
                    stream(), sums.totalsAsync(stream()),
                    viewOf(totals[isCached].data(), Layout::rows(sums.items(), sums.components())));
        }
        EXPECT_THAT(totals[0], testing::Pointwise(testing::NanSensitiveDoubleEq(), totals[1]));
        return totals[1];
    }

    double totalOf(const std::vector<double>& terms, double resolution = 0x1p-32)
    {
        ScatterSum sums(stream(), 1, 1, resolution);
        return totalsOf<double>(sums, terms)[0];
    }
};

TEST_P(ScatterSumTest, AddsRoundedVectorsExactly)
{
    for (const auto& [itemCount, components] : { std::pair(5, 3), { 9000, 3 }, { 700, 4 } })
    {
        const std::vector<float> terms = randomTerms<float>(3 * 20000, -40, 33, itemCount);
        std::vector<int> items(20000);
        std::vector<std::vector<double>> rounded(itemCount * components);
        std::mt19937 random(1);
        for (std::size_t i = 0; i < items.size(); ++i)
        {
            items[i] = static_cast<int>(random() % itemCount);
            for (int c = 0; c < 3; ++c)
            {
                rounded[items[i] * components + c].push_back(
                        std::nearbyint(terms[3 * i + c] * 0x1p32) * 0x1p-32);
            }
        }
        ScatterSum sums(stream(), itemCount, components, 0x1p-32);
        const std::vector<double> totals = totalsOf<Vec3<float>>(sums, terms, items);
        for (std::size_t cell = 0; cell < totals.size(); ++cell)
        {
            ASSERT_EQ(totals[cell], mpfrSum<double>(rounded[cell])) << cell;
        }
    }
}

TEST_P(ScatterSumTest, RoundsEachTermToNearestWithTiesToEven)
{
    for (const double term :
         { 0.5, 1.5, 2.5, 0.49999999999999994, 0.5000000000000001, 2.75, 0x1p52 - 0.5, 1e-320 })
    {
        EXPECT_EQ(totalOf({ term }, 1), std::nearbyint(term)) << term;
        EXPECT_EQ(totalOf({ -term / 8 }, 0.2), -std::nearbyint(term) / 8) << term;
    }
}

TEST_P(ScatterSumTest, NeverWraps)
{
    EXPECT_EQ(totalOf({ 1.5e9, 1.5e9 }), 3e9);
    EXPECT_EQ(totalOf(std::vector<double>(5000, -1e9)), -5e12);
    EXPECT_EQ(totalOf({ 1.8e19, 0.25, -1.8e19 }), 0.25);
    EXPECT_EQ(totalOf({ -0x1p30, -0x1p30, -0x1p31, 0x1p31 }), -0x1p31);
    EXPECT_EQ(totalOf({ 1e30, 1e30 }, 1024), 2e30);
}

TEST_P(ScatterSumTest, CarriesTheTermsOfOneCallThatMissTheCache)
{
    constexpr Index c_calls = 20011;
    std::vector<Vec3<double>> expected(PushHard::c_items, Vec3<double>(0, 0, 0));
    for (Index i = 0; i < c_calls; ++i)
    {
        PushHard()(i, PlainTotals{ expected.data() });
    }
    ScatterSum sums(stream(), PushHard::c_items, 3, 0x1p-32);
    scatter(stream(), sums, c_calls, PushHard());
    std::vector<Vec3<double>> totals(PushHard::c_items);
    download(stream(), sums.totals(stream()), viewOf(totals));
    EXPECT_EQ(totals, expected);
}

TEST_P(ScatterSumTest, TreatsSpecialValuesAsAdditionDoes)
{
    MDPRIM_EXPECT_SAME(totalOf({ 1, NAN }), NAN);
    MDPRIM_EXPECT_SAME(totalOf({ HUGE_VAL, 1, -HUGE_VAL }), NAN);
    EXPECT_EQ(totalOf({ -HUGE_VAL, 1e12, -HUGE_VAL }), -HUGE_VAL);
}

TEST_P(ScatterSumTest, ReportsATermThatIsTooLargeUntilItIsCleared)
{
    ScatterSum sums(stream(), 3, 1, 0x1p-32);
    const std::vector<double> totals =
            totalsOf<double, double>(sums, { 1, 0x1p64, 2 }, { 0, 1, 2 });
    EXPECT_THAT(totals, testing::ElementsAre(1, testing::IsNan(), 2));
    EXPECT_THAT([&] { sums.totals(stream()); },
                testing::ThrowsMessage<std::range_error>(testing::HasSubstr("item 1 ")));
    sums.reset(stream(), 50);
    std::vector<Vec3<float>> forces(50, Vec3<float>(1, 1, 1));
    download(stream(), sums.totals(stream()), viewOf(forces).components(1, 1));
    EXPECT_EQ(forces.back(), Vec3<float>(1, 0, 1));
}

TEST_P(ScatterSumTest, RefusesBadSizesAndResolutions)
{
    EXPECT_THROW(ScatterSum(stream(), -1, 3, 1), std::invalid_argument);
    for (const double resolution : { 0.0, -1.0, 1e-40, HUGE_VAL, std::nan("") })
    {
        EXPECT_THROW(ScatterSum(stream(), 1, 3, resolution), std::invalid_argument);
    }
    EXPECT_EQ(ScatterSum(stream(), 0, 3, 1).totals(stream()).size(), 0);
}

MDPRIM_TEST_ON_EACH_DEVICE(ScatterSumTest);

} // namespace
} // namespace gmx::prim::test
