#include <cstring>

#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/math/vec3.h"
#include "gromacs/reduction/benchmarks/workloads.h"
#include "gromacs/reduction/reduce.h"
#include "testutils/thread_count.h"

namespace gmx::prim::test
{
namespace
{

template<typename T>
struct VectorAt
{
    View<const Vec3<T>> vectors;

    MDPRIM_HOST_DEVICE Vec3<T> operator()(Index /*segment*/, Index i) const { return vectors[i]; }
};

//! \p longest, unless it is 0, is the length of the one segment in the middle.
template<typename T>
void compareSegments(Device device, Index count, int length, Index longest, const Compare& compare)
{
    const Stream stream(device);
    const DeviceArray<T> numbers = drawnValues<T>(stream, 3 * count);
    const auto vectors = viewOf(reinterpret_cast<const Vec3<T>*>(numbers.data()), count, device);
    std::vector<Index> offsets = { 0 };
    for (Index rest = longest; offsets.back() + length + rest <= count;)
    {
        offsets.push_back(offsets.back() + length
                          + (offsets.back() >= (count - longest) / 2 ? std::exchange(rest, 0) : 0));
    }
    const Segments segments = Segments::fromOffsets(stream, offsets);
    DeviceArray<Vec3<T>> sums(stream, segments.count());
    DeviceArray<T> copied(stream, device.isGpu() ? numbers.size() : 0);
    const auto loop = [&]
    {
        for (Index segment = 0; segment < segments.count(); ++segment)
        {
            Vec3<T> total{};
            for (Index i = offsets[segment]; i < offsets[segment + 1]; ++i)
            {
                total += vectors.data()[i];
            }
            sums.data()[segment] = total;
        }
    };
    const Timer peer = device.isGpu() ? timerOn(stream, [&] { copy(stream, numbers, copied); })
                                      : wallTimer(loop);
    const ThreadCount alone(1);
    compare(timerOn(stream, [&] { reduce(stream, segments, VectorAt<T>{ vectors }, sums); }),
            { { device.isGpu() ? "a copy" : "a plain loop", 0.2, peer } });
}

template<typename T>
void addSegments()
{
    for (const Device device : Device::all())
    {
        const Index count = drawnSize(device.isGpu() ? 3000000 : 96000);
        const auto add = [&](const std::string& work, int length, Index longest)
        {
            addComparison(nameOf<T>((device.isGpu() ? "gpu/" : "cpu1/") + work, count),
                          [=](const Compare& compare)
                          { compareSegments<T>(device, count, length, longest, compare); });
        };
        add("segments-of-3-vectors", 3, 0);
        add("segments-of-20-vectors", 20, 0);
        add("segments-of-100-vectors", 100, 0);
        add("segments-of-3-and-one-of-half", 3, count / 2);
    }
}

//! The kinetic energy, as the manual writes it.
void compareKineticEnergy(Index atoms, const Compare& compare)
{
    const Stream stream(Device::cpu());
    const DeviceArray<float> numbers = drawnValues<float>(stream, 4 * atoms);
    const auto v = viewOf(reinterpret_cast<const Vec3<float>*>(numbers.data()), atoms);
    const View<const float> masses = numbers.view().slice(3 * atoms, atoms);
    volatile double kept = 0;
    const auto loop = [&]
    {
        double total = 0;
        for (Index i = 0; i < atoms; ++i)
        {
            total += 0.5F * masses.data()[i] * norm2(v.data()[i]);
        }
        kept = total;
    };
    const auto term = [=] MDPRIM_HOST_DEVICE(Index i) { return 0.5F * masses[i] * norm2(v[i]); };
    const ThreadCount alone(1);
    compare(wallTimer([&] { kept = reduce(stream, atoms, term); }),
            { { "a plain loop", 0.8, wallTimer(loop) } });
}

void addComparisons()
{
    addSegments<float>();
    addSegments<double>();
    for (const Index nominal : { 3000, 32000, 1000000 })
    {
        const Index atoms = drawnSize(nominal);
        addComparison(nameOf<float>("cpu1/kinetic-energy", atoms),
                      [=](const Compare& compare) { compareKineticEnergy(atoms, compare); });
    }
}

const BenchmarkSuite c_suite(addComparisons);

} // namespace
} // namespace gmx::prim::test
