// allReduce of arrays of every length, type and place, and what it refuses.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include <gmock/gmock.h>

#include "gromacs/math/vec3.h"
#include "gromacs/reduction/mpi.h"
#include "gromacs/reduction/tests/mpi_ranks.h"
#include "gromacs/reduction/tests/oracle.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

using testing::Each;
using testing::ElementsAre;

template<typename X>
void sumOverRanks(bool isAsync, MPI_Comm communicator, X&& values)
{
    isAsync ? allReduceAsync(communicator, values).wait() : allReduce(communicator, values);
}

//! Runs each test with the blocking and the asynchronous form, on a communicator of its own.
class BothFormsTest : public testing::TestWithParam<bool>
{
public:
    BothFormsTest() { MPI_Comm_dup(MPI_COMM_WORLD, &communicator); }
    ~BothFormsTest() override { MPI_Comm_free(&communicator); }

    template<typename X>
    void add(X&& values)
    {
        sumOverRanks(GetParam(), communicator, values);
    }

    //! Rank r has the terms from r \p count.
    template<typename T>
    void expectSums(const std::vector<T>& terms, std::size_t count)
    {
        std::vector<T> own(terms.begin() + rankIn() * count,
                           terms.begin() + (rankIn() + 1) * count);
        add(own);
        std::vector<T> ofOne(rankCount());
        for (std::size_t i = 0; i < count; ++i)
        {
            for (std::size_t rank = 0; rank < ofOne.size(); ++rank)
            {
                ofOne[rank] = terms[rank * count + i];
            }
            const T expected = mpfrSum<T>(ofOne);
            if (detail::bitsOf(own[i]) != detail::bitsOf(expected == 0 ? T(0) : expected)
                && !(std::isnan(own[i]) && std::isnan(expected)))
            {
                ADD_FAILURE() << i << " of " << count << " is " << exactText(own[i]) << ", not "
                              << exactText(expected);
                return;
            }
        }
    }

    template<typename T>
    void expectSumsOfEveryLength()
    {
        using Limits = std::numeric_limits<T>;
        constexpr int c_lowest = Limits::min_exponent - Limits::digits;
        constexpr int c_highest = Limits::max_exponent - 1;
        for (const std::size_t count : { 1, 7, 8, 14, 15, 129, 2000, 17000 })
        {
            const std::size_t all = count * rankCount();
            expectSums(randomTerms<T>(all, -2, 2, count), count);
            expectSums(randomTerms<T>(all, -35, 35, count), count);
            expectSums(randomTerms<T>(all, c_highest - 2, c_highest, count), count);
            expectSums(randomTerms<T>(all, c_lowest, c_lowest + 200, count), count);
            std::vector<T> odd = randomTerms<T>(all, c_lowest, c_highest, count);
            const T specials[] = { 0,
                                   -T(0),
                                   Limits::infinity(),
                                   -Limits::infinity(),
                                   Limits::quiet_NaN(),
                                   1,
                                   Limits::epsilon() / 2,
                                   -1 };
            for (std::size_t i = 0; i < all; i += 1 + i % 2 * 2)
            {
                odd[i] = specials[(i * i / 7 + i / 3) % std::size(specials)];
            }
            expectSums(odd, count);
        }
    }

    MPI_Comm communicator = MPI_COMM_NULL;
};

INSTANTIATE_TEST_SUITE_P(, BothFormsTest, testing::Bool(),
                         [](const auto& form) { return form.param ? "Async" : "Blocking"; });

TEST_P(BothFormsTest, RoundsEachSumOnceAtEveryLengthAndRange)
{
    expectSumsOfEveryLength<float>();
    expectSumsOfEveryLength<double>();
}

TEST_P(BothFormsTest, AddsManyExactSumsAndDoubleWords)
{
    for (const std::size_t count : { 20, 4000 })
    {
        std::vector<ExactSum<double>> sums(count);
        std::vector<DoubleDouble> words(count, DoubleDouble(1.0, 0x1p-80));
        for (ExactSum<double>& sum : sums)
        {
            sum += rankIn() + 1;
        }
        sums.back() += 0x1p-900;
        words.back() = DoubleDouble(1.0, 0x1p-900);
        add(sums);
        add(words);
        const double total = rankCount() * (rankCount() + 1) / 2.0;
        EXPECT_EQ(sums[0].value(), total);
        EXPECT_EQ((sums.back() += -total).value(), 0x1p-900 * rankCount());
        EXPECT_EQ(words[0].low(), 0x1p-80 * rankCount());
        EXPECT_EQ(words.back().low(), 0x1p-900 * rankCount());
    }
}

TEST_P(BothFormsTest, AddsIntegersWithoutWrapping)
{
    for (const std::size_t count : { 1, 28, 29, 300, 70000 })
    {
        std::vector<std::int64_t> values(count, -(std::int64_t{ 1 } << 60) - 1 - rankIn());
        add(values);
        EXPECT_THAT(values, Each(-(std::int64_t{ 1 } << 60) * rankCount()
                                 - rankCount() * (rankCount() + 1) / 2));
    }
    std::uint64_t largest = rankIn() == 0 ? UINT64_MAX : 0;
    add(largest);
    EXPECT_EQ(largest, UINT64_MAX);

    std::int8_t small[] = { -100, 1 };
    if (rankCount() > 1)
    {
        EXPECT_THROW(add(small), std::range_error);
        EXPECT_THAT(small, ElementsAre(-128, rankCount()));
    }
}

