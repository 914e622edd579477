#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <vector>

#include <hwy/targets.h>

#include "gromacs/linearalgebra/tests/arrays.h"

namespace gmx::prim::test
{
namespace
{

using SumTest = DeviceTest;
MDPRIM_TEST_ON_EACH_DEVICE(SumTest);

constexpr double c_nan = std::numeric_limits<double>::quiet_NaN();
constexpr double c_infinity = std::numeric_limits<double>::infinity();

template<typename T>
std::vector<double> partsOf(const std::vector<T>& numbers)
{
    const auto* const first = reinterpret_cast<const RealOf<T>*>(numbers.data());
    return { first, first + numbers.size() * (c_isComplex<T> ? 2 : 1) };
}

//! Returns MPFR's dot product, rounded once to \p Real, of which \p x and \p y hold values.
template<typename Real>
Real exactDot(const std::vector<double>& x, const std::vector<double>& y)
{
    if constexpr (std::is_same_v<Real, float>)
    {
        std::vector<double> products(x.size());
        std::transform(x.begin(), x.end(), y.begin(), products.begin(), std::multiplies<>());
        return mpfrSum<float>(products);
    }
    return static_cast<Real>(mpfrDot(x, y));
}

//! Returns \p x, or its conjugate, times \p y.
template<typename T>
T expectedDot(const std::vector<T>& x, const std::vector<T>& y, bool conjugates)
{
    using Real = RealOf<T>;
    if constexpr (c_isComplex<T>)
    {
        std::vector<T> forReal = y;
        std::vector<T> forImag = y;
        const Real sign = conjugates ? 1 : -1;
        for (std::size_t i = 0; i < y.size(); ++i)
        {
            forReal[i] = { y[i].real(), sign * y[i].imag() };
            forImag[i] = { y[i].imag(), -sign * y[i].real() };
        }
        return { exactDot<Real>(partsOf(x), partsOf(forReal)),
                 exactDot<Real>(partsOf(x), partsOf(forImag)) };
    }
    return exactDot<Real>(partsOf(x), partsOf(y));
}

//! What every layout of the same values must give.
template<typename T>
struct Case
{
    std::vector<T> x, y;
    T plain, conjugated;
    RealOf<T> squares, magnitudes, norm, ulp;

    Case(Index size, int lowest, int highest) :
        x(randomNumbers<T>(size, lowest, highest, 1)),
        y(randomNumbers<T>(size, lowest, highest, 2)), plain(expectedDot(x, y, false)),
        conjugated(expectedDot(x, y, true)), squares(exactDot<RealOf<T>>(partsOf(x), partsOf(x)))
    {
        std::vector<double> parts = partsOf(x);
        for (double& part : parts)
        {
            part = std::abs(part);
        }
        magnitudes = mpfrSum<RealOf<T>>(parts);
        norm = static_cast<RealOf<T>>(
                std::ldexp(std::sqrt(mpfrDot(parts, parts, -2 * highest)), highest));
        ulp = std::nextafter(norm, std::numeric_limits<RealOf<T>>::infinity()) - norm;
    }

