#include "gromacs/reduction/sum.h"

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <complex>
#include <thread>

#include <hwy/targets.h>
#include <omp.h>

#include "gromacs/math/vec3.h"
#include "gromacs/reduction/tests/oracle.h"
#include "testutils/device_test.h"
#include "testutils/layouts.h"

#ifdef __SSE2__
#    include <xmmintrin.h>
#endif

namespace gmx::prim::test
{
namespace
{

template<typename T>
void expectHardSums(const Stream& stream)
{
    for (const auto& [name, terms] : sampleForTest(hardSums<T>(), 5))
    {
        const DeviceArray<T> array = toDevice(stream, terms);
        MDPRIM_EXPECT_SAME(sum(stream, array.view()), mpfrSum<T>(terms)) << name;
        MDPRIM_EXPECT_SAME(exactSum(stream, array.view()).template rounded<double>(),
                           mpfrSum<double>(terms))
                << name;
    }
}

class SumTest : public DeviceTest
{
public:
    template<typename T>
    void expectLayouts(Index items, Index components)
    {
        const std::vector<T> terms = randomTerms<T>(items * components, -30, 30, items);
        std::vector<T> expected(components);
        for (Index c = 0; c < components; ++c)
        {
            expected[c] = mpfrSum<T>(terms, c, components);
        }
        const T total = mpfrSum<T>(terms);
        for (const Placed& placed :
             sampleForTest(placedLayouts(items, components), 10, items + components))
        {
            std::vector<T> storage(placed.storage, NAN);
            for (Index i = 0; i < items * components; ++i)
            {
                storage[placed.offset(i)] = terms[i];
            }
            const DeviceArray<T> array = toDevice(storage);
            const View<const T> view(array.data() + placed.start, placed.layout, device());
            std::vector<T> sums(components);
            sumComponents(stream(), view, viewOf(sums));
            EXPECT_EQ(sums, expected) << placed.layout;
            EXPECT_EQ(sum(stream(), view), total) << placed.layout;
            EXPECT_EQ(sum(stream(), view.component(components - 1)), expected.back())
                    << placed.layout;
        }
    }

