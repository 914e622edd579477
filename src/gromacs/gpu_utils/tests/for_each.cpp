#include "gromacs/gpu_utils/for_each.h"

#include <atomic>
#include <chrono>
#include <memory>
#include <thread>

#include <gmock/gmock.h>
#include <omp.h>

#include "gromacs/gpu_utils/tests/random_array.h"
#include "gromacs/math/vec3.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

struct AddIndex
{
    View<Index> values;

    MDPRIM_HOST_DEVICE void operator()(Index i) const { values(i / 3, i % 3) += i + 1; }
};

using ForEachTest = DeviceTest;

TEST_P(ForEachTest, VisitsEachIndexOnce)
{
    for (const Index items : { 0, 1, 22, 1001, 100003 })
    {
        DeviceArray<Index> array(stream(), Layout::packs(items, 3, 4));
        forEach(stream(), 3 * items, AddIndex{ array.view() });

        std::vector<Index> values(3 * items);
        download(stream(), array.view(), viewOf(values.data(), Layout::rows(items, 3)));
        for (Index i = 0; i < 3 * items; ++i)
        {
            ASSERT_EQ(values[i], i + 1);
        }
    }
}

//! Adds 1, 10 and 100 through each way of indexing, beside a \p weight that is indexed as a table.
void mark(const Stream& stream, const View<int>& table, const View<const int>& weight)
{
    forEach(stream, table.extent(0),
            [=] MDPRIM_HOST_DEVICE(Index i)
            {
                table(i) += 100;
                for (Index c = 0; c < table.extent(1); ++c)
                {
                    table(i, c) += weight(i, 0);
                    table(i, c, 0) += 10 * weight(i);
                }
            });
}

TEST_P(ForEachTest, IndexesViewsOfEveryLayoutInAnyMixture)
{
    Random random(7);
    for (int round = 0; round < sizeForTest(300, 20); ++round)
    {
        const int rank = random.oneIn(3) ? 1 : 2;
        const Shape shape = { random.between(1, 70), rank == 1 ? 1 : random.between(2, 3), 1 };
        const RandomArray array = drawArray(&random, shape, rank);
        std::vector<int> weights(3 * shape[0]);
        std::generate(weights.begin(), weights.end(), [&] { return int(random.between(1, 9)); });
        const Index step = random.between(1, 3);
        const Layout weightLayout =
                step == 3 ? Layout::rows(shape[0], 3) : Layout::strided({ shape[0] }, { step });

        std::vector<int> expected(array.storage);
        forEachIndex(
                shape, [&](Index i, Index j, Index k)
                { expected[array.place(i, j, k)] = 11 * weights[i * step] + (j == 0 ? 100 : 0); });
        DeviceArray<int> storage(stream(), array.storage);
        const auto weight = toDevice(weights);
        mark(stream(), viewOf(storage.data() + array.first, array.layout, device()),
             viewOf(weight.data(), weightLayout, device()));
        ASSERT_EQ(toHost(storage), expected) << array.layout;
    }
}

//! nvcc's wrapper is not trivial to copy. Only a template meets it.
template<typename Functor>
bool hostGetsTheLambda(const Functor& functor)
{
    using Callable = decltype(detail::HostFunctor<Functor>::get(functor));
    return std::is_trivially_copy_constructible_v<detail::Plain<Callable>>;
}

void kick(const Stream& stream, const View<Vec3<float>>& v, const View<const Vec3<float>>& f,
          const View<const float>& inverseMass)
{
    const auto functor = [=] MDPRIM_HOST_DEVICE(Index i) { v[i] += inverseMass[i] * f[i]; };
#if !defined(__NVCC__) || defined(MDPRIM_UNWRAPS_LAMBDAS)
    EXPECT_TRUE(hostGetsTheLambda(functor));
#endif
    forEach(stream, v.size(), functor);
}

TEST_P(ForEachTest, KicksVectorsForwardsAndBackwards)
{
    for (const Index count : { 1, 7, 8, 9, 1001, 100003 })
    {
        std::vector<Vec3<float>> forces, expected;
        for (Index i = 0; i < count; ++i)
        {
            forces.emplace_back(float(i), 1, -2);
            expected.emplace_back(0.5F * float(count - 1), 1, -2);
        }
        DeviceArray<Vec3<float>> v(stream(), count);
        const auto f = toDevice(forces);
        const auto inverseMass = toDevice(std::vector<float>(count, 0.5F));
        kick(stream(), v.view(), f.view(), inverseMass.view());
        kick(stream(), v.view(), f.view().reversed(), inverseMass.view());
        ASSERT_TRUE(toHost(v) == expected) << count;
    }
}

TEST_P(ForEachTest, RefusesANegativeCount)
{
    EXPECT_THROW(forEach(stream(), -1, AddIndex{}), std::invalid_argument);
}

MDPRIM_TEST_ON_EACH_DEVICE(ForEachTest);

struct ThrowAtTheEnd
{
    Index count;

    MDPRIM_HOST_DEVICE void operator()([[maybe_unused]] Index i) const
    {
#ifndef __CUDA_ARCH__
        volatile Index slow = i;
        if (slow == count - 1)
        {
            throw std::domain_error("from the functor");
        }
#endif
    }
};

TEST(CpuForEachTest, AnExceptionOnAnyThreadReachesTheCaller)
{
    EXPECT_THROW(forEach(Stream(Device::cpu()), 1000000, ThrowAtTheEnd{ 1000000 }),
                 std::domain_error);
}

TEST(CpuForEachTest, AViewThatLiesOutsideTheFunctorKeepsItsStride)
{
    std::vector<int> ones(100, 1), spread(200);
    const View<int> dense = viewOf(ones);
    const View<int> outside = strided(spread.data(), 100, 2);
    detail::runLoop([dense, &outside](Index i) { outside[i] = dense[i]; }, 0, 100,
                    detail::CallEach());
    for (int i = 0; i < 200; ++i)
    {
        ASSERT_EQ(spread[i], 1 - i % 2);
    }
}

TEST(CpuForEachTest, AFunctorNeedNotBeCopyable)
{
    std::atomic<Index> total = 0;
    detail::runLoop([&total, factor = std::make_unique<int>(2)](Index i) { total += *factor * i; },
                    0, 10, detail::CallEach());
    EXPECT_EQ(total, 90);
}

TEST(CpuForEachTest, HeavyCallsReachTheTeamWhereverTheyLie)
{
    const int threads = omp_get_max_threads();
    omp_set_num_threads(4);
    for (const auto& heavy : { std::pair{ 100, 500 }, { 0, 400 }, { 150, 350 }, { 420, 500 } })
    {
        std::vector<int> visits(500);
        std::atomic<int> heavyOnTheTeam = 0;
        detail::forEachRange(500,
                             [&](Index begin, Index end)
                             {
                                 for (Index i = begin; i < end; ++i)
                                 {
                                     ++visits[i];
                                     if (i >= heavy.first && i < heavy.second)
                                     {
                                         std::this_thread::sleep_for(std::chrono::microseconds(20));
                                         heavyOnTheTeam += omp_in_parallel();
                                     }
                                 }
                             });
        EXPECT_THAT(visits, testing::Each(1));
        EXPECT_GE(heavyOnTheTeam, (heavy.second - heavy.first) * 2 / 3) << heavy.first;
    }
    omp_set_num_threads(threads);
}

} // namespace
} // namespace gmx::prim::test