    void check(const DeviceTest& test, const Placed& xPlace, const Placed& yPlace) const
    {
        const Stream& stream = test.stream();
        GuardedArray<T> xs(test, xPlace, x);
        GuardedArray<T> ys(test, yPlace, y);
        EXPECT_EQ(dot(stream, xs.view(), ys.view()), plain);
        EXPECT_EQ(dotc(stream, xs.view(), ys.view()), conjugated);
        EXPECT_EQ(sumOfSquares(stream, xs.view()), squares);
        EXPECT_EQ(asum(stream, xs.view()), magnitudes);
        EXPECT_NEAR(nrm2(stream, xs.view()), norm, ulp);
        EXPECT_EQ(nrm2(stream, xs.view()), nrm2(Stream(Device::cpu()), viewOf(x)));
    }
};

TEST_P(SumTest, MatchesMpfrInEveryLayout)
{
    forEachNumberType(
            [&](auto number)
            {
                using T = decltype(number);
                Case<T> known(0, -9, 9);
                forEachPlacedPair(
                        [&](const Placed& x, const Placed& y)
                        {
                            if (static_cast<Index>(known.x.size()) != x.layout.size())
                            {
                                known = Case<T>(x.layout.size(), -9, 9);
                            }
                            known.check(*this, x, y);
                        });
            });
}

TEST_P(SumTest, MatchesMpfrWhereProductsUnderflowOrOverflow)
{
    forEachNumberType(
            [&](auto number)
            {
                using T = decltype(number);
                const int top = std::numeric_limits<RealOf<T>>::max_exponent - 10;
                const int bottom = std::ilogb(std::numeric_limits<RealOf<T>>::denorm_min());
                const Placed place = placedLines(3001)[1];
                for (const auto& [lowest, highest] : { std::pair(bottom, top),
                                                       { bottom, bottom + 30 },
                                                       { bottom / 2 - 9, bottom / 2 + 60 },
                                                       { bottom / 2 - 5, bottom / 2 + 5 },
                                                       { -top / 2, top / 2 },
                                                       { top - 9, top } })
                {
                    SCOPED_TRACE(testing::Message() << "exponents " << lowest << " to " << highest);
                    Case<T>(3001, lowest, highest).check(*this, place, place);
                }
            });
}

//! Each product is cancelled by one far away, so that a bit lost anywhere shows.
template<typename T>
void expectDriftingProductsCancel(const DeviceTest& test, int lowest, int highest)
{
    std::vector<T> x = fromParts<T>(driftingTerms<RealOf<T>>(20002, lowest, highest, 1));
    std::vector<T> y = fromParts<T>(driftingTerms<RealOf<T>>(20002, lowest, highest, 2));
    for (std::size_t i = x.size(); i-- > 0;)
    {
        x.push_back(-y[i]);
        y.push_back(x[i]);
    }
    x.insert(x.begin(), 3, 0);
    y.insert(y.begin(), 3, 1);
    const auto xs = test.toDevice(x);
    const auto ys = test.toDevice(y);
    EXPECT_EQ(dot(test.stream(), xs.view(), ys.view()), T(0)) << lowest << " to " << highest;
}

TEST_P(SumTest, CancelsProductsWhoseExponentsDriftAtEverySimdLevel)
{
    for (const auto target : hwy::SupportedAndGeneratedTargets())
    {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        forEachNumberType(
                [&](auto number)
                {
                    using T = decltype(number);
                    expectDriftingProductsCancel<T>(*this, -10, 10);
                    expectDriftingProductsCancel<T>(*this, -100, 60);
                    Case<T>(1001, -9, 9).check(*this, placedLines(1001)[1], placedLines(1001)[2]);
                });
        // Some of these products underflow.
        Case<double>(3001, -545, -470).check(*this, placedLines(3001)[0], placedLines(3001)[1]);
        expectDriftingProductsCancel<std::complex<double>>(*this, -560, -400);
        expectDriftingProductsCancel<double>(*this, -1074, 1023);
        Case<std::complex<double>>(9001, -1074, 500)
                .check(*this, placedLines(9001)[0], placedLines(9001)[1]);
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST_P(SumTest, CancelsProductsThatNoDoubleCouldHold)
{
    std::vector<double> x(100);
    std::vector<double> y(100);
    x[3] = x[40] = y[3] = 1e300;
    y[40] = -1e300;
    x[7] = x[99] = y[7] = 1 + 0x1p-52;
    y[99] = -1;
    const auto xs = toDevice(x);
    const auto ys = toDevice(y);
    EXPECT_EQ(dot(stream(), xs.view(), ys.view()), 0x1p-52 + 0x1p-104);
}

TEST_P(SumTest, GivesNormsWithNoEarlyOverflowOrUnderflow)
{
    const auto normOf = [&](auto a, auto b)
    {
        const auto x = toDevice<decltype(a)>({ a, b });
        return nrm2(stream(), x.view());
    };
    EXPECT_EQ(normOf(3e30F, 4e30F), 5e30F);
    EXPECT_EQ(normOf(0x3p-149F, 0x4p-149F), 0x5p-149F);
    EXPECT_EQ(normOf(0x3p1021, 0x4p1021), 0x5p1021);
    EXPECT_EQ(normOf(0x3p-1074, -0x4p-1074), 0x5p-1074);
    EXPECT_EQ(normOf(1.7e308, 1.7e308), c_infinity);
    EXPECT_EQ(normOf(-c_infinity, 0.0), c_infinity);
    MDPRIM_EXPECT_SAME(normOf(-0.0, -0.0), 0.0);
    MDPRIM_EXPECT_SAME(normOf(c_infinity, c_nan), c_nan);
}

TEST_P(SumTest, PassesOnInfinitiesAndNan)
{
    const auto check = [&](auto number, double a, double b, double expected)
    {
        using T = decltype(number);
        std::vector<T> x(50, 1);
        std::vector<T> y(50, 1);
        x[9] = static_cast<T>(a);
        y[9] = static_cast<T>(b);
        const auto xs = toDevice(x);
        const auto ys = toDevice(y);
        MDPRIM_EXPECT_SAME(dot(stream(), xs.view(), ys.view()), expected);
        MDPRIM_EXPECT_SAME(asum(stream(), xs.view()), 49 + std::abs(a));
    };
    for (const auto& [a, b] : { std::pair(c_infinity, -2.0),
                                { -c_infinity, 0 },
                                { 0, c_infinity },
                                { 0, c_nan },
                                { c_nan, 1 } })
    {
        check(float(), a, b, a * b);
        check(double(), a, b, a * b);
    }
}

TEST_P(SumTest, RoundsOnceToTheResultsPrecision)
{
    const auto x = toDevice<float>({ 0x1p-20F, 1 });
    DeviceArray<double> results(stream(), 3);
    dot(stream(), x.view(), x.view(), results.view().slice(0, 1));
    asum(stream(), x.view(), results.view().slice(1, 1));
    nrm2(stream(), x.view(), results.view().slice(2, 1));
    EXPECT_EQ(toHost(results), (std::vector{ 1 + 0x1p-40, 1 + 0x1p-20, 1 + 0x1p-41 }));
}

template<typename T>
void checkFusedScaling(const DeviceTest& test, const Placed& place)
{
    const Layout& layout = place.layout;
    const Index components = layout.rank() > 1 ? layout.extent(layout.rank() - 1) : 1;
    const std::vector<T> each = smallIntegers<T>(components, 3);
    std::vector<T> x = smallIntegers<T>(layout.size(), 1);
    GuardedArray<T> xs(test, place, x);
    double squares[2] = {};
    scalAndSumOfSquares(test.stream(), -0.5, xs.view(), viewOf(squares, 1));
    scalAndSumOfSquares(test.stream(), viewOf(each), xs.view(), viewOf(squares + 1, 1));
    for (std::size_t i = 0; i < x.size(); ++i)
    {
        squares[0] -= std::norm(x[i] *= -0.5F);
        squares[1] -= std::norm(x[i] *= each[i % components]);
    }
    EXPECT_EQ(squares[0], 0);
    EXPECT_EQ(squares[1], 0);
    xs.expect(x);
}

TEST_P(SumTest, ScalesAndSumsTheNewSquaresInEveryLayout)
{
    forEachNumberType(
            [&](auto number)
            {
                forEachPlacedPair([&](const Placed& /*x*/, const Placed& y)
                                  { checkFusedScaling<decltype(number)>(*this, y); });
            });
}

using LargestTest = DeviceTest;
MDPRIM_TEST_ON_EACH_DEVICE(LargestTest);

template<typename T>
void checkLargest(const DeviceTest& test, const Placed& place, std::uint64_t seed)
{
    // Small integers tie often, and random numbers put the largest anywhere.
    const Index size = place.layout.size();
    std::vector<T> x =
            seed % 2 == 0 ? smallIntegers<T>(size, seed) : randomNumbers<T>(size, 0, 1, seed);
    const auto magnitude = [](T number)
    { return std::abs(std::real(number)) + std::abs(std::imag(number)); };
    Index expected = std::max_element(x.begin(), x.end(),
                                      [&](T a, T b) { return magnitude(a) < magnitude(b); })
                     - x.begin();
    if (seed % 5 == 0 && size > 0)
    {
        expected = static_cast<Index>(seed * 7919 % size);
        x.back() = -std::numeric_limits<RealOf<T>>::quiet_NaN();
        x[expected] = std::numeric_limits<RealOf<T>>::signaling_NaN();
    }
    GuardedArray<T> xs(test, place, x);
    EXPECT_EQ(iamax(test.stream(), xs.view()), size > 0 ? expected : -1);
}

TEST_P(LargestTest, FindsTheFirstLargestOrTheFirstNanInEveryLayout)
{
    std::uint64_t seed = 0;
    forEachNumberType(
            [&](auto number)
            {
                forEachPlacedPair([&](const Placed& /*x*/, const Placed& y)
                                  { checkLargest<decltype(number)>(*this, y, ++seed); });
            });
}

TEST_P(LargestTest, FindsANanWhereverItStands)
{
    DeviceArray<Index> index(stream(), 1);
    for (Index place = 0; place < 3; ++place)
    {
        std::vector<double> x = { 0, c_infinity };
        x.insert(x.begin() + place, c_nan);
        const auto xs = toDevice(x);
        iamax(stream(), xs.view(), index.view());
        EXPECT_EQ(toHost(index)[0], place);
    }
}

TEST_P(LargestTest, RanksComplexNumbersWhoseMagnitudesOverflow)
{
    std::vector<std::complex<double>> x(20, { 1e308, 1e308 });
    x[5] = { -1.7e308, 1.7e308 };
    auto xs = toDevice(x);
    EXPECT_EQ(iamax(stream(), xs.view()), 5);
    x[11] = { 0, c_infinity };
    xs = toDevice(x);
    EXPECT_EQ(iamax(stream(), xs.view()), 11);
}

} // namespace
} // namespace gmx::prim::test
