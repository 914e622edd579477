// Inputs that are awkward for one reason, each beside its ordinary neighbour.
#include <cmath>

#include <omp.h>

#include "gromacs/linearalgebra/benchmarks/workload.h"
#include "gromacs/reduction/sum.h"

namespace gmx::prim::test
{
namespace
{

constexpr double c_withinFive = 0.2;

void onOneThread(const std::string& name,
                 const std::function<void(const Stream&, const Compare&)>& body)
{
    addComparison("cpu/cliffs/" + name,
                  [=](const Compare& compare)
                  {
                      const int all = omp_get_max_threads();
                      omp_set_num_threads(1);
                      body(Stream(Device::cpu()), compare);
                      omp_set_num_threads(all);
                  });
}

using Numbers = std::vector<double>;

//! \p draw gets a uniform number from 0 to 1, and how far along the array it is.
void addWideRange(const std::string& name, double (*draw)(double uniform, double place))
{
    using Call = double (*)(const Stream&, const Numbers&, const Numbers&);
    const std::pair<const char*, Call> calls[] = {
        { "sum", [](const Stream& s, const Numbers& x, const Numbers&) { return sum(s, x); } },
        { "dot", [](const Stream& s, const Numbers& x, const Numbers& y) { return dot(s, x, y); } },
        { "nrm2", [](const Stream& s, const Numbers& x, const Numbers&) { return nrm2(s, x); } }
    };
    for (const auto& named : calls)
    {
        onOneThread(named.first + ("/" + name),
                    [draw, call = named.second](const Stream& stream, const Compare& compare)
                    {
                        const Index count = drawnSize(100000);
                        const Numbers x = toHost(stream, normalNumbers<double>(stream, count, 1));
                        const Numbers y = toHost(stream, normalNumbers<double>(stream, count, 2));
                        std::mt19937 random(benchmarkSeed());
                        Numbers wide[2];
                        for (Index i = 0; i < 2 * count; ++i)
                        {
                            wide[i / count].push_back(draw(
                                    std::generate_canonical<double, 53>(random),
                                    static_cast<double>(i % count) / static_cast<double>(count)));
                        }
                        compare(wallTimer([&] { call(stream, wide[0], wide[1]); }),
                                { { "ordinary data", c_withinFive,
                                    wallTimer([&] { call(stream, x, y); }) } });
                    });
    }
}

template<typename T>
void compareManyComponents(const Stream& stream, const Compare& compare)
{
    const Index components = drawnSize(49152);
    const auto values = normalNumbers<T>(stream, 2 * components, 1);
    const auto rows = values.view().reshape(Layout::rows(2, components));
    std::vector<T> sums(components);
    compare(wallTimer([&] { sumComponents(stream, rows, sums); }),
            { { "sum", c_withinFive, wallTimer([&] { sum(stream, rows); }) } });
}

void compareColumns(const Stream& stream, const Compare& compare, Index rows)
{
    const Index count = drawnSize(2000);
    DeviceArray<float> matrix = normalNumbers<float>(stream, rows * count, 1);
    matrix.reshape(Layout::rows(rows, count));
    const std::vector<float> factors(count, -1);
    std::vector<View<float>> columns;
    for (Index column = 0; column < count; ++column)
    {
        columns.push_back(matrix.view().component(column));
    }
    const auto separately = [&]
    {
        for (Index column = 0; column < count; ++column)
        {
            scal(stream, factors[column], columns[column]);
        }
    };
    compare(timerOn(stream, [&] { scalBatch(stream, factors, columns); }),
            { { "separate calls", 1, timerOn(stream, separately) } });
}

void compareDoubleSingles(const Stream& stream, const Compare& compare, const std::string& routine,
                          Index atoms)
{
    const Index count = 3 * drawnSize(atoms);
    const auto floats = normalNumbers<float>(stream, count, 1);
    const auto velocities = normalNumbers<double>(stream, count, 1);
    auto doubles = normalNumbers<double>(stream, count, 2);
    DeviceArray<DoubleSingle> words(stream, count);
    copy(stream, doubles, words);
    DeviceArray<double> result(stream, 1);
    const auto timerFor = [&](const auto& v, auto& x)
    {
        const std::function<void()> calls[] = { [&] { axpy(stream, 1e-6F, v, x); },
                                                [&] { scal(stream, -1.0, x); },
                                                [&] { sum(stream, x, result); } };
        return timerOn(stream, calls[routine == "axpy" ? 0 : (routine == "scal" ? 1 : 2)]);
    };
    compare(timerFor(floats, words),
            { { "doubles", routine == "axpy" ? 0.4 : 0, timerFor(velocities, doubles) } });
}

void addComparisons()
{
    addWideRange("erfc-0-30", [](double uniform, double) { return std::erfc(30 * uniform); });
    addWideRange("erfc-0-30-in-order", [](double, double place) { return std::erfc(30 * place); });
    addWideRange("near-1e-160", [](double uniform, double) { return 1e-160 * (0.5 + uniform); });
    onOneThread("sumComponents/s/2x49152", compareManyComponents<float>);
    onOneThread("sumComponents/d/2x49152", compareManyComponents<double>);
    const auto onEachDevice = [](const std::string& name,
                                 const std::function<void(const Stream&, const Compare&)>& body)
    {
        onOneThread(name, body);
        if (haveGpu())
        {
            addComparison("gpu/cliffs/" + name,
                          [=](const Compare& compare) { body(Stream(Device::gpu()), compare); });
        }
    };
    for (const Index rows : { 3, 50, 1000 })
    {
        onEachDevice("scalBatch/2000-columns-of-" + std::to_string(rows),
                     [=](const Stream& stream, const Compare& compare)
                     { compareColumns(stream, compare, rows); });
    }
    for (const std::string routine : { "axpy", "scal", "sum" })
    {
        for (const Index atoms : { 32000, 3000000 })
        {
            onEachDevice(routine + "/double-single/" + std::to_string(atoms),
                         [=](const Stream& stream, const Compare& compare)
                         { compareDoubleSingles(stream, compare, routine, atoms); });
        }
    }
}

const BenchmarkSuite c_suite(addComparisons);

} // namespace
} // namespace gmx::prim::test
