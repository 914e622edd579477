// What every operation owes: a call on a few atoms is cheap, and no size is a cliff.
#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include <omp.h>

#include "gromacs/gpu_utils/fill.h"
#include "gromacs/gpu_utils/for_each.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/linearalgebra/blas1.h"
#include "gromacs/math/vec3.h"
#include "gromacs/reduction/reduce.h"
#include "gromacs/reduction/scatter_sum.h"
#include "gromacs/reduction/sum.h"
#include "testutils/comparison.h"

namespace gmx::prim::test
{
namespace
{

//! Atoms on the host in rows, and on the device in rows and in pitched planes, from drawn starts.
struct Atoms
{
    Atoms(Device device, Index count, Index start) :
        stream(device), hostRows(3 * (count + start), 0.25),
        rowArray(stream, Layout::rows(count + start, 3)),
        planeArray(stream, Layout::planes(count + start, 3, count + 2 * start)),
        groupArray(stream, count + start), results(stream, 3), index(stream, 1),
        forces(stream, count, 3, 0x1p-32)
    {
        rowArray.fill(stream, 0.3F);
        planeArray.fill(stream, 0.7F);
    }

    Stream stream;
    std::vector<double> hostRows;
    DeviceArray<float> rowArray, planeArray;
    DeviceArray<int> groupArray;
    DeviceArray<float> results;
    DeviceArray<Index> index;
    ScatterSum forces;
};

//! Some of the atoms. Their views are made before the clock starts.
struct Part
{
    Part(Atoms& atoms, Index first, Index count) :
        all(atoms), stream(atoms.stream),
        host(viewOf(atoms.hostRows.data() + 3 * first, Layout::rows(count, 3))),
        rows(atoms.rowArray.view().slice(first, count)),
        planes(atoms.planeArray.view().slice(first, count)), x(planes.component(0)),
        y(planes.component(1)), groups(atoms.groupArray.view().slice(first, count)),
        result(atoms.results.view().slice(0, 1))
    {}

    Atoms& all;
    const Stream& stream;
    View<double> host;
    View<float> rows, planes, x, y;
    View<int> groups;
    View<float> result;
};

struct Negate
{
    float* x;

    MDPRIM_HOST_DEVICE void operator()(Index i) const { x[i] = -x[i]; }
};

struct ValueAt
{
    const float* x;

