#include <array>
#include <cmath>
#include <complex>
#include <vector>

#include "gromacs/linearalgebra/tests/arrays.h"
#include "gromacs/math/complex_type.h"
#include "gromacs/math/vec3.h"

namespace gmx::prim::test
{
namespace
{

using UpdateTest = DeviceTest;
MDPRIM_TEST_ON_EACH_DEVICE(UpdateTest);

constexpr float c_nan = std::numeric_limits<float>::quiet_NaN();
constexpr float c_infinity = std::numeric_limits<float>::infinity();

template<typename T>
void checkUpdates(const DeviceTest& test, const Placed& xPlace, const Placed& yPlace)
{
    const Stream& stream = test.stream();
    const Index size = xPlace.layout.size();
    const Index components =
            yPlace.layout.rank() > 1 ? yPlace.layout.extent(yPlace.layout.rank() - 1) : 1;
    std::vector<T> x = smallIntegers<T>(size, 1);
    std::vector<T> y = smallIntegers<T>(size, 2);
    const std::vector<T> each = smallIntegers<T>(components, 3);
    const T alpha = smallIntegers<T>(2, 4).back();
    const auto eachOnDevice = test.toDevice(each);
    GuardedArray<T> xs(test, xPlace, x);
    GuardedArray<T> ys(test, yPlace, y);

    scal(stream, alpha, xs.view());
    axpy(stream, -2, xs.view(), ys.view());
    swap(stream, xs.view(), ys.view());
    scal(stream, 0.5, ys.view());
    axpby(stream, eachOnDevice.view(), ys.view(), alpha, xs.view());
    scal(stream, viewOf(each), ys.view());
    axpy(stream, alpha, ys.view(), ys.view());
    for (Index i = 0; i < size; ++i)
    {
        using Real = RealOf<T>;
        const T scaled = alpha * x[i];
        x[i] = each[i % components] * (Real(0.5) * scaled) + alpha * (y[i] - Real(2) * scaled);
        y[i] = each[i % components] * (Real(0.5) * scaled) * (alpha + Real(1));
    }
    xs.expect(x);
    ys.expect(y);
}

TEST_P(UpdateTest, MatchesALoopInEveryLayoutAndLeavesThePaddingUntouched)
{
    forEachNumberType(
            [&](auto number)
            {
                forEachPlacedPair([&](const Placed& x, const Placed& y)
                                  { checkUpdates<decltype(number)>(*this, x, y); });
            });
}

TEST_P(UpdateTest, RoundsAxpyOnceAndAxpbyTwice)
{
    const auto x = randomNumbers<float>(1003, -140, 20, 1);
    auto y = randomNumbers<float>(1003, -140, 20, 2);
    const auto xs = toDevice(x);
    auto ys = toDevice(y);
    axpy(stream(), 0.3F, xs.view(), ys.view());
    axpby(stream(), 0.7, xs.view(), 1.1F, ys.view());
    for (std::size_t i = 0; i < x.size(); ++i)
    {
        y[i] = std::fma(0.7F, x[i], 1.1F * std::fma(0.3F, x[i], y[i]));
    }
    EXPECT_EQ(toHost(ys), y);
}

TEST_P(UpdateTest, GivesComplexNumbersTheBitsThatTheCpuGivesEachAlone)
{
    using Z = std::complex<double>;
    const Stream cpu(Device::cpu());
    const auto x = randomNumbers<Z>(203, -2, 2, 1);
    auto y = randomNumbers<Z>(203, -2, 2, 2);
    const auto xs = toDevice(x);
    auto ys = toDevice(y);
    axpby(stream(), x[0], xs.view(), x[1], ys.view());
    for (std::size_t i = 0; i < x.size(); ++i)
    {
        axpby(cpu, x[0], strided(&x[i], 1, 2), x[1], strided(&y[i], 1, 2));
    }
    EXPECT_EQ(toHost(ys), y);
}

TEST_P(UpdateTest, AZeroOrUnitFactorHidesNoNan)
{
    const std::vector<float> special = { c_nan, c_infinity, 3 };
    const std::vector<float> plain = { 1, 2, 3 };
    const auto expectNanNanThen = [&](const DeviceArray<float>& array, float last)
    {
        const std::vector<float> values = toHost(array);
        EXPECT_TRUE(std::isnan(values[0]) && std::isnan(values[1]));
        EXPECT_EQ(values[2], last);
    };
    auto x = toDevice(special);
    auto y = toDevice(plain);
    axpy(stream(), 0, x.view(), y.view());
    expectNanNanThen(y, 3);
    y = toDevice(plain);
    axpby(stream(), 1, y.view(), 0, x.view());
    expectNanNanThen(x, 3);

    x = toDevice<float>({ c_nan, 2, 3 });
    scal(stream(), 0, x.view());
    const std::vector<float> scaled = toHost(x);
    EXPECT_TRUE(std::isnan(scaled[0]) && scaled[1] == 0 && scaled[2] == 0);
    scal(stream(), c_nan, x.view());
    EXPECT_TRUE(std::isnan(toHost(x)[2]));
}

TEST_P(UpdateTest, ARealFactorKeepsThePartsOfAComplexNumberApart)
{
    using Z = std::complex<float>;
    auto x = toDevice(std::vector<Z>(40, { c_infinity, 1 }));
    auto y = toDevice(std::vector<Z>(40, { 1, 1 }));
    scal(stream(), 2, x.view());
    axpy(stream(), 3, x.view(), y.view());
    EXPECT_EQ(toHost(y), std::vector<Z>(40, { c_infinity, 7 }));
}

TEST_P(UpdateTest, TakesAnyVectorClassBesideScalarsInAnyLayout)
{
    struct EngineVector
    {
        float x, y, z;
    };
    auto v = toDevice<EngineVector>({ { 1, 2, 3 }, { 4, 5, 6 } });
    DeviceArray<float> planes(stream(), Layout::planes(2, 3));
    scal(stream(), 2.0, v.view().component(1));
    scal(stream(), Vec3<double>(1, 10, 100), v.view());
    axpy(stream(), std::array{ -1.0F, 1.0F, 2.0F }, v.view(), planes.view());
    axpy(stream(), 1, planes.view().component(0), planes.view().component(2));
    EXPECT_EQ(toHost(planes), (std::vector<float>{ -1, -4, 40, 100, 599, 1196 }));

    auto z = toDevice<Complex<float>>({ { 1, 2 } });
    scal(stream(), std::complex<double>(0, 1), z.view());
    EXPECT_EQ(toHost(z)[0].real(), -2);
}

TEST_P(UpdateTest, TakesVectorsOnAGrid)
{
    using V = Vec3<double>;
    auto x = toDevice(std::vector<V>(24, { 1, 2, 3 }));
    auto y = toDevice(std::vector<V>(24, { 1, 1, 1 }));
    const auto xGrid = viewOf(x.data(), Layout::grid(2, 3, 4), device());
    const auto yGrid = viewOf(y.data(), Layout::grid(2, 3, 4, AxisOrder::ZYX), device());
    scal(stream(), 2, xGrid);
    scal(stream(), V(1, 0, -1), yGrid);
    axpy(stream(), 10, xGrid, yGrid);
    EXPECT_EQ(toHost(y), std::vector<V>(24, { 21, 40, 59 }));
    EXPECT_EQ(dot(stream(), xGrid, yGrid), 24 * (42 + 160 + 354));
    EXPECT_EQ(iamax(stream(), yGrid), 2);
    EXPECT_EQ(iamax(stream(), xGrid), 2);
}

TEST_P(UpdateTest, ReadsAFactorThatAnEarlierOperationComputed)
{
    auto x = toDevice<float>({ 3, 4 });
    DeviceArray<double> norm(stream(), 1);
    nrm2(stream(), x.view(), norm.view());
    scal(stream(), norm.view(), x.view());
    EXPECT_EQ(toHost(x), (std::vector<float>{ 15, 20 }));
}

TEST_P(UpdateTest, ReadsAViewWithIncrementZero)
{
    auto x = toDevice<float>({ 3 });
    auto y = toDevice<float>({ 1, 2 });
    axpy(stream(), 2, strided(x.data(), 2, 0, device()), y.view());
    EXPECT_EQ(toHost(y), (std::vector<float>{ 7, 8 }));
    EXPECT_EQ(dot(stream(), strided(x.data(), 2, 0, device()), y.view()), 45);
    EXPECT_EQ(iamax(stream(), strided(x.data(), 5000, 0, device())), 0);
}

TEST_P(UpdateTest, RefusesMisuseBeforeItWrites)
{
    const std::vector<float> values = { 1, 2, 3, 4, 5, 6 };
    auto array = toDevice(values);
    auto other = toDevice(values);
    const View<float> x = array.view();
    const View<float> rows = viewOf(x.data(), Layout::rows(2, 3), device());
    const View<float> repeated = strided(x.data(), 6, 0, device());
    using Misuse = std::invalid_argument;
    EXPECT_THROW(scal(stream(), 2, repeated), Misuse);
    EXPECT_THROW(scal(stream(), 2, repeated.slice(0, 1)), Misuse);
    EXPECT_THROW(scal(stream(), 2, viewOf(x.data(), Layout::strided({ 2, 3 }, { 2, 1 }), device())),
                 Misuse);
    EXPECT_THROW(axpy(stream(), 2, other.view(), repeated), Misuse);
    EXPECT_THROW(swap(stream(), repeated, other.view()), Misuse);
    EXPECT_THROW(scalAndSumOfSquares(stream(), 2, repeated), Misuse);
    EXPECT_THROW(axpy(stream(), 2, other.view().slice(0, 5), x), Misuse);
    EXPECT_THROW(axpy(stream(), 2, other.view(), rows), Misuse);
    EXPECT_THROW(dot(stream(), other.view().slice(0, 0), x), Misuse);
    EXPECT_THROW(axpy(stream(), 2, x.slice(0, 3), x.slice(2, 3)), Misuse);
    EXPECT_THROW(swap(stream(), x, x.reversed()), Misuse);
    EXPECT_THROW(scal(stream(), x.slice(1, 1), x), Misuse);
    EXPECT_THROW(scal(stream(), Vec3<float>(1, 2, 3), x), Misuse);
    EXPECT_THROW(scal(stream(), other.view().slice(0, 2), rows), Misuse);
    EXPECT_THROW(scal(stream(), other.view().slice(0, 0), x), Misuse);
    EXPECT_THROW(scal(stream(), std::complex<float>(1, 1), x), Misuse);
    EXPECT_THROW(scalAndSumOfSquares(stream(), 2, x, other.view()), Misuse);
    if (device().isGpu())
    {
        EXPECT_THROW(nrm2(stream(), viewOf(values)), Misuse);
        EXPECT_THROW(scal(Stream(Device::cpu()), 2, x), Misuse);
    }
    EXPECT_EQ(toHost(array), values);
    EXPECT_EQ(toHost(other), values);
}

} // namespace
} // namespace gmx::prim::test
