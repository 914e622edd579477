#include "gromacs/reduction/reduce.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "gromacs/reduction/tests/oracle.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

template<typename T>
struct Element
{
    const T* data;

    MDPRIM_HOST_DEVICE T operator()(Index i) const { return data[i]; }
};

//! Reads the terms from \p pitch times the segment on.
template<typename T>
struct SegmentElement
{
    const T* data;
    Index pitch;

    MDPRIM_HOST_DEVICE T operator()(Index segment, Index i) const
    {
        return data[segment * pitch + i];
    }
};

//! Composes maps x -> a x + b modulo 2^32, which is associative and does not commute.
struct Composition
{
    struct Map
    {
        unsigned a, b;
    };

    MDPRIM_HOST_DEVICE Map identity() const { return { 1, 0 }; }
    MDPRIM_HOST_DEVICE Map join(Map f, Map g) const { return { g.a * f.a, g.a * f.b + g.b }; }
};

struct MapAt
{
    MDPRIM_HOST_DEVICE Composition::Map operator()(Index segment, Index i) const
    {
        return { static_cast<unsigned>(2 * i * i + 3), static_cast<unsigned>(i + segment) };
    }
};

//! Returns offsets of segments of random lengths up to \p usual, and one of length \p longest.
std::vector<int> randomOffsets(int count, int usual, int longest)
{
    std::mt19937 random(count);
    std::vector<int> offsets = { 2 };
    for (int segment = 0; segment < count; ++segment)
    {
        offsets.push_back(
                offsets.back()
                + (segment == count / 2 ? longest : static_cast<int>(random() % (usual + 1))));
    }
    return offsets;
}

const std::vector<std::vector<int>>& offsetLists()
{
    static const std::vector<std::vector<int>> lists = {
        randomOffsets(0, 0, 0),
        randomOffsets(sizeForTest(3000, 300), 6, 9),
        randomOffsets(sizeForTest(5000, 500), 6, 9000),
        randomOffsets(40, 900, 0),
        randomOffsets(301, 90, 5000),
        randomOffsets(3, 50, 70000)
    };
    return lists;
}

class ReduceTest : public DeviceTest
{
public:
    template<typename T>
    void expectHardSums()
    {
        // All of them again as segments, among enough empty ones to be given a thread each.
        std::vector<T> all;
        std::vector<std::size_t> offsets = { 0 };
        const std::vector<HardSum<T>> cases = sampleForTest(hardSums<T>(), 5);
        for (const auto& [name, terms] : cases)
        {
            const DeviceArray<T> array = toDevice(terms);
            MDPRIM_EXPECT_SAME(reduce(stream(), array.size(), Element<T>{ array.data() }),
                               mpfrSum<T>(terms))
                    << name;
            all.insert(all.end(), terms.begin(), terms.end());
            offsets.push_back(all.size());
        }
        offsets.resize(sizeForTest(20000, 2000), all.size());
        const DeviceArray<T> array = toDevice(all);
        std::vector<T> sums(offsets.size() - 1);
        reduce(stream(), Segments::fromOffsets(stream(), viewOf(offsets)),
               SegmentElement<T>{ array.data(), 0 }, viewOf(sums));
        for (std::size_t i = 0; i < cases.size(); ++i)
        {
            MDPRIM_EXPECT_SAME(sums[i], mpfrSum<T>(cases[i].terms)) << cases[i].name;
        }
    }
};

TEST_P(ReduceTest, RoundsHardSumsOnce)
{
    expectHardSums<float>();
    expectHardSums<double>();
}

TEST_P(ReduceTest, SumsSevenQuantitiesInOnePass)
{
    using Seven = Quantities<double, 7>;
    for (const Index count : { 0, 3, 30011 })
    {
        const std::vector<double> terms = randomTerms<double>(7 * count, -90, 20, count);
        const DeviceArray<double> array = toDevice(terms);
        const Element<Seven> functor = { reinterpret_cast<const Seven*>(array.data()) };
        const Seven rounded = reduce(stream(), count, functor);
        const ExactSum<Seven> exact = reduceExact(stream(), count, functor);
        DeviceArray<float> narrow(stream(), 7);
        reduce(stream(), count, functor, narrow.view());
        for (int q = 0; q < 7; ++q)
        {
            EXPECT_EQ(rounded[q], mpfrSum<double>(terms, q, 7));
            EXPECT_EQ(exact.value()[q], rounded[q]);
            EXPECT_EQ(toHost(narrow)[q], mpfrSum<float>(terms, q, 7));
        }
    }
}

TEST_P(ReduceTest, GivesOneSumForEachUniformSegment)
{
    using Pair = Quantities<float, 2>;
    for (const auto& [count, length] :
         { std::pair(0, 5), { 5, 0 }, { 2, 40000 }, { 300, 333 }, { 400, 200 }, { 4000, 3 } })
    {
        const std::vector<float> terms =
                randomTerms<float>(2 * count * length, count % 8 == 0 ? 0 : -30, 10, count);
        const DeviceArray<float> array = toDevice(terms);
        DeviceArray<float> planes(stream(), Layout::planes(count, 2));
        planes.fill(stream(), NAN);
        reduce(stream(), Segments::uniform(count, length),
               SegmentElement<Pair>{ reinterpret_cast<const Pair*>(array.data()), length },
               planes.view());
        const std::vector<float> sums = toHost(planes);
        for (int s = 0; s < count; ++s)
        {
            const std::vector<float> own(terms.begin() + 2 * s * length,
                                         terms.begin() + 2 * (s + 1) * length);
            ASSERT_EQ(sums[s], mpfrSum<float>(own, 0, 2)) << s << " of " << count;
            ASSERT_EQ(sums[count + s], mpfrSum<float>(own, 1, 2)) << s << " of " << count;
        }
    }
}

