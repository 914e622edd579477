// Sums of double-singles, of many components, and of long stretches with a wide range.
#include <cmath>
#include <limits>
#include <vector>

#include <hwy/targets.h>

#include "gromacs/math/vec3.h"
#include "gromacs/reduction/sum.h"
#include "gromacs/reduction/tests/oracle.h"
#include "testutils/device_test.h"
#include "testutils/layouts.h"

namespace gmx::prim::test
{
namespace
{

using SumShapeTest = DeviceTest;
MDPRIM_TEST_ON_EACH_DEVICE(SumShapeTest);

TEST_P(SumShapeTest, AddsBothWordsOfDoubleSinglesInEveryLayout)
{
    for (const auto& [items, components] :
         { std::pair(0, 3), { 1031, 3 }, { 9, 37 }, { 23003, 3 } })
    {
        const auto numbers = randomTerms<double>(items * components, -20, 20, items);
        std::vector<std::vector<float>> words(components + 1);
        for (std::size_t i = 0; i < numbers.size(); ++i)
        {
            const DoubleSingle term(numbers[i]);
            for (std::vector<float>* list : { &words[i % components], &words[components] })
            {
                list->insert(list->end(), { term.high(), term.low() });
            }
        }
        std::vector<double> expected;
        for (const std::vector<float>& list : words)
        {
            expected.push_back(mpfrSum<double>(list));
        }
        const auto high = mpfrSum<float>(words.back());
        words.back().push_back(-high);
        const DoubleSingle total(high, mpfrSum<float>(words.back()));

        for (const Placed& placed : sampleForTest(placedLayouts(items, components), 10, items))
        {
            SCOPED_TRACE(placed.layout);
            std::vector<DoubleSingle> storage(placed.storage, NAN);
            for (std::size_t i = 0; i < numbers.size(); ++i)
            {
                storage[placed.offset(static_cast<Index>(i))] = numbers[i];
            }
            const DeviceArray<DoubleSingle> array = toDevice(storage);
            const auto view = viewOf(array.data() + placed.start, placed.layout, device());
            std::vector<double> sums(components + 1);
            sumComponents(stream(), view, viewOf(sums.data(), components));
            sums.back() = exactSum(stream(), view).value();
            EXPECT_EQ(sums, expected);
            EXPECT_TRUE(sum(stream(), view) == total);
        }
    }
}

TEST_P(SumShapeTest, AddsVectorsOfDoubleSingles)
{
    using Position = Vec3<DoubleSingle>;
    const float largest = std::numeric_limits<float>::max();
    const DeviceArray<Position> x = toDevice<Position>(
            { { DoubleSingle(1e30F, 1.0F), largest, 1 }, { -1e30F, largest, 0x1p-100F } });
    const Position total = sum(stream(), x);
    EXPECT_EQ(total[0].high(), 1);
    EXPECT_EQ(total[1].high(), HUGE_VALF);
    EXPECT_EQ(total[1].low(), 0);
    EXPECT_EQ(total[2].low(), 0x1p-100F);
    EXPECT_EQ(exactSum(stream(), x).value()[1], 2.0 * largest);
}

template<typename T, typename Result>
void expectManyComponents(const Stream& stream, Index items, Index components)
{
    using Limits = std::numeric_limits<T>;
    std::vector<T> terms = randomTerms<T>(items * components, -4, 4, items);
    const T odd[] = { -T(0),   Limits::max(),       Limits::infinity(), Limits::denorm_min(),
                      0x1p90F, Limits::quiet_NaN(), -Limits::max() };
    for (Index i = 0; i < items * 20; ++i)
    {
        terms[i % items * components + i / items * 3] =
                odd[(i / items + i % items / 2 * (i / items / 7)) % 7];
    }
    for (const Layout& layout :
         { Layout::rows(items, components), Layout::planes(items, components) })
    {
        DeviceArray<T> array(stream, layout);
        upload(stream, viewOf(terms.data(), Layout::rows(items, components)), array);
        const Index increment = layout.stride(1) == 1 ? 1 : 2;
        std::vector<Result> sums(increment * components);
        sumComponents(stream, array, strided(sums.data(), components, increment));
        for (Index c = 0; c < components && !testing::Test::HasFailure(); ++c)
        {
            MDPRIM_EXPECT_SAME(sums[increment * c], mpfrSum<Result>(terms, c, components))
                    << c << " of " << layout;
        }
    }
}

void expectManyComponents(const Stream& stream)
{
    for (const Index items : sampleForTest(std::vector{ 1, 2, 3, 17, 256, 257 }, 6, 3))
    {
        expectManyComponents<float, float>(stream, items, 131);
        expectManyComponents<float, double>(stream, items, 131);
        expectManyComponents<double, double>(stream, items, 131);
        expectManyComponents<double, float>(stream, items, 131);
    }
}

TEST_P(SumShapeTest, RoundsEachOfManyComponentsOnce)
{
    expectManyComponents(stream());
    expectManyComponents<double, double>(stream(), 2, sizeForTest(20011, 211));
}

//! Every term but the last has its negative somewhere else, so any lost bit shows.
template<typename T>
void expectWideRangeToCancel(int width)
{
    using Limits = std::numeric_limits<T>;
    const Index half = 30011;
    std::vector<T> terms = randomTerms<T>(half * width, Limits::min_exponent - Limits::digits,
                                          Limits::max_exponent - 1, width);
    for (Index i = 0; i < half * width; ++i)
    {
        terms.push_back(-terms[(half - 1 - i / width) * width + i % width]);
    }
    terms.resize(terms.size() + width, Limits::denorm_min());
    std::vector<T> sums(width);
    const auto rows = viewOf(terms.data(), Layout::rows(2 * half + 1, width));
    sumComponents(Stream(Device::cpu()), rows, sums);
    EXPECT_EQ(sums, std::vector<T>(width, Limits::denorm_min()));

    terms[20000 * width] = -Limits::infinity();
    sumComponents(Stream(Device::cpu()), rows, sums);
    EXPECT_EQ(sums[0], -Limits::infinity());
    EXPECT_EQ(sums.back(), width == 1 ? sums[0] : Limits::denorm_min());
}

TEST(CpuSumShapeTest, EachSimdLevelIsExact)
{
    for (const auto target : hwy::SupportedAndGeneratedTargets())
    {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        expectManyComponents(Stream(Device::cpu()));
        for (const int width : { 1, 2, 3, 6 })
        {
            expectWideRangeToCancel<float>(width);
            expectWideRangeToCancel<double>(width);
        }
    }
    hwy::SetSupportedTargetsForTest(0);
}

} // namespace
} // namespace gmx::prim::test
