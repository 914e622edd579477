#include <cfenv>
#include <complex>
#include <vector>

#include <omp.h>
#include <sys/mman.h>

#include "gromacs/gpu_utils/fill.h"
#include "gromacs/linearalgebra/tests/arrays.h"

#ifdef MDPRIM_HAVE_CUDA
#    include <cuda_runtime_api.h>

#    include "testutils/captured_graph.h"
#endif

namespace gmx::prim::test
{
namespace
{

//! Runs each routine on arrays that are worth threads, and returns numbers that depend on them all.
std::vector<double> runEverything(const Stream& stream, std::vector<double> x)
{
    const Index half = static_cast<Index>(x.size()) / 2;
    const View<double> a = viewOf(x).slice(0, half);
    const View<double> b = viewOf(x).slice(half, half).reversed();
    const std::vector<char> groups(half, 1);
    const double factors[] = { 0.3, 0.7 };
    scal(stream, 0.1, a.slice(0, 9));
    axpby(stream, 0.3, a, 1.7, b);
    swap(stream, a, b);
    scalBatch(stream, viewOf(factors), { a.slice(0, 999), b });
    scalByGroup(stream, viewOf(factors), viewOf(groups), a);
    return { scalAndSumOfSquares(stream, 0.9, a),
             dot(stream, a, b),
             nrm2(stream, b),
             asum(stream, a),
             static_cast<double>(iamax(stream, b)),
             x[3],
             x[half + 3] };
}

TEST(HostEnvironmentTest, NoThreadCountOrRoundingModeChangesABit)
{
    const Stream cpu(Device::cpu());
    const auto x = randomNumbers<double>(100002, -30, 30, 1);
    const int threads = omp_get_max_threads();
    omp_set_num_threads(1);
    const std::vector<double> expected = runEverything(cpu, x);
    for (const int count : { 2, 7 })
    {
        omp_set_num_threads(count);
        EXPECT_EQ(runEverything(cpu, x), expected);
    }
    omp_set_num_threads(threads);

    std::fesetround(FE_UPWARD);
    const std::vector<double> roundingUp = runEverything(cpu, x);
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(roundingUp, expected);

    std::vector<std::vector<double>> inRegion(3);
#pragma omp parallel for num_threads(3)
    for (int i = 0; i < 3; ++i)
    {
        inRegion[i] = runEverything(cpu, x);
    }
    EXPECT_EQ(inRegion, std::vector(3, expected));
}

void checkHugeIncrements(const Stream& stream, float* storage)
{
    for (const Index increment : { Index{ 1 } << 30, -((Index{ 1 } << 30) + 1) })
    {
        const View<float> x = strided(storage, 3, increment, stream.device());
        std::vector<float> values = { 1, 2, -3 };
        upload(stream, viewOf(values), x);
        scal(stream, 2, x);
        axpy(stream, 1, x, x);
        EXPECT_EQ(dot(stream, x, x.reversed()), -32);
        EXPECT_EQ(asum(stream, x), 24);
        EXPECT_EQ(iamax(stream, x), 2);
        download(stream, x, viewOf(values));
        EXPECT_EQ(values, (std::vector<float>{ 4, 8, -12 }));
    }
}

constexpr Index c_hugeSpan = (Index{ 1 } << 31) + 3;

TEST(HostEnvironmentTest, AddressesIncrementsIn64Bits)
{
    constexpr std::size_t c_bytes = c_hugeSpan * sizeof(float);
    void* const storage = mmap(nullptr, c_bytes, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (storage == MAP_FAILED)
    {
        GTEST_SKIP() << "8 GiB of address space were refused";
    }
    checkHugeIncrements(Stream(Device::cpu()), static_cast<float*>(storage));
    munmap(storage, c_bytes);
}

#ifdef MDPRIM_HAVE_CUDA
using DeviceEnvironmentTest = DeviceTest;
MDPRIM_TEST_ON_GPU(DeviceEnvironmentTest);

TEST_P(DeviceEnvironmentTest, TakesLargeCountsAndIncrementsPast32Bits)
{
    constexpr Index c_count = (Index{ 1 } << 32) + 5;
    std::size_t free = 0;
    std::size_t total = 0;
    ASSERT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
    if (free < c_count * sizeof(float) * 5 / 4)
    {
        GTEST_SKIP() << "The GPU has less than 20 GiB free";
    }
    DeviceArray<float> array(stream(), c_count);
    const View<float> x = array.view();
    fill(stream(), x, 1.0F);
    scal(stream(), 3, x.slice(c_count - 2, 1));
    scal(stream(), 2, x);
    EXPECT_EQ(iamax(stream(), x), c_count - 2);
    double result = 0;
    asum(stream(), x, viewOf(&result, 1));
    EXPECT_EQ(result, 2 * c_count + 4);
    dot(stream(), x, x, viewOf(&result, 1));
    EXPECT_EQ(result, 4 * c_count + 32);
    checkHugeIncrements(stream(), array.data());
}

TEST_P(DeviceEnvironmentTest, ReplaysFromAGraphWithOneKernelForEachCall)
{
    auto x = toDevice(std::vector<float>(6400, 1));
    auto y = toDevice(std::vector<float>(6400, 1));
    const auto groups = toDevice(std::vector<int>(6400, 1));
    const auto factors = toDevice<float>({ 7, 0.25 });
    DeviceArray<double> results(stream(), 2);
    DeviceArray<Index> index(stream(), 1);
    std::vector<View<float>> views(100);
    for (Index i = 0; i < 100; ++i)
    {
        views[i] = x.view().slice(64 * i, 64);
    }
    const auto step = [&]
    {
        {
            const std::vector<double> shortLived(100, 4);
            scalBatch(stream(), viewOf(shortLived), views);
        }
        scalByGroup(stream(), factors.view(), groups.view(), x.view());
        scalAndSumOfSquares(stream(), 2, x.view(), results.view().slice(0, 1));
        axpy(stream(), 1, x.view(), y.view());
        dot(stream(), x.view(), y.view(), results.view().slice(1, 1));
        iamax(stream(), y.view(), index.view());
    };
    const CapturedGraph graph(stream(), step);
    EXPECT_EQ(graph.nodes(), 6U);
    graph.replay(stream());
    graph.replay(stream());
    EXPECT_EQ(toHost(results), (std::vector<double>{ 6400 * 16, 6400 * 4 * 7 }));
}
#endif

} // namespace
} // namespace gmx::prim::test
