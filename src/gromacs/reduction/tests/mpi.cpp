#include "gromacs/reduction/mpi.h"

#include <complex>

#include "gromacs/math/vec3.h"
#include "gromacs/reduction/scatter_sum.h"
#include "gromacs/reduction/tests/mpi_ranks.h"
#include "gromacs/reduction/tests/oracle.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

//! Deals terms out to all ranks but the last, which gets none if there are three or more.
bool isMine(std::size_t term)
{
    return static_cast<int>(term % (rankCount() > 2 ? rankCount() - 1 : rankCount())) == rankIn();
}

template<typename T>
void expectHardSums()
{
    std::vector<ExactSum<T>> together;
    for (const auto& [name, terms] : hardSums<T>())
    {
        ExactSum<T> sum;
        for (std::size_t i = 0; i < terms.size(); ++i)
        {
            sum += isMine(i) ? terms[i] : 0;
        }
        together.push_back(sum);
        allReduce(MPI_COMM_WORLD, sum);
        MDPRIM_EXPECT_SAME(sum.value(), mpfrSum<T>(terms)) << name;
    }
    std::vector<ExactSum<T>> later = together;
    PendingReduction pending = allReduceAsync(MPI_COMM_WORLD, viewOf(later));
    allReduce(MPI_COMM_WORLD, viewOf(together));
    pending.wait();
    EXPECT_TRUE(pending.isReady());
    for (std::size_t i = 0; i < together.size(); ++i)
    {
        MDPRIM_EXPECT_SAME(together[i].value(), mpfrSum<T>(hardSums<T>()[i].terms));
        MDPRIM_EXPECT_SAME(later[i].value(), together[i].value());
    }
}

TEST(AllReduceTest, AddsExactSumsHoweverTheTermsAreShared)
{
    expectHardSums<float>();
    expectHardSums<double>();
}

TEST(AllReduceTest, CanBeRepeatedWithoutOverflow)
{
    ExactSum<double> sum;
    sum += -0x1.23456789abcdp0;
    const int repeats = rankCount() == 3 ? 2 : 100;
    for (int i = 0; i < repeats; ++i)
    {
        allReduce(MPI_COMM_WORLD, sum);
    }
    EXPECT_EQ(sum.value(), -0x1.23456789abcdp0 * std::pow(rankCount(), repeats));
}

TEST(AllReduceTest, RoundsPlainComplexAndVectorValuesOnce)
{
    const std::size_t ranks = rankCount();
    const auto doubles = randomTerms<double>(2 * ranks, -3, 3, 1);
    const auto floats = randomTerms<float>(3 * ranks, -3, 3, 2);
    std::complex<double> z(doubles[2 * rankIn()], doubles[2 * rankIn() + 1]);
    Vec3<float> v(floats[3 * rankIn()], floats[3 * rankIn() + 1], floats[3 * rankIn() + 2]);
    std::vector<double> spaced(1000, doubles[2 * rankIn()]);
    {
        const PendingReduction endsWithTheScope = allReduceAsync(MPI_COMM_WORLD, v);
        allReduce(MPI_COMM_WORLD, z);
        allReduce(MPI_COMM_WORLD, strided(spaced.data(), 500, 2));
    }
    EXPECT_EQ(z,
              std::complex<double>(mpfrSum<double>(doubles, 0, 2), mpfrSum<double>(doubles, 1, 2)));
    EXPECT_EQ(v, Vec3<float>(mpfrSum<float>(floats, 0, 3), mpfrSum<float>(floats, 1, 3),
                             mpfrSum<float>(floats, 2, 3)));
    EXPECT_EQ(spaced[998], z.real());
    EXPECT_EQ(spaced[999], doubles[2 * rankIn()]);
}

TEST(AllReduceTest, KeepsBothWordsOfDoubleWords)
{
    DoubleDouble wide(1.0, 0x1p-80);
    DoubleSingle narrow(1.0F, 0x1p-40F);
    allReduce(MPI_COMM_WORLD, wide);
    for (PendingReduction pending = allReduceAsync(MPI_COMM_WORLD, narrow); !pending.isReady();)
    {
    }
    EXPECT_EQ(wide.high(), rankCount());
    EXPECT_EQ(wide.low(), 0x1p-80 * rankCount());
    EXPECT_EQ(narrow.low(), 0x1p-40 * rankCount());
}

TEST(AllReduceTest, StaysWithinTheCallersCommunicator)
{
    MPI_Comm half = MPI_COMM_NULL;
    double ones = 1;
    EXPECT_THROW(allReduce(half, ones), std::invalid_argument);
    MPI_Comm_split(MPI_COMM_WORLD, rankIn() % 2, 0, &half);
    allReduce(half, ones);
    allReduce(half, View<double>());
    MPI_Comm_free(&half);
    EXPECT_EQ(ones, (rankCount() + 1 - rankIn() % 2) / 2);
}

struct AddToItem
{
    const double* terms;
    ScatterAdder adder;

    MDPRIM_HOST_DEVICE void operator()(Index i) const { adder.add(i % 4, terms[i]); }
};

using ScatterAllReduceTest = DeviceTest;

TEST_P(ScatterAllReduceTest, AddsTotalsOfAnySize)
{
    for (const int highest : { 21, 30, 63 })
    {
        std::vector<double> terms = randomTerms<double>(400, 20, highest, 1);
        terms[3] = highest == 63 ? -HUGE_VAL : 0;
        std::vector<double> mine = terms;
        for (std::size_t i = 0; i < mine.size(); ++i)
        {
            mine[i] = isMine(i / 4) ? mine[i] : 0;
        }
        const DeviceArray<double> array = toDevice(mine);
        ScatterSum sums(stream(), 4, 1, 0x1p-32);
        forEach(stream(), array.size(), AddToItem{ array.data(), sums.adder() });
        allReduce(MPI_COMM_WORLD, stream(), sums);
        double totals[4][1] = {};
        download(stream(), sums.totals(stream()), viewOf(&totals[0][0], Layout::rows(4, 1)));
        for (int item = 0; item < 4; ++item)
        {
            EXPECT_EQ(totals[item][0], mpfrSum<double>(terms, item, 4));
        }
    }
}

TEST_P(ScatterAllReduceTest, RefusesSizesThatDifferOnEveryRank)
{
    if (rankCount() == 1)
    {
        GTEST_SKIP() << "It needs two ranks";
    }
    ScatterSum sums(stream(), rankIn(), 3, 0x1p-32);
    EXPECT_THROW(allReduce(MPI_COMM_WORLD, stream(), sums), std::invalid_argument);
}

MDPRIM_TEST_ON_EACH_DEVICE(ScatterAllReduceTest);

} // namespace
} // namespace gmx::prim::test

int main(int argc, char** argv)
{
    MPI_Init(&argc, &argv);
    testing::InitGoogleTest(&argc, argv);
    const int status = RUN_ALL_TESTS();
    MPI_Finalize();
    return status;
}