    MDPRIM_HOST_DEVICE float operator()(Index i) const { return x[i]; }
    MDPRIM_HOST_DEVICE void operator()(Index i, const ScatterAdder& forces) const
    {
        forces.add(i, Vec3<float>(x[i], 1, -1));
    }
};

struct Call
{
    const char* name;
    void (*run)(const Part&);
    bool crossesBus = false;
};

constexpr float c_factors[] = { -1, 1, -1 };

const Call c_calls[] = {
    { "upload", [](const Part& p) { upload(p.stream, p.host, p.planes); }, true },
    { "download", [](const Part& p) { download(p.stream, p.planes, p.host); }, true },
    { "copy", [](const Part& p) { copy(p.stream, p.rows, p.planes); } },
    { "fill", [](const Part& p) { fill(p.stream, p.planes, 0.5F); } },
    { "forEach", [](const Part& p) { forEach(p.stream, p.x.size(), Negate{ p.x.data() }); } },
    { "sum", [](const Part& p) { sum(p.stream, p.planes, p.result); } },
    { "sumComponents",
      [](const Part& p) { sumComponents(p.stream, p.rows, p.all.results.view()); } },
    { "reduce",
      [](const Part& p) { reduce(p.stream, p.x.size(), ValueAt{ p.x.data() }, p.result); } },
    { "scatter",
      [](const Part& p) { scatter(p.stream, p.all.forces, p.x.size(), ValueAt{ p.x.data() }); } },
    { "scal", [](const Part& p) { scal(p.stream, -1, p.planes); } },
    { "scalByComponent", [](const Part& p) { scal(p.stream, viewOf(c_factors), p.rows); } },
    { "scalByGroup",
      [](const Part& p) { scalByGroup(p.stream, viewOf(c_factors), p.groups, p.rows); } },
    { "scalBatch", [](const Part& p) { scalBatch(p.stream, viewOf(c_factors, 2), { p.x, p.y }); } },
    { "scalAndSumOfSquares",
      [](const Part& p) { scalAndSumOfSquares(p.stream, -1, p.rows, p.result); } },
    { "axpby", [](const Part& p) { axpby(p.stream, 0.5F, p.rows, 0.5F, p.planes); } },
    { "swap", [](const Part& p) { swap(p.stream, p.x, p.y); } },
    { "dot", [](const Part& p) { dot(p.stream, p.x, p.y, p.result); } },
    { "nrm2", [](const Part& p) { nrm2(p.stream, p.planes, p.result); } },
    { "asum", [](const Part& p) { asum(p.stream, p.rows, p.result); } },
    { "iamax", [](const Part& p) { iamax(p.stream, p.planes, p.all.index.view()); } },
};

//! Times calls back to back, or one at a time until complete if they cross the bus.
Timer timerOf(const Stream& stream, const Call& call, const std::function<void()>& work)
{
    if (!call.crossesBus)
    {
        return timerOn(stream, work);
    }
    return wallTimer([&stream, work] { work(), stream.synchronize(); });
}

struct Nothing
{
    MDPRIM_HOST_DEVICE void operator()(Index /*index*/) const {}
};

void compareFewAtoms(const Compare& compare, Device device, const Call& call)
{
    const Index count = 1 + static_cast<Index>(benchmarkSeed() % 4);
    Atoms atoms(device, count, 0);
    const Part part(atoms, 0, count);
    Timer floor = [] { return 0.0; };
#ifdef __CUDACC__
    if (device.isGpu())
    {
        floor = timerOf(atoms.stream, call,
                        [&]
                        {
                            detail::forEachKernel<Nothing, true>
                                    <<<1, 1, 0, atoms.stream.native()>>>(0, 0, Nothing());
                        });
    }
#endif
    compare(timerOf(atoms.stream, call, [&] { call.run(part); }),
            { { device.isGpu() ? "bare launch + 1 us" : "1 us", 1,
                [&] { return floor() + 1e-6; } } });
}

//! The tenths cover the same memory, so no cache favours them. The goal leaves 5% for noise.
void compareWithTenths(const Compare& compare, Device device, const Call& call, Index count,
                       int threads)
{
    const auto start = static_cast<Index>(benchmarkSeed() % 13);
    Atoms atoms(device, count, start);
    const Part whole(atoms, start, count);
    std::vector<Part> tenths;
    for (Index i = 0; i < 10; ++i)
    {
        tenths.emplace_back(atoms, start + count * i / 10, count * (i + 1) / 10 - count * i / 10);
    }
    const int before = omp_get_max_threads();
    omp_set_num_threads(threads);
    compare(timerOf(atoms.stream, call, [&] { call.run(whole); }),
            { { "ten tenths", 1,
                timerOf(atoms.stream, call,
                        [&] { std::for_each(tenths.begin(), tenths.end(), call.run); }) } });
    omp_set_num_threads(before);
}

Index nextPrime(Index number)
{
    for (Index factor = 2; factor * factor <= number; ++factor)
    {
        if (number % factor == 0)
        {
            return nextPrime(number + 1);
        }
    }
    return number;
}

void addComparisons()
{
    std::mt19937_64 random(benchmarkSeed());
    for (const Device device : Device::all())
    {
        for (const Call& call : c_calls)
        {
            const std::string name = std::string(device.isGpu() ? "/gpu/" : "/cpu/") + call.name;
            addComparison("few" + name,
                          [=](const Compare& c) { compareFewAtoms(c, device, call); });
            for (Index decade = 300; decade < 3000000; decade *= 10)
            {
                const double place = std::uniform_real_distribution<double>()(random);
                const Index count = nextPrime(static_cast<Index>(decade * std::pow(10, place)));
                const int threads = 1 + static_cast<int>(random() % omp_get_max_threads());
                addComparison("scaling" + name + "/" + std::to_string(count) + "/threads"
                                      + std::to_string(threads),
                              [=](const Compare& c)
                              { compareWithTenths(c, device, call, count, threads); });
            }
        }
    }
}

const BenchmarkSuite c_suite(addComparisons);

} // namespace
} // namespace gmx::prim::test
