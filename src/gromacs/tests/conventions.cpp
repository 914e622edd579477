// What holds alike for the calls of every module.
#include <array>
#include <complex>
#include <numeric>
#include <sstream>
#include <vector>

#include <gmock/gmock.h>

#include "gromacs/linearalgebra/blas1.h"
#include "gromacs/math/vec3.h"
#include "gromacs/reduction/segments.h"
#include "gromacs/reduction/sum.h"
#include "gromacs/reduction/sum_accumulator.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

using testing::ElementsAre;

template<typename T>
std::string printed(const T& value)
{
    std::ostringstream text;
    text << value;
    return text.str();
}

using ConventionTest = DeviceTest;

TEST_P(ConventionTest, BlasTakesWholeArraysForOperandsFactorsAndResults)
{
    DeviceArray<Vec3<float>> x = toDevice<Vec3<float>>({ { 1, 2, 3 }, { 4, 5, 6 } });
    DeviceArray<Vec3<float>> y(stream(), 2);
    const std::vector<float> hostFactors = { 1, 10, 100 };
    const DeviceArray<double> two = toDevice<double>({ 2 });
    fill(stream(), y, Vec3<float>(1, 1, 1));
    scal(stream(), hostFactors, x);
    axpy(stream(), two, x, y);
    swap(stream(), x, y);
    EXPECT_THAT(prim::toHost<float>(stream(), x), ElementsAre(3, 41, 601, 9, 101, 1201));

    DeviceArray<double> result(stream(), 1);
    std::vector<Index> place(1);
    asum(stream(), y, result);
    iamax(stream(), y, place);
    EXPECT_THAT(toHost(result), ElementsAre(975));
    EXPECT_THAT(place, ElementsAre(5));
    EXPECT_EQ(dot(stream(), y, y), 1 + 400 + 90000 + 16 + 2500 + 360000);
}

TEST_P(ConventionTest, BatchesAndGroupsTakeWholeArrays)
{
    std::vector<DeviceArray<float>> arrays;
    arrays.push_back(toDevice<float>({ 1, 2 }));
    arrays.push_back(toDevice<float>({ 3 }));
    const std::vector<float> factors = { 2, 10 };
    scalBatch(stream(), factors, arrays);
    scalByGroup(stream(), factors, toDevice<int>({ 1, 0 }), arrays[0]);
    EXPECT_THAT(toHost(arrays[0]), ElementsAre(20, 8));
    EXPECT_THAT(toHost(arrays[1]), ElementsAre(30));
}

TEST_P(ConventionTest, SumsTakeWholeArrays)
{
    const DeviceArray<Vec3<double>> x = toDevice<Vec3<double>>({ { 1, 2, 3 }, { 4, 5, 6 } });
    std::array<float, 3> components = {};
    sumComponents(stream(), x, components);
    EXPECT_THAT(components, ElementsAre(5, 7, 9));
    EXPECT_EQ(sum(stream(), x)[2], 9);
    EXPECT_EQ(exactSum(stream(), x).value()[1], 7);
    EXPECT_EQ(compensatedSum(stream(), x)[0].high(), 5);

    std::vector<float> totals = { 1, 1 };
    SumAccumulator<float>(stream(), 2).read(stream(), totals);
    EXPECT_THAT(totals, ElementsAre(0, 0));
    EXPECT_EQ(Segments::fromOffsets(stream(), std::vector<int>{ 0, 2, 5 }).count(), 2);
    EXPECT_EQ(Segments::fromOffsets(stream(), toDevice<int>({ 0, 2, 5, 5 })).count(), 3);
}

TEST_P(ConventionTest, TransferOptionsAndEncodingsTakeWholeArrays)
{
    const std::vector<Vec3<double>> x = { { 1, 2, 3 } };
    const std::vector<int> types = { 7 };
    DeviceArray<float> xyzq(stream(), Layout::rows(1, 4));
    upload(stream(), x, xyzq, TransferOptions().fourthLane(types));
    EXPECT_THAT(toHost(xyzq), ElementsAre(1, 2, 3, 7));

    DeviceArray<std::int64_t> fixed(stream(), Layout::rows(1, 3));
    upload(stream(), x, fixedPoint(fixed, 4));
    EXPECT_THAT(toHost(fixed), ElementsAre(4, 8, 12));
}