    template<typename T>
    void expectCompensatedBound(std::size_t count, double condition)
    {
        const std::vector<T> terms = cancellingTerms<T>(count, condition, count);
        const DeviceArray<T> array = toDevice(terms);
        const DoubleWord<T> result = compensatedSum(stream(), array.view());
        std::vector<T> error = terms;
        error.insert(error.end(), { -result.high(), -result.low() });
        double magnitudes = 0;
        for (const T term : terms)
        {
            magnitudes += std::abs(term);
        }
        const double u = std::numeric_limits<T>::epsilon() / 2;
        const double bound =
                u * u * std::abs(mpfrSum<double>(terms))
                + std::pow(0x1p-53 * static_cast<double>(terms.size()), 2) * magnitudes;
        EXPECT_LE(std::abs(mpfrSum<double>(error)), bound) << count << " terms";
    }
};

TEST_P(SumTest, RoundsHardSumsOnce)
{
    expectHardSums<float>(stream());
    expectHardSums<double>(stream());
}

TEST_P(SumTest, CancelsInEveryOrder)
{
    std::vector<double> terms = { -1e16, 1, 1e16 };
    do
    {
        const DeviceArray<double> array = toDevice(terms);
        EXPECT_EQ(sum(stream(), array.view()), 1);
    } while (std::next_permutation(terms.begin(), terms.end()));
}

TEST_P(SumTest, CountsOnesAtEachOffsetAndBesideEachChunkSizeUpToLarge)
{
    const DeviceArray<float> floats = toDevice(std::vector<float>((1 << 22) + 4, 1));
    const DeviceArray<double> doubles = toDevice(std::vector<double>((1 << 22) + 4, 1));
    for (Index power = 1; power <= 1 << 22; power *= 2)
    {
        for (Index count = power - 1; count <= power + 1; ++count)
        {
            for (Index offset = 0; offset < 4; ++offset)
            {
                EXPECT_EQ(sum(stream(), floats.view().slice(offset, count)), count);
                EXPECT_EQ(sum(stream(), doubles.view().slice(offset, count)), count);
            }
            EXPECT_EQ(compensatedSum(stream(), floats.view().slice(1, count)).high(), count);
        }
    }
}

TEST_P(SumTest, CountsLargeArraysPastThirtyTwoBits)
{
    // Overlapping rows give that many elements in little memory.
    constexpr Index c_row = 1 << 16;
    const DeviceArray<float> ones = toDevice(std::vector<float>(c_row, 1));
    for (const Index count : { (Index{ 1 } << 31) - 1, (Index{ 1 } << 32) + c_row + 1 })
    {
        ExactSum<float> total = exactSum(
                stream(),
                viewOf(ones.data(), Layout::strided({ c_row, count / c_row }, { 1, 0 }), device()));
        total += exactSum(stream(), ones.view().slice(0, count % c_row));
        EXPECT_EQ(total.rounded<double>(), count);
    }
}

TEST_P(SumTest, SumsAnyLayoutInTotalAndPerComponent)
{
    for (const Index items : { 0, 1, 7, 1031, 20011 })
    {
        expectLayouts<float>(items, 3);
        expectLayouts<double>(items, 3);
    }
    for (const Index components : { 1, 2, 4, 5, 37, 130 })
    {
        expectLayouts<float>(1100, components);
        expectLayouts<double>(600, components);
    }
}

TEST_P(SumTest, SumsVectorsPerComponent)
{
    const std::vector<float> terms = randomTerms<float>(3 * 5000, -20, 20, 1);
    const DeviceArray<float> array = toDevice(terms);
    const auto vectors = viewOf(reinterpret_cast<const Vec3<float>*>(array.data()), 5000, device());
    const auto rows = viewOf(reinterpret_cast<const float (*)[3]>(array.data()), 5000, device());
    for (int c = 0; c < 3; ++c)
    {
        const auto expected = mpfrSum<float>(terms, c, 3);
        EXPECT_EQ(sum(stream(), vectors)[c], expected);
        EXPECT_EQ(sum(stream(), rows.reversed())[c], expected);
        EXPECT_EQ(exactSum(stream(), vectors).value()[c], expected);
        EXPECT_EQ(compensatedSum(stream(), vectors)[c].high(), expected);
    }
    EXPECT_EQ(sum(stream(), vectors.scalars()), mpfrSum<float>(terms));
}

TEST_P(SumTest, SumsComplexValuesThatAreAlignedToEightBytes)
{
    const std::vector<double> terms = randomTerms<double>(1 + 2 * 33, -5, 5, 1);
    const DeviceArray<double> array = toDevice(terms);
    EXPECT_EQ(sum(stream(), viewOf(reinterpret_cast<const std::complex<double>*>(array.data() + 1),
                                   33, device())),
              std::complex<double>(mpfrSum<double>(terms, 1, 2), mpfrSum<double>(terms, 2, 2)));
}

TEST_P(SumTest, LeavesResultsOnTheDeviceForTheNextOperation)
{
    const DeviceArray<float> terms = toDevice<float>({ 1, 0x1p-30F, 4 });
    DeviceArray<double> results = toDevice<double>({ -1, -1, -1 });
    sum(stream(), terms.view(), results.view().slice(0, 1));
    sum(stream(), terms.view().slice(2, 1), results.view().slice(1, 1));
    sum(stream(), results.view().slice(0, 2), results.view().slice(2, 1));
    EXPECT_EQ(toHost(results), std::vector<double>({ 5 + 0x1p-30, 4, 9 + 0x1p-30 }));
}

TEST_P(SumTest, IgnoresWhatAnArrayHeldBeforeItShrank)
{
    DeviceArray<float> array = toDevice(std::vector<float>(4096, NAN));
    const std::vector<float> terms = { 1, 2, 3 };
    array.resize(stream(), 3);
    upload(stream(), viewOf(terms), array.view());
    EXPECT_EQ(sum(stream(), array.view()), 6);
    EXPECT_EQ(sum(stream(), View<const float>()), 0);
}

TEST_P(SumTest, RefusesResultsOfTheWrongSizeAndWritesNothing)
{
    const DeviceArray<double> values(stream(), Layout::rows(5, 3));
    std::vector<double> results(3, 7);
    EXPECT_THROW(sum(stream(), values.view(), viewOf(results)), std::invalid_argument);
    EXPECT_THROW(sumComponents(stream(), values.view(), viewOf(results.data(), 2)),
                 std::invalid_argument);
    EXPECT_THROW(sumComponents(stream(), values.view(), strided(results.data(), 3, 0)),
                 std::invalid_argument);
    EXPECT_EQ(results, std::vector<double>(3, 7));
    if (device().isGpu())
    {
        EXPECT_THROW(sum(stream(), viewOf(results)), std::invalid_argument);
        EXPECT_THROW(sum(Stream(Device::cpu()), values.view()), std::invalid_argument);
    }
}

TEST_P(SumTest, RefusesResultsInTheValuesOrOnEachOther)
{
    const std::vector<double> numbers = { 1, 1, 0, 1, 1, 0 };
    DeviceArray<double> array = toDevice(numbers);
    const View<double> rows = array.view().reshape(Layout::rows(2, 3));
    const View<double> xy = rows.components(0, 2);
    EXPECT_THROW(sumComponents(stream(), xy, array.view().slice(0, 2)), std::invalid_argument);
    EXPECT_THROW(sumComponents(stream(), xy, array.view().slice(2, 2)), std::invalid_argument);
    EXPECT_THROW(sum(stream(), xy.reversed(), array.view().slice(1, 1)), std::invalid_argument);
    EXPECT_THROW(detail::sumResults<double>(
                         stream(),
                         viewOf(array.data(), Layout::strided({ 2, 3 }, { 1, 1 }), device()), 2, 3),
                 std::invalid_argument);
    EXPECT_EQ(toHost(array), numbers);

    sumComponents(stream(), xy, rows.component(2));
    EXPECT_EQ(toHost(array), (std::vector<double>{ 1, 1, 2, 1, 1, 2 }));
}

TEST_P(SumTest, CompensatedSumKeepsItsBound)
{
    for (const std::size_t count : { 2, 1000, 150000 })
    {
        expectCompensatedBound<float>(count, 1e8);
        expectCompensatedBound<double>(count, 1e8);
        expectCompensatedBound<double>(count, 1e20);
    }
    const DeviceArray<double> infinite = toDevice<double>({ 1, -HUGE_VAL, 2 });
    EXPECT_EQ(compensatedSum(stream(), infinite.view()).high(), -HUGE_VAL);
    EXPECT_EQ(compensatedSum(stream(), infinite.view()).low(), 0);
}

MDPRIM_TEST_ON_EACH_DEVICE(SumTest);

TEST(CpuSumTest, IsExactAtEverySimdLevel)
{
    const Stream cpu(Device::cpu());
    const std::vector<float> rows = randomTerms<float>(2520 * 9, -20, 20, 1);
    for (const auto target : hwy::SupportedAndGeneratedTargets())
    {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        expectHardSums<float>(cpu);
        expectHardSums<double>(cpu);
        for (int width = 2; width <= 9; ++width)
        {
            std::vector<double> sums(width);
            sumComponents(cpu, viewOf(rows.data(), Layout::rows(2520 * 9 / width, width)),
                          viewOf(sums));
            for (int component = 0; component < width; ++component)
            {
                EXPECT_EQ(sums[component], mpfrSum<double>(rows, component, width));
            }
        }
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST(CpuSumTest, HasTheSameBitsOnAnyThreads)
{
    const Stream cpu(Device::cpu());
    const std::vector<double> terms = cancellingTerms<double>(100000, 1e30, 1);
    std::vector<double> sums(12);
    const int before = omp_get_max_threads();
    for (int threads = 1; threads <= 5; ++threads)
    {
        omp_set_num_threads(threads);
        sums[threads - 1] = sum(cpu, viewOf(terms));
    }
#pragma omp parallel for num_threads(3)
    for (int i = 5; i < 10; ++i)
    {
        sums[i] = sum(cpu, viewOf(terms));
    }
    std::thread other([&] { sums[10] = sum(cpu, viewOf(terms)); });
    sums[11] = sum(cpu, viewOf(terms));
    other.join();
    omp_set_num_threads(before);
    EXPECT_EQ(sums, std::vector<double>(12, mpfrSum<double>(terms)));
}

TEST(CpuSumTest, IgnoresAndKeepsTheFloatingPointMode)
{
    const Stream cpu(Device::cpu());
    for (const auto& [name, terms] : hardSums<float>())
    {
        std::fenv_t saved;
        std::fegetenv(&saved);
        std::fesetround(FE_UPWARD);
#ifdef __SSE2__
        constexpr unsigned c_flushing = 0x8040;
        _mm_setcsr((_mm_getcsr() | c_flushing) & ~(_MM_MASK_INVALID | _MM_MASK_OVERFLOW));
#endif
        const float total = sum(cpu, viewOf(terms));
        const int rounding = std::fegetround();
        std::fesetenv(&saved);
        EXPECT_EQ(rounding, FE_UPWARD);
        MDPRIM_EXPECT_SAME(total, mpfrSum<float>(terms)) << name;
    }
}

} // namespace
} // namespace gmx::prim::test
