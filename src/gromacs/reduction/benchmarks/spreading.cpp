#include <algorithm>
#include <cmath>
#include <random>

#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/math/collectives.h"
#include "gromacs/reduction/benchmarks/workloads.h"
#include "gromacs/reduction/scatter_sum.h"
#include "testutils/thread_count.h"

namespace gmx::prim::test
{
namespace
{

constexpr int c_order = 4;

//! An atom's first grid point, and its weights along each axis. The grid has a halo, so nothing
//! wraps.
struct alignas(16) Charge
{
    float weights[3][c_order];
    int corner[3];
};

//! Each index is one row along z.
struct SpreadRow
{
    const Charge* charges;

    MDPRIM_HOST_DEVICE void operator()(Index atom, Index row, const ScatterAdder& adder) const
    {
        const Charge& charge = charges[atom];
        const float weight = charge.weights[0][row >> 2] * charge.weights[1][row & 3];
        const float* const z = charge.weights[2];
        adder.add(charge.corner[0] + (row >> 2), charge.corner[1] + (row & 3), charge.corner[2],
                  Quantities<float, c_order>{
                          { weight * z[0], weight * z[1], weight * z[2], weight * z[3] } });
    }
};

//! Sixteen threads take an atom, with neighbours along z, so that their atomic additions travel
//! together.
struct SpreadAtomically
{
    const Charge* charges;
    float* grid;
    int edge;

    MDPRIM_HOST_DEVICE void operator()(Index thread) const
    {
        const Charge& charge = charges[thread >> 4];
        const auto y = static_cast<int>(thread >> 2 & 3);
        const auto z = static_cast<int>(thread & 3);
        const float weight = charge.weights[1][y] * charge.weights[2][z];
        for (int x = 0; x < c_order; ++x)
        {
            float* const point = grid
                                 + ((charge.corner[0] + x) * edge + charge.corner[1] + y) * edge
                                 + charge.corner[2] + z;
#ifdef __CUDA_ARCH__
            ::atomicAdd(point, weight * charge.weights[0][x]);
#else
            *point += weight * charge.weights[0][x];
#endif
        }
    }
};

void spreadPlainly(const std::vector<Charge>& charges, float* grid, int edge)
{
    for (const Charge charge : charges)
    {
        for (int x = 0; x < c_order; ++x)
        {
            for (int y = 0; y < c_order; ++y)
            {
                const float weight = charge.weights[0][x] * charge.weights[1][y];
                float* const row = grid
                                   + ((charge.corner[0] + x) * edge + charge.corner[1] + y) * edge
                                   + charge.corner[2];
                for (int z = 0; z < c_order; ++z)
                {
                    row[z] += weight * charge.weights[2][z];
                }
            }
        }
    }
}

void compareSpreading(Device device, Index atoms, const Compare& compare)
{
    // Water at a spacing of 0.12 nm has six points for each atom. Atoms are sorted by columns of 8
    // x 8 points.
    const auto points = static_cast<int>(std::cbrt(6.0 * static_cast<double>(atoms)));
    const int edge = points + c_order - 1;
    std::mt19937 random(static_cast<unsigned>(benchmarkSeed()));
    std::vector<Charge> charges(atoms);
    for (Charge& charge : charges)
    {
        for (int axis = 0; axis < 3; ++axis)
        {
            charge.corner[axis] = static_cast<int>(random() % points);
            std::generate_n(charge.weights[axis], c_order,
                            [&] { return std::uniform_real_distribution<float>(0, 1)(random); });
        }
    }
    const auto keyOf = [](const Charge& charge)
    { return std::tuple(charge.corner[0] / 8, charge.corner[1] / 8, charge.corner[2]); };
    std::sort(charges.begin(), charges.end(),
              [&](const Charge& a, const Charge& b) { return keyOf(a) < keyOf(b); });

    const Stream stream(device);
    const auto onDevice = toDevice(stream, charges);
    DeviceArray<float> grid(stream, Layout::grid(edge, edge, edge));
    ScatterSum sums(stream, grid.layout(), 0x1p-32);
    const auto ours = [&]
    {
        scatter(stream, sums, Segments::uniform(atoms, c_order * c_order),
                SpreadRow{ onDevice.data() });
        sums.takeTotals(stream, grid);
    };
    const auto theirs = [&]
    {
        grid.clear(stream);
        device.isGpu() ? forEach(stream, atoms * c_order * c_order,
                                 SpreadAtomically{ onDevice.data(), grid.data(), edge })
                       : spreadPlainly(charges, grid.data(), edge);
    };
    const ThreadCount alone(1);
    compare(timerOn(stream, ours), { { device.isGpu() ? "float atomics" : "a plain loop",
                                       device.isGpu() ? 1 : 0.5, timerOn(stream, theirs) } });
}

void addComparisons()
{
    for (const Device device : Device::all())
    {
        for (const Index nominal : { 3000, 32000, 300000, 1000000 })
        {
            const Index atoms = drawnSize(nominal);
            addComparison(nameOf<float>(device.isGpu() ? "gpu/spreading" : "cpu1/spreading", atoms),
                          [=](const Compare& compare)
                          { compareSpreading(device, atoms, compare); });
        }
    }
}

const BenchmarkSuite c_suite(addComparisons);

} // namespace
} // namespace gmx::prim::test