TEST_P(ConventionTest, CopiesAnyLayoutToTheHostInTheOrderOfItsIndices)
{
    const std::vector<int> numbers = { 1, 2, 3, 4, 5, 6 };
    DeviceArray<int> planes(stream(), Layout::planes(2, 3, 5));
    upload(stream(), viewOf(numbers.data(), Layout::rows(2, 3)), planes);
    EXPECT_EQ(prim::toHost(stream(), planes), numbers);
    EXPECT_THAT(prim::toHost<double>(stream(), planes.view().component(1)), ElementsAre(2, 5));
    EXPECT_EQ(prim::toHost<Vec3<float>>(stream(), planes).at(1)[0], 4);
    EXPECT_EQ(prim::toDevice<Vec3<float>>(stream(), viewOf(numbers.data(), Layout::rows(2, 3)))
                      .size(),
              2);
}

TEST_P(ConventionTest, PrintsViewsAndArrays)
{
    const DeviceArray<Vec3<float>> x = toDevice<Vec3<float>>({ { 1, 2.5, 3 }, { 4, 5, 6 } });
    EXPECT_EQ(printed(x), "[(1, 2.5, 3), (4, 5, 6)]");
    EXPECT_EQ(printed(x.view().scalars().transposed()), "[[1, 4], [2.5, 5], [3, 6]]");
    EXPECT_EQ(printed(toDevice<std::complex<double>>({ { 1, -2 } })), "[(1, -2)]");
    EXPECT_EQ(printed(toDevice<std::int8_t>({ 65 })), "[65]");
    EXPECT_EQ(printed(DeviceArray<int>(stream())), "[]");

    std::vector<int> many(1001);
    std::iota(many.begin(), many.end(), 0);
    EXPECT_EQ(printed(toDevice(many)), "[0, 1, 2, ..., 998, 999, 1000]");
}

TEST_P(ConventionTest, ReshapesAndShrinksWithoutLosingValues)
{
    DeviceArray<int> array = toDevice<int>({ 1, 2, 3, 4, 5, 6 });
    EXPECT_EQ(printed(array.view().reshape(Layout::planes(3, 2))), "[[1, 4], [2, 5], [3, 6]]");
    EXPECT_THROW(array.reshape(5), std::invalid_argument);
    EXPECT_THROW(array.view().reversed().reshape(6), std::invalid_argument);
    array.reshape(Layout::rows(3, 2));
    array.resize(stream(), Layout::rows(2, 2));
    EXPECT_EQ(array.capacity(), 6);
    array.shrinkToFit(stream());
    EXPECT_EQ(array.capacity(), 4);
    EXPECT_EQ(printed(array), "[[1, 2], [3, 4]]");
    array.resizeForOverwrite(stream(), 0);
    array.shrinkToFit(stream());
    EXPECT_EQ(array.capacity(), 0);
}

TEST_P(ConventionTest, IteratesOnlyOverDenseHostMemory)
{
    const DeviceArray<int> array = toDevice<int>({ 1, 2, 3 });
    const View<const int> view = array.view();
    if (device().isGpu())
    {
        EXPECT_THROW(view.begin(), std::invalid_argument);
    }
    else
    {
        EXPECT_EQ(std::accumulate(view.begin(), view.end(), 0), 6);
    }
    EXPECT_THROW(view.reversed().begin(), std::invalid_argument);
}

MDPRIM_TEST_ON_EACH_DEVICE(ConventionTest);

TEST(HostConventionTest, ACpuStreamTakesHostContainers)
{
    const Stream stream(Device::cpu());
    std::vector<double> x = { 3, 4 };
    EXPECT_EQ(nrm2(stream, x), 5);
    EXPECT_EQ(scalAndSumOfSquares(stream, 2, x), 100);
    EXPECT_EQ(sum(stream, x), 14);
    std::vector<std::vector<double>> columns = { { 1 }, { 2, 3 } };
    scalBatch(stream, x, columns);
    EXPECT_THAT(columns, ElementsAre(ElementsAre(6), ElementsAre(16, 24)));
}

TEST(HostConventionTest, QuantitiesAdd)
{
    Quantities<double, 2> total = { { 1, 2 } };
    total += total + Quantities<double, 2>{ { 10, 20 } };
    EXPECT_THAT(total.values, ElementsAre(12, 24));
}

} // namespace
} // namespace gmx::prim::test