TEST_P(ReduceTest, GivesOneSumForEachGroupRoundedOrNot)
{
    for (const std::vector<int>& offsets : offsetLists())
    {
        // Only some groups have a range that two doubles cannot hold.
        std::vector<double> terms = randomTerms<double>(offsets.back(), -20, 10, 1);
        for (std::size_t i = 0; i < terms.size(); i += 501)
        {
            terms[i] *= 1e-50;
        }
        const DeviceArray<double> array = toDevice(terms);
        std::vector<ExactSum<double>> sums(offsets.size() - 1);
        std::vector<double> rounded(sums.size());
        const Segments segments = Segments::fromOffsets(stream(), viewOf(offsets));
        reduce(stream(), segments, SegmentElement<double>{ array.data(), 0 }, viewOf(sums));
        reduce(stream(), segments, SegmentElement<double>{ array.data(), 0 }, viewOf(rounded));
        for (std::size_t s = 0; s < sums.size(); ++s)
        {
            ASSERT_EQ(rounded[s], sums[s].value());
            ASSERT_EQ(sums[s].value(),
                      mpfrSum<double>(std::vector<double>(terms.begin() + offsets[s],
                                                          terms.begin() + offsets[s + 1])));
        }
    }
}

TEST_P(ReduceTest, JoinsEachGroupInTheOrderOfItsIndices)
{
    std::vector<std::vector<int>> lists = offsetLists();
    lists.push_back({ 0, static_cast<int>(sizeForTest(3000001, 300001)) });
    for (const std::vector<int>& offsets : lists)
    {
        std::vector<Composition::Map> maps(offsets.size() - 1);
        reduce(stream(), Segments::fromOffsets(stream(), viewOf(offsets)), Composition(), MapAt(),
               viewOf(maps));
        for (std::size_t s = 0; s < maps.size(); ++s)
        {
            Composition::Map expected = Composition().identity();
            for (Index i = offsets[s]; i < offsets[s + 1]; ++i)
            {
                expected = Composition().join(expected, MapAt()(static_cast<Index>(s), i));
            }
            ASSERT_EQ(std::pair(maps[s].a, maps[s].b), std::pair(expected.a, expected.b))
                    << s << " of " << maps.size();
        }
    }
}

TEST_P(ReduceTest, MultipliesInAPairwiseTree)
{
    for (const std::size_t count : { 1, 9, 255, 257, 2049, 70001, 2500003 })
    {
        std::vector<double> factors = randomTerms<double>(count, -12, -10, count);
        std::for_each(factors.begin(), factors.end(), [](double& factor) { factor += 1; });
        const DeviceArray<double> array = toDevice(factors);
        for (std::size_t step = 1; step < count; step *= 2)
        {
            for (std::size_t i = 0; i + step < count; i += 2 * step)
            {
                factors[i] *= factors[i + step];
            }
        }
        EXPECT_EQ(
                reduce(stream(), array.size(), Product<double>(), Element<double>{ array.data() }),
                factors[0])
                << count;
    }
    EXPECT_EQ(reduce(stream(), 0, Product<double>(), Element<double>{}), 1);
}

TEST_P(ReduceTest, FindsTheFirstExtremeOrTheFirstNan)
{
    const auto indices = [this](const std::vector<float>& values)
    {
        const DeviceArray<float> array = toDevice(values);
        const Element<float> element = { array.data() };
        const Indexed<float> least = reduce(stream(), array.size(), Minimum<float>(), element);
        MDPRIM_EXPECT_SAME(least.value, values.empty() ? INFINITY : values[least.index]);
        return std::vector<Index>{
            least.index, reduce(stream(), array.size(), Maximum<float>(), element).index
        };
    };
    using Indices = std::vector<Index>;
    EXPECT_EQ(indices({}), Indices({ -1, -1 }));
    EXPECT_EQ(indices(std::vector<float>(20, 3)), Indices({ 0, 0 }));
    EXPECT_EQ(indices({ INFINITY, INFINITY }), Indices({ 0, 0 }));
    std::vector<float> values = randomTerms<float>(50000, -5, 5, 1);
    values[40001] = values[49999] = -100;
    values[777] = values[30000] = 100;
    EXPECT_EQ(indices(values), Indices({ 40001, 777 }));
    values[41000] = values[45000] = NAN;
    EXPECT_EQ(indices(values), Indices({ 41000, 41000 }));
}

TEST_P(ReduceTest, RefusesBadCountsOffsetsAndResults)
{
    const std::vector<int> falling = { 0, 5, 4 };
    std::vector<float> results(3);
    EXPECT_THROW(reduce(stream(), -1, Element<float>{}), std::invalid_argument);
    EXPECT_THROW(Segments::uniform(2, -1), std::invalid_argument);
    EXPECT_THROW(Segments::fromOffsets(stream(), viewOf(falling)), std::invalid_argument);
    EXPECT_THROW(
            reduce(stream(), Segments::uniform(2, 0), SegmentElement<float>{}, viewOf(results)),
            std::invalid_argument);
}

MDPRIM_TEST_ON_EACH_DEVICE(ReduceTest);

} // namespace
} // namespace gmx::prim::test
