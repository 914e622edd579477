// Compiled with the fast-math flags that engines use, which the headers must withstand.
#include "gromacs/reduction/kernel_sums.h"

#include "gromacs/gpu_utils/for_each.h"
#include "gromacs/reduction/reduce.h"
#include "gromacs/reduction/sum.h"
#include "gromacs/reduction/tests/oracle.h"
#include "testutils/captured_graph.h"
#include "testutils/device_test.h"

namespace gmx::prim::test
{
namespace
{

template<typename T>
struct AddToGroup
{
    const T* terms;
    Index count;
    SumAdder<T> adder;

    MDPRIM_HOST_DEVICE void operator()(Index i) const { adder.add(terms[i % count], i / count); }
};

struct AddOneToGroup
{
    Index group;
    SumAdder<float> adder;

    MDPRIM_HOST_DEVICE void operator()(Index i) const
    {
        ExactSum<float> one;
        i == 0 ? adder.add(1, group) : adder.add(one += 1, group);
    }
};

struct FloatAt
{
    const float* data;

    MDPRIM_HOST_DEVICE float operator()(Index i) const { return data[i]; }
};

using AccumulatorTest = DeviceTest;

TEST_P(AccumulatorTest, AddsFromAllThreadsToEachGroup)
{
    SumAccumulator<double> accumulator(stream(), 2);
    for (const auto& [name, terms] : hardSums<double>())
    {
        const DeviceArray<double> array = toDevice(terms);
        accumulator.clear(stream());
        forEach(stream(), 2 * array.size(),
                AddToGroup<double>{ array.data(), array.size(), accumulator.adder() });
        double sums[2] = {};
        accumulator.read(stream(), viewOf(sums));
        MDPRIM_EXPECT_SAME(sums[0], mpfrSum<double>(terms)) << name;
        MDPRIM_EXPECT_SAME(sums[1], sums[0]) << name;
    }
}

TEST_P(AccumulatorTest, PassesCarriesOnBeforeAWordOverflows)
{
    const std::vector<double> terms(300000, 1.0 / 3);
    const DeviceArray<double> array = toDevice(terms);
    SumAccumulator<double> accumulator(stream());
    forEach(stream(), array.size(),
            AddToGroup<double>{ array.data(), array.size(), accumulator.adder() });
    EXPECT_EQ(accumulator.value(stream()), mpfrSum<double>(terms));
}

TEST_P(AccumulatorTest, ReportsATermWithNoGroupUntilItIsCleared)
{
    SumAccumulator<float> accumulator(stream(), 2);
    DeviceArray<float> results(stream(), 2);
    const auto read = [&]
    {
        accumulator.read(stream(), results);
        stream().synchronize();
    };
    for (const Index stray : { Index{ -1 }, Index{ 2 }, Index{ 3 }, INT64_MIN, INT64_MAX })
    {
        forEach(stream(), 2, AddOneToGroup{ 1, accumulator.adder() });
        EXPECT_NO_THROW(read());
        forEach(stream(), 2, AddOneToGroup{ stray, accumulator.adder() });
        EXPECT_THROW(read(), std::out_of_range);
        EXPECT_THROW(read(), std::out_of_range);
        EXPECT_EQ(toHost(results), (std::vector<float>{ 0, 2 }));
        accumulator.clear(stream());
    }
    SumAccumulator<float> none(stream(), 0);
    forEach(stream(), 1, AddOneToGroup{ 0, none.adder() });
    EXPECT_THROW(none.read(stream(), View<float>()), std::out_of_range);
    EXPECT_THROW(SumAccumulator<float>(stream(), -1), std::invalid_argument);
}

MDPRIM_TEST_ON_EACH_DEVICE(AccumulatorTest);

using FastMathTest = DeviceTest;

TEST_P(FastMathTest, LeavesReductionsExact)
{
    for (const auto& [name, terms] : sampleForTest(hardSums<float>(), 5))
    {
        const DeviceArray<float> array = toDevice(terms);
        EXPECT_EQ(detail::bitsOf(reduce(stream(), array.size(), FloatAt{ array.data() })),
                  detail::bitsOf(sum(stream(), array.view())))
                << name;
    }
    std::vector<float> terms(1025, 0x1p-25F);
    terms[0] = 1;
    const DeviceArray<float> array = toDevice(terms);
    EXPECT_EQ(reduce(stream(), array.size(), FloatAt{ array.data() }), 1.000030517578125F);
    EXPECT_EQ(compensatedSum(stream(), array.view()).high(), 1.000030517578125F);
}

MDPRIM_TEST_ON_EACH_DEVICE(FastMathTest);

#ifdef __CUDACC__

//! Writes each thread's result of the warp's sum, then of the block's.
template<typename T>
__global__ void sumInKernel(const T* terms, Index count, T* results, SumAdder<T> adder)
{
    __shared__ typename BlockSum<T>::Storage storage;
    const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
    if (thread < 32)
    {
        results[thread] = exactWarpSum(thread < count ? terms[thread] : 0);
    }
    BlockSum<T> whole(storage);
    for (Index i = thread; i < count; i += blockDim.x * blockDim.y)
    {
        whole += terms[i];
    }
    results[32 + thread] = whole.value();
    BlockSum<T> again(storage);
    for (Index i = thread; i < count; i += blockDim.x * blockDim.y)
    {
        again += terms[i];
    }
    again.addTo(adder);
}

class KernelSumTest : public DeviceTest
{
public:
    template<typename T>
    void expectHardSums()
    {
        for (const auto& [name, terms] : sampleForTest(hardSums<T>(), 5))
        {
            const DeviceArray<T> array = toDevice(terms);
            DeviceArray<T> results(stream(), 32 + 7 * 9);
            SumAccumulator<T> accumulator(stream());
            detail::launch(stream(), sumInKernel<T>, { 1, dim3(7, 9) }, array.data(), array.size(),
                           results.data(), accumulator.adder());
            const T ofWarp = mpfrSum<T>(std::vector<T>(
                    terms.begin(), terms.begin() + std::min<Index>(array.size(), 32)));
            const T ofAll = mpfrSum<T>(terms);
            const std::vector<T> sums = toHost(results);
            for (std::size_t i = 0; i < sums.size(); ++i)
            {
                MDPRIM_EXPECT_SAME(sums[i], i < 32 ? ofWarp : ofAll) << name << ", result " << i;
            }
            MDPRIM_EXPECT_SAME(accumulator.value(stream()), ofAll) << name;
        }
    }
};

TEST_P(KernelSumTest, WarpsAndBlocksRoundHardSumsOnce)
{
    expectHardSums<float>();
    expectHardSums<double>();
}

TEST_P(KernelSumTest, AGraphReplaysSumsThatReadEachOther)
{
    const std::vector<float> terms = randomTerms<float>(500000, -20, 20, 1);
    const DeviceArray<float> array = toDevice(terms);
    DeviceArray<float> results(stream(), 3);
    stream().synchronize();
    const auto step = [&]
    {
        results.clear(stream());
        sum(stream(), array.view(), results.view().slice(0, 1));
        reduce(stream(), array.size(), FloatAt{ array.data() }, results.view().slice(1, 1));
        sum(stream(), results.view().slice(0, 2), results.view().slice(2, 1));
        EXPECT_THROW(sum(stream(), array.view()), std::logic_error);
    };
    const CapturedGraph graph(stream(), step);
    const auto total = mpfrSum<float>(terms);
    for (int turn = 0; turn < 2; ++turn)
    {
        graph.replay(stream());
        EXPECT_EQ(toHost(results), std::vector<float>({ total, total, 2 * total }));
    }
}

TEST_P(KernelSumTest, GraphsFromOneStreamReplaySideBySide)
{
    constexpr int c_graphs = 4;
    const DeviceArray<float> ones = toDevice(std::vector<float>(40000, 1));
    DeviceArray<float> results(stream(), c_graphs);
    stream().synchronize();
    for (int generation = 0; generation < 2; ++generation)
    {
        std::vector<std::pair<Stream, CapturedGraph>> replays;
        for (int i = 0; i < c_graphs; ++i)
        {
            const auto sumOften = [&]
            {
                for (int repeat = 0; repeat < 20; ++repeat)
                {
                    sum(stream(), ones.view().slice(0, 10000 * (i + 1) - generation),
                        results.view().slice(i, 1));
                }
            };
            replays.emplace_back(Stream(device()), CapturedGraph(stream(), sumOften));
        }
        for (const auto& [other, graph] : replays)
        {
            graph.replay(other);
        }
        for (int i = 0; i < c_graphs; ++i)
        {
            replays[i].first.synchronize();
            EXPECT_EQ(toHost(results)[i], 10000 * (i + 1) - generation);
        }
    }
}

MDPRIM_TEST_ON_GPU(KernelSumTest);

#endif

} // namespace
} // namespace gmx::prim::test
