// Which classes are complex, and where a result may lie.
#include <array>
#include <vector>

#include <gmock/gmock.h>

#include "gromacs/linearalgebra/blas1.h"
#include "testutils/device_test.h"

#ifdef MDPRIM_HAVE_CUDA
#    include <vector_types.h>
#else
struct float2
{
    float x, y;
};
struct double2
{
    double x, y;
};
#endif

namespace gmx::prim::test
{
namespace
{

using testing::ElementsAre;

using OperandTest = DeviceTest;
MDPRIM_TEST_ON_EACH_DEVICE(OperandTest);

template<typename Z>
void checkComplex(const DeviceTest& test)
{
    const Stream& stream = test.stream();
    const auto parts = [&](const auto& array) { return prim::toHost<double>(stream, array); };
    DeviceArray<Z> x = test.toDevice<Z>({ { 1, 2 }, { 3, 4 } });
    const Z product = dot(stream, x, x);
    EXPECT_EQ(product.x, -10);
    EXPECT_EQ(product.y, 28);
    EXPECT_EQ(iamax(stream, x), 1);
    EXPECT_EQ(sumOfSquares(stream, x), 30);

    scal(stream, Z{ 0, 1 }, x);
    EXPECT_THAT(parts(x), ElementsAre(-2, 1, -4, 3));
    DeviceArray<Z> factor(stream, 1);
    dotc(stream, x.view().slice(0, 1), x.view().slice(1, 1), factor);
    EXPECT_THAT(parts(factor), ElementsAre(11, -2));
    axpy(stream, factor, x, x);
    EXPECT_THAT(parts(x), ElementsAre(-22, 16, -42, 44));

    DeviceArray<std::array<Z, 2>> rows =
            test.toDevice<std::array<Z, 2>>({ { Z{ 1, 2 }, Z{ 3, 4 } } });
    scalByGroup(stream, std::vector<Z>{ { 0, 1 } }, test.toDevice<int>({ 0 }), rows);
    EXPECT_THAT(parts(rows.view().scalars()), ElementsAre(-2, 1, -4, 3));
    EXPECT_THROW(scal(stream, Z{ 0, 1 }, x.view().scalars()), std::invalid_argument);
}

TEST_P(OperandTest, CudasPairsAreComplex)
{
    checkComplex<float2>(*this);
    checkComplex<double2>(*this);
}

TEST_P(OperandTest, OtherPairsAreVectors)
{
    struct alignas(8) Point
    {
        float x, y;
    };
    DeviceArray<Point> x = toDevice<Point>({ { 1, 2 }, { 3, 4 } });
    EXPECT_EQ(dot(stream(), x, x), 30);
    scal(stream(), Point{ 0, 1 }, x);
    EXPECT_THAT(prim::toHost<float>(stream(), x), ElementsAre(0, 2, 0, 4));
}

TEST_P(OperandTest, RefusesAResultInAnOperandAndWritesNothing)
{
    DeviceArray<double> array = toDevice<double>({ 1, 2, 3, 4, 5 });
    const View<double> x = strided(array.data(), 2, -2, device());
    const View<double> y = array.view().slice(3, 2);
    const auto at = [&](Index index) { return array.view().slice(index, 1); };
    EXPECT_THROW(scalAndSumOfSquares(stream(), 2, x, at(0)), std::invalid_argument);
    EXPECT_THROW(scalAndSumOfSquares(stream(), at(3), x, at(3)), std::invalid_argument);
    EXPECT_THROW(dot(stream(), x, y, at(2)), std::invalid_argument);
    EXPECT_THROW(dotc(stream(), x, y, at(4)), std::invalid_argument);
    EXPECT_THROW(nrm2(stream(), x, at(0)), std::invalid_argument);
    EXPECT_THROW(asum(stream(), x, viewOf(reinterpret_cast<float*>(array.data()) + 5, 1, device())),
                 std::invalid_argument);
    EXPECT_THROW(iamax(stream(), x, viewOf(reinterpret_cast<Index*>(array.data()), 1, device())),
                 std::invalid_argument);
    EXPECT_THAT(toHost(array), ElementsAre(1, 2, 3, 4, 5));

    scalAndSumOfSquares(stream(), 2, x, at(1));
    EXPECT_THAT(toHost(array), ElementsAre(2, 40, 6, 4, 5));
}

} // namespace
} // namespace gmx::prim::test
