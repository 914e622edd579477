#include <cmath>
#include <limits>
#include <vector>

#include <hwy/targets.h>

#include "gromacs/linearalgebra/tests/arrays.h"
#include "gromacs/math/vec3.h"

namespace gmx::prim::test
{
namespace
{

using DoubleSingleTest = DeviceTest;
MDPRIM_TEST_ON_EACH_DEVICE(DoubleSingleTest);

//! Mostly ordinary numbers, and here and there any other kind.
template<typename T>
std::vector<T> mixedNumbers(Index count, std::uint64_t seed)
{
    using Limits = std::numeric_limits<float>;
    const double odd[] = { 0.0,       -0.0,          Limits::infinity(), Limits::quiet_NaN(), 1e-42,
                           -0x1p-126, Limits::max(), -0x1.8p126,         1 + 0x1p-24,         1 };
    std::vector<double> numbers = randomTerms<double>(count, -12, 12, seed);
    for (Index i = 0; i < count; i += 1 + (i / 500 % 2) * 36)
    {
        numbers[i] = odd[(i + seed * (i / 10)) % std::size(odd)];
    }
    return { numbers.begin(), numbers.end() };
}

void expectSameWords(const std::vector<DoubleSingle>& actual,
                     const std::vector<DoubleSingle>& expected)
{
    const auto isSame = [](float a, float b)
    { return detail::bitsOf(a) == detail::bitsOf(b) || (std::isnan(a) && std::isnan(b)); };
    for (std::size_t i = 0; i < expected.size(); ++i)
    {
        ASSERT_TRUE(isSame(actual[i].high(), expected[i].high())
                    && isSame(actual[i].low(), expected[i].low()))
                << "at " << i << ": " << exactText(actual[i].high()) << ", "
                << exactText(actual[i].low()) << ", not " << exactText(expected[i].high()) << ", "
                << exactText(expected[i].low());
    }
}

void checkUpdates(const Stream& stream, const Placed& xPlace, const Placed& yPlace, double factor)
{
    const std::vector<float> x = mixedNumbers<float>(xPlace.storage, 1);
    std::vector<DoubleSingle> y = mixedNumbers<DoubleSingle>(yPlace.storage, 2);
    const DeviceArray<float> xs = toDevice(stream, x);
    DeviceArray<DoubleSingle> ys = toDevice(stream, y);
    const auto yView = viewOf(ys.data() + yPlace.start, yPlace.layout, stream.device());

    axpy(stream, factor, viewOf(xs.data() + xPlace.start, xPlace.layout, stream.device()), yView);
    for (Index i = 0; i < yView.size(); ++i)
    {
        y[yPlace.offset(i)] += static_cast<float>(factor) * x[xPlace.offset(i)];
    }
    expectSameWords(toHost(stream, ys), y);

    scal(stream, factor, yView);
    for (Index i = 0; i < yView.size(); ++i)
    {
        y[yPlace.offset(i)] *= factor;
    }
    expectSameWords(toHost(stream, ys), y);
}

TEST_P(DoubleSingleTest, UpdatesHaveTheOperatorsBitsInEveryLayout)
{
    forEachPlacedPair([&](const Placed& x, const Placed& y)
                      { checkUpdates(stream(), x, y, -0.002 * (1 + 1e-9)); });
}

TEST(CpuDoubleSingleTest, EachSimdLevelHasTheOperatorsBits)
{
    const Placed line = placedLines(5003)[1];
    for (const auto target : hwy::SupportedAndGeneratedTargets())
    {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        for (const double factor : { 1.0, -1.0, 0.0, 1 + 0x1p-24, 1e-35, 3e33 })
        {
            checkUpdates(Stream(Device::cpu()), line, line, factor);
        }
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST_P(DoubleSingleTest, PositionsKeepStepsThatAFloatWouldLose)
{
    using Position = Vec3<DoubleSingle>;
    DeviceArray<Position> x = toDevice<Position>({ { 1024, -1024, 0 } });
    const DeviceArray<Vec3<float>> v = toDevice<Vec3<float>>({ { 1, 2, 3 } });
    const DeviceArray<float> dt = toDevice<float>({ 0x1p-30F });
    axpy(stream(), dt, v, x);
    scal(stream(), Vec3<double>(1, 2, 1 + 0x1p-40), x);
    EXPECT_EQ(prim::toHost<double>(stream(), x),
              (std::vector<double>{ 1024 + 0x1p-30, -2048 + 0x1p-28, 0x3p-30 + 0x3p-70 }));

    const auto highs = viewOf(reinterpret_cast<float*>(x.data()), Layout::rows(1, 3), device());
    EXPECT_THROW(axpy(stream(), 1, highs, x), std::invalid_argument);
}

} // namespace
} // namespace gmx::prim::test