TEST_P(BothFormsTest, RefusesTypesAndCountsThatDifferOnEveryRank)
{
    if (rankCount() == 1)
    {
        GTEST_SKIP() << "It needs two ranks";
    }
    const bool isOdd = rankIn() == rankCount() - 1;
    float narrow = 1;
    double wide = 1;
    std::int64_t whole = 1;
    EXPECT_THROW(isOdd ? add(narrow) : add(wide), std::invalid_argument);
    EXPECT_THROW(isOdd ? add(whole) : add(wide), std::invalid_argument);
    std::vector<double> values(5000, 1);
    for (const auto& [one, other] : { std::pair(0, 1), { 2, 3 }, { 7, 5000 }, { 4999, 5000 } })
    {
        EXPECT_THROW(add(viewOf(values.data(), isOdd ? one : other)), std::invalid_argument);
    }
    EXPECT_THROW(add(strided(values.data(), 3, isOdd ? 0 : 1)), std::invalid_argument);
    EXPECT_THAT(values, Each(1));
    EXPECT_EQ(narrow + wide + whole, 3);
    add(wide);
    EXPECT_EQ(wide, rankCount());

    // Again, where an asynchronous message has grown.
    add(viewOf(values.data(), 50));
    for (const auto& [one, other] : { std::pair(7, 8), { 50, 51 }, { 60, 70 } })
    {
        EXPECT_THROW(add(viewOf(values.data(), isOdd ? one : other)), std::invalid_argument);
    }
    for (int call = 0; call < 70; ++call)
    {
        std::vector<double> ones(call % 2 == 0 ? 50 : 3, 1);
        add(ones);
        EXPECT_THAT(ones, Each(rankCount()));
    }
}

TEST_P(BothFormsTest, RefusesAnIntercommunicator)
{
    if (rankCount() == 1)
    {
        GTEST_SKIP() << "It needs two ranks";
    }
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Comm both = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rankIn() % 2, 0, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rankIn() % 2, 0, &both);
    double value = 1;
    EXPECT_THROW(sumOverRanks(GetParam(), both, value), std::invalid_argument);
    MPI_Comm_free(&both);
    MPI_Comm_free(&half);
}

TEST(AsyncAllReduceTest, NeedsNoOtherRankToStartOrToWait)
{
    MPI_Comm communicator = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &communicator);
    for (const std::size_t count : { 7, 100 })
    {
        if (count > 7)
        {
            std::vector<double> makingRoom(count);
            allReduceAsync(communicator, makingRoom).wait();
        }
        // Each rank starts only once the one before it has, and waits only once that one is done.
        const auto inTurn = [](const auto& step)
        {
            const int before = rankIn() > 0 ? rankIn() - 1 : MPI_PROC_NULL;
            const int after = rankIn() + 1 < rankCount() ? rankIn() + 1 : MPI_PROC_NULL;
            MPI_Recv(nullptr, 0, MPI_INT, before, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            step();
            MPI_Send(nullptr, 0, MPI_INT, after, 0, MPI_COMM_WORLD);
        };
        std::vector<double> values(count, 0x1p-500);
        std::vector<PendingReduction> pending;
        inTurn([&] { pending.push_back(allReduceAsync(communicator, values)); });
        values[0] = 5;
        inTurn([&] { pending[0].wait(); });
        EXPECT_THAT(values, Each(0x1p-500 * rankCount()));
    }
    MPI_Comm_free(&communicator);
}

using StreamAllReduceTest = DeviceTest;
MDPRIM_TEST_ON_EACH_DEVICE(StreamAllReduceTest);

TEST_P(StreamAllReduceTest, IsOrderedOnTheStream)
{
    const auto ranks = static_cast<float>(rankCount());
    for (const Index count : { 2, 5000 })
    {
        DeviceArray<Vec3<float>> array(stream(), count);
        array.fill(stream(), { 1, 2, 3 });
        allReduce(stream(), MPI_COMM_WORLD, array.view().component(1));
        allReduceAsync(stream(), MPI_COMM_WORLD, array).wait();

        std::vector<Vec3<float>> onHost(count);
        const PendingTransfer pending = downloadAsync(stream(), array, onHost);
        allReduce(stream(), MPI_COMM_WORLD, onHost);
        EXPECT_THAT(onHost, Each(Vec3<float>(1, 2 * ranks, 3) * ranks * ranks));
    }
    ExactSum<double> one;
    one += 1;
    DeviceArray<ExactSum<double>> sums = toDevice<ExactSum<double>>({ one, one });
    allReduce(stream(), MPI_COMM_WORLD, sums);
    EXPECT_EQ(toHost(sums)[1].value(), rankCount());
    if (device().isGpu())
    {
        EXPECT_THROW(allReduce(MPI_COMM_WORLD, sums), std::invalid_argument);
    }
}

TEST_P(StreamAllReduceTest, ADestroyedHandleLeavesItsErrorForTheNextWait)
{
    if (rankCount() == 1)
    {
        GTEST_SKIP() << "It needs two ranks";
    }
    DeviceArray<double> values(stream(), rankIn() + 1);
    static_cast<void>(allReduceAsync(stream(), MPI_COMM_WORLD, values));
    double value = 1;
    EXPECT_THROW(device().isGpu() ? stream().synchronize()
                                  : allReduce(stream(), MPI_COMM_WORLD, value),
                 std::runtime_error);
    EXPECT_NO_THROW(allReduce(stream(), MPI_COMM_WORLD, value));
}

} // namespace
} // namespace gmx::prim::test
