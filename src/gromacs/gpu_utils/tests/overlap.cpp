#include "gromacs/gpu_utils/arrays/overlap.h"

#include <set>

#include "gromacs/gpu_utils/tests/random_array.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

detail::Region regionOf(const View<float>& view)
{
    return detail::regionOf(detail::scalarsOf(view));
}

std::set<const float*> addressesOf(const View<float>& view)
{
    std::set<const float*> addresses;
    forEachIndex({ view.extent(0), view.extent(1), view.extent(2) },
                 [&](Index i, Index j, Index k) { addresses.insert(&view(i, j, k)); });
    return addresses;
}

TEST(OverlapTest, AgreesWithAListOfAllAddresses)
{
    Random random(11);
    std::vector<float> memory(20000);
    const auto draw = [&]
    {
        const Index unit = random.between(1, 4);
        const Layout layout = Layout::strided(
                { random.between(1, 30), random.between(1, 4), random.between(1, 2) },
                { 4 * unit * random.between(-6, 6), unit * random.between(-9, 9),
                  random.between(-40, 40) });
        return viewOf(memory.data() + random.between(9900, 10100), layout);
    };
    int overlapping = 0;
    constexpr int c_rounds = 10000;
    for (int round = 0; round < c_rounds; ++round)
    {
        const View<float> a = draw(), b = draw();
        auto addresses = addressesOf(a), others = addressesOf(b);
        ASSERT_EQ(detail::overlapsItself(regionOf(a)), Index(addresses.size()) < a.size())
                << a.layout();
        addresses.merge(others);
        ASSERT_EQ(detail::overlap(regionOf(a), regionOf(b)), !others.empty())
                << a.layout() << " and " << b.layout() << " at " << b.data() - a.data();
        overlapping += others.empty() ? 0 : 1;
    }
    EXPECT_NEAR(overlapping, c_rounds / 2.0, c_rounds / 3.0);
}

TEST(OverlapTest, IsExactForInterleavedRowsOfAnyLength)
{
    constexpr Index c_rows = Index{ 1 } << 40; // No element is touched.
    float start[4] = {};
    for (const Index a : { 1, 2, 3, 7, 64 })
    {
        for (const Index b : { 1, 2, 5, 1000 })
        {
            const auto xyz =
                    regionOf(viewOf(start, Layout::strided({ c_rows / a, 3 }, { 4 * a, 1 })));
            EXPECT_FALSE(detail::overlap(xyz, regionOf(strided(start + 3, c_rows / b, 4 * b))));
            EXPECT_TRUE(detail::overlap(xyz, regionOf(strided(start + 2, c_rows / b, 4 * b))));
        }
    }
}

using InterleavedRowsTest = DeviceTest;

TEST_P(InterleavedRowsTest, ALargeBatchWritesXyzAndEverySecondW)
{
    constexpr Index c_rows = 2100000;
    DeviceArray<float> xyzw(stream(), Layout::rows(c_rows, 4));
    const View<float> xyz = xyzw.view().components(0, 3);
    const View<float> w = strided(xyzw.data() + 3, c_rows / 2, 8, device());
    const float one = 1, two = 2;
    upload(stream(), { { viewOf(&one, Layout::strided({ c_rows, 3 }, { 0, 0 })), xyz },
                       { strided(&two, c_rows / 2, 0), w } });
    copy(stream(), w, strided(xyzw.data() + 4, c_rows / 2, 8, device()));

    const std::vector<float> values = toHost(xyzw);
    const float expected[] = { 1, 1, 1, 2, 2, 1, 1, 0 };
    for (Index i = 0; i < 4 * c_rows; ++i)
    {
        ASSERT_EQ(values[i], expected[i % 8]) << i;
    }
}

MDPRIM_TEST_ON_EACH_DEVICE(InterleavedRowsTest);

} // namespace
} // namespace gmx::prim::test
