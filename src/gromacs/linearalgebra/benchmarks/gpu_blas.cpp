#include <cstdint>
#include <memory>
#include <stdexcept>

#include <cublas_v2.h>

#include "gromacs/linearalgebra/benchmarks/read_kernel.h"
#include "gromacs/linearalgebra/benchmarks/workload.h"
#include "gromacs/math/vec3.h"

namespace gmx::prim::test
{
namespace
{

void check(cublasStatus_t status)
{
    if (status != CUBLAS_STATUS_SUCCESS)
    {
        throw std::runtime_error(cublasGetStatusString(status));
    }
}

//! One stream, with a cuBLAS handle for factors on the host and one for results on the device.
struct Gpu
{
    Stream stream{ Device::gpu() };
    cublasHandle_t updates = nullptr;
    cublasHandle_t sums = nullptr;

    Gpu()
    {
        for (cublasHandle_t* handle : { &updates, &sums })
        {
            check(cublasCreate(handle));
            check(cublasSetStream(*handle, stream.native()));
        }
        check(cublasSetPointerMode(sums, CUBLAS_POINTER_MODE_DEVICE));
    }

    Timer timer(std::function<void()> work) const
    {
        return streamTimer(stream.native(), std::move(work));
    }
};

const Gpu& gpu()
{
    static const Gpu instance;
    return instance;
}

template<typename T>
std::function<void()> cuBlas(Routine routine, Workload<T>& w)
{
    using Number = decltype(pick<T>(float(), double(), cuComplex(), cuDoubleComplex()));
    auto* const x = reinterpret_cast<Number*>(w.x);
    auto* const y = reinterpret_cast<Number*>(w.y);
    Number turn;
    Number step;
    std::memcpy(&turn, &w.turn, sizeof(T));
    std::memcpy(&step, &w.step, sizeof(T));
    void* const result = w.results.data();
    const int n = w.count;
    const int inc = w.increment;
    cublasHandle_t updates = gpu().updates;
    cublasHandle_t sums = gpu().sums;
    switch (routine)
    {
        case Routine::Scal:
            return [=]
            {
                check(pick<T>(cublasSscal, cublasDscal, cublasCscal, cublasZscal)(updates, n, &turn,
                                                                                  x, inc));
            };
        case Routine::Axpy:
            return [=]
            {
                check(pick<T>(cublasSaxpy, cublasDaxpy, cublasCaxpy, cublasZaxpy)(updates, n, &step,
                                                                                  x, inc, y, inc));
            };
        case Routine::Swap:
            return [=]
            {
                check(pick<T>(cublasSswap, cublasDswap, cublasCswap, cublasZswap)(updates, n, x,
                                                                                  inc, y, inc));
            };
        case Routine::Dot:
            return [=]
            {
                check(pick<T>(cublasSdot, cublasDdot, cublasCdotu,
                              cublasZdotu)(sums, n, x, inc, y, inc, static_cast<Number*>(result)));
            };
        case Routine::Nrm2:
            return [=]
            {
                check(pick<T>(cublasSnrm2, cublasDnrm2, cublasScnrm2,
                              cublasDznrm2)(sums, n, x, inc, static_cast<RealOf<T>*>(result)));
            };
        case Routine::Asum:
            return [=]
            {
                check(pick<T>(cublasSasum, cublasDasum, cublasScasum,
                              cublasDzasum)(sums, n, x, inc, static_cast<RealOf<T>*>(result)));
            };
        case Routine::Iamax: break;
    }
    return [=]
    {
        check(pick<T>(cublasIsamax, cublasIdamax, cublasIcamax,
                      cublasIzamax)(sums, n, x, inc, static_cast<int*>(result)));
    };
}

template<typename T>
double goalAgainstCuBlas(Routine routine, const Shape& shape)
{
    const bool isPlain = shape.increment == 1 && std::is_floating_point_v<T>;
    if (isPlain && routine == Routine::Scal && shape.nominal >= 3000000)
    {
        return 1.2;
    }
    if (isPlain && routine == Routine::Nrm2 && shape.nominal <= 300000)
    {
        return pick<T>(1.6, 2.5, 0.0, 0.0);
    }
    return isPlain && routine == Routine::Nrm2
                           && std::is_same_v<T, float> && shape.nominal >= 30000000
                   ? 1.3
                   : 0.9;
}

//! Times a copy of \p work's x, scaled to the bandwidth that \p passes over it would need.
template<typename T>
Timer copyTimer(Workload<T>& work, double passes = 2)
{
    const Timer timer = gpu().timer(
            [&work]
            {
                cudaMemcpyAsync(work.yArray.data(), work.xArray.data(), work.count * sizeof(T),
                                cudaMemcpyDeviceToDevice, work.stream.native());
            });
    return [timer, passes] { return timer() * passes / 2; };
}

template<typename T>
void compareRoutine(const Compare& compare, Routine routine, const Shape& shape)
{
    Workload<T> work(gpu().stream, shape);
    std::vector<Peer> peers = { { "cuBLAS", goalAgainstCuBlas<T>(routine, shape),
                                  gpu().timer(cuBlas(routine, work)) } };
    const Index reads = Index{ work.count } * (routine == Routine::Dot ? 2 : 1);
    DeviceArray<T> read(work.stream);
    if (shape.increment == 1 && routine == Routine::Scal && shape.nominal >= 3000000)
    {
        peers.push_back({ "device copy", 0.97, copyTimer(work) });
    }
    else if (shape.increment == 1 && routine == Routine::Axpy && shape.nominal >= 30000000)
    {
        peers.push_back({ "bandwidth of a copy", 0.93, copyTimer(work, 3) });
    }
    else if (shape.increment == 1 && routine >= Routine::Iamax && shape.nominal >= 30000000)
    {
        read = normalNumbers<T>(work.stream, reads, 3);
        peers.push_back(
                { "bandwidth of a read", routine == Routine::Nrm2 ? 0 : 0.93,
                  gpu().timer([&] { readMemory(work.stream, read.data(), reads * sizeof(T)); }) });
    }
    compare(gpu().timer(work.ours(routine)), peers);
}

template<typename T>
void addRoutines()
{
    std::vector<Shape> shapes = { { 1000 },       { 300000, 1, true },   { 3000000 },
                                  { 30000000 },   { 30000000, 1, true }, { 300000, 3 },
                                  { 10000000, 3 } };
    if (std::is_floating_point_v<T>)
    {
        shapes.insert(shapes.end(), { { 30000 },
                                      { 3000000, 1, true },
                                      { 300000000 },
                                      { 3000000, 2 },
                                      { 1000000, 40 } });
    }
    for (const Routine routine : c_routines)
    {
        for (const Shape& shape : shapes)
        {
            addComparison("gpu/" + shape.name<T>(routine), [=](const Compare& compare)
                          { compareRoutine<T>(compare, routine, shape); });
        }
    }
}

template<typename T>
void compareFused(const Compare& compare, Index nominal)
{
    Workload<T> work(gpu().stream, { nominal });
    const Device device = work.stream.device();
    const View<T> x = viewOf(work.x, work.count, device);
    const View<T> result = viewOf(reinterpret_cast<T*>(work.results.data()), 1, device);
    const auto scale = cuBlas(Routine::Scal, work);
    const auto norm = cuBlas(Routine::Nrm2, work);
    compare(gpu().timer([&] { scalAndSumOfSquares(work.stream, work.turn, x, result); }),
            { { "cuBLAS scal, nrm2", 1.8, gpu().timer([&] { scale(), norm(); }) },
              { "device copy", 0, copyTimer(work) } });
}

void compareBatch(const Compare& compare, int count)
{
    std::mt19937 random(benchmarkSeed());
    std::vector<DeviceArray<float>> arrays;
    std::vector<View<float>> views;
    views.reserve(count);
    for (int i = 0; i < count; ++i)
    {
        views.push_back(
                arrays.emplace_back(normalNumbers<float>(gpu().stream, 5000 + random() % 10000, i))
                        .view());
    }
    const std::vector<float> factors(count, -1);
    const auto oneByOne = [&]
    {
        for (int i = 0; i < count; ++i)
        {
            check(cublasSscal(gpu().updates, static_cast<int>(views[i].size()), &factors[i],
                              views[i].data(), 1));
        }
    };
    compare(gpu().timer([&] { scalBatch(gpu().stream, viewOf(factors), views); }),
            { { "a cuBLAS call each", 20, gpu().timer(oneByOne) } });
}

//! Compares a factor for each component, or for each group, with cuBLAS's one for all.
void compareManyFactors(const Compare& compare, Index atoms, bool isPlanes, bool isGrouped)
{
    const Stream& stream = gpu().stream;
    Workload<float> work(stream, { 3 * atoms });
    atoms = work.count / 3;
    const auto x = viewOf(work.x, isPlanes ? Layout::planes(atoms, 3) : Layout::rows(atoms, 3),
                          stream.device());
    const Vec3<float> each(-1, 1, -1);
    const float perGroup[] = { -1, 1, -1 };
    std::vector<std::uint16_t> hostGroups(atoms);
    std::generate(hostGroups.begin(), hostGroups.end(),
                  [random = std::minstd_rand()]() mutable { return random() % 3; });
    DeviceArray<std::uint16_t> groups(stream, atoms);
    upload(stream, viewOf(hostGroups), groups.view());
    compare(gpu().timer(
                    [&]
                    {
                        isGrouped ? scalByGroup(stream, viewOf(perGroup), groups.view(), x)
                                  : scal(stream, each, x);
                    }),
            { { "cuBLAS, one factor", 0.9, gpu().timer(cuBlas(Routine::Scal, work)) } });
}

//! Compares axpy and dot of atoms in two layouts with cuBLAS's of as many contiguous numbers.
void compareLayouts(const Compare& compare, Routine routine, Layout (*xLayout)(Index),
                    Layout (*yLayout)(Index))
{
    Workload<float> work(gpu().stream, { 40000000 });
    const Index atoms = work.count / 4;
    work.count = static_cast<int>(3 * atoms);
    const Stream& stream = work.stream;
    const auto x = viewOf(work.x, xLayout(atoms), stream.device());
    const auto y = viewOf(work.y, yLayout(atoms), stream.device());
    const auto result = viewOf(reinterpret_cast<float*>(work.results.data()), 1, stream.device());
    compare(gpu().timer(
                    [&]
                    {
                        routine == Routine::Axpy ? axpy(stream, work.step, x, y)
                                                 : dot(stream, x, y, result);
                    }),
            { { "cuBLAS, contiguous", 0, gpu().timer(cuBlas(routine, work)) } });
}

void addLayouts()
{
    using Named = std::pair<std::string, Layout (*)(Index)>;
    const Named rows = { "rows", [](Index atoms) { return Layout::rows(atoms, 3); } };
    const Named padded = { "padded", [](Index atoms) { return Layout::rows(atoms, 3, 4); } };
    const Named planes = { "planes",
                           [](Index atoms) { return Layout::planes(atoms, 3, atoms + 64); } };
    for (const auto& pair :
         { std::pair(padded, padded), { planes, planes }, { rows, planes }, { planes, padded } })
    {
        for (const Routine routine : { Routine::Axpy, Routine::Dot })
        {
            addComparison(
                    std::string(routine == Routine::Axpy ? "gpu/axpy/s/" : "gpu/dot/s/")
                            + pair.first.first + "-" + pair.second.first,
                    [=](const Compare& compare)
                    { compareLayouts(compare, routine, pair.first.second, pair.second.second); });
        }
    }
}

void addComparisons()
{
    if (!haveGpu())
    {
        return;
    }
    addRoutines<float>();
    addRoutines<double>();
    addRoutines<std::complex<float>>();
    addRoutines<std::complex<double>>();
    addLayouts();
    for (const Index size : { 30000, 300000, 3000000, 30000000, 300000000 })
    {
        const std::string name = std::to_string(drawnSize(size));
        addComparison("gpu/scalAndSumOfSquares/s/" + name,
                      [=](const Compare& compare) { compareFused<float>(compare, size); });
        addComparison("gpu/scalAndSumOfSquares/d/" + name,
                      [=](const Compare& compare) { compareFused<double>(compare, size); });
    }
    for (const int count : { 64, 500 })
    {
        addComparison("gpu/scalBatch/s/" + std::to_string(count),
                      [=](const Compare& compare) { compareBatch(compare, count); });
    }
    for (const Index atoms : { 100000, 1000000, 10000000 })
    {
        for (const int variant : { 0, 1, 2, 3 })
        {
            const bool isPlanes = variant % 2 == 1;
            const bool isGrouped = variant / 2 == 1;
            addComparison(std::string(isGrouped ? "gpu/scalByGroup" : "gpu/scalByComponent")
                                  + (isPlanes ? "/planes/" : "/rows/")
                                  + std::to_string(drawnSize(3 * atoms) / 3),
                          [=](const Compare& compare)
                          { compareManyFactors(compare, atoms, isPlanes, isGrouped); });
        }
    }
}

const BenchmarkSuite c_suite(addComparisons);

} // namespace
} // namespace gmx::prim::test
