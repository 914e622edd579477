#include <cmath>

#include "gromacs/reduction/benchmarks/workloads.h"
#include "gromacs/reduction/scatter_sum.h"

namespace gmx::prim::test
{
namespace
{

//! What engines do now: an atomic addition of a float, or of an unchecked fixed-point number.
template<typename Total>
struct PlainAdder
{
    Total* totals;

    MDPRIM_INLINE void add(Index atom, const Vec3<float>& force) const
    {
        for (int c = 0; c < 3; ++c)
        {
            Total* const total = totals + 3 * atom + c;
            const Total term =
                    std::is_same_v<Total, float>
                            ? static_cast<Total>(force[c])
                            : static_cast<Total>(static_cast<long long>(force[c] * 0x1p32F));
#ifdef __CUDA_ARCH__
            ::atomicAdd(total, term);
#else
            if constexpr (std::is_integral_v<Total>)
            {
                __atomic_fetch_add(total, term, __ATOMIC_RELAXED);
            }
            else
            {
                Total seen = 0;
                __atomic_load(total, &seen, __ATOMIC_RELAXED);
                for (Total sum = seen + term; !__atomic_compare_exchange(
                             total, &seen, &sum, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED);)
                {
                    sum = seen + term;
                }
            }
#endif
        }
    }
};

template<typename Adder>
struct Push
{
    PairForces forces;
    Adder adder;

    MDPRIM_HOST_DEVICE void operator()(Index atom) const { forces.forEachPair(atom, adder); }
    MDPRIM_HOST_DEVICE void operator()(Index atom, const Adder& cached) const
    {
        forces.forEachPair(atom, cached);
    }
};

void compareScatter(Device device, Index atoms, Index reach, bool isCached, const Compare& compare)
{
    const Stream stream(device);
    DeviceArray<int> neighbours(stream, PairForces::c_neighbours * atoms);
    forEach(stream, neighbours.size(), DrawNeighbour{ neighbours.data(), atoms, reach });
    const PairForces forces = { neighbours.data(), atoms };
    ScatterSum sums(stream, atoms, 3, 0x1p-32);
    DeviceArray<float> floats(stream, 3 * atoms);
    DeviceArray<unsigned long long> integers(stream, 3 * atoms);
    const Push<ScatterAdder> push = { forces, sums.adder() };
    const bool hasGoals = device.isGpu() && isCached && reach < atoms / 2;
    compare(timerOn(stream,
                    [&]
                    {
                        isCached ? scatter(stream, sums, atoms, push)
                                 : forEach(stream, atoms, push);
                    }),
            { { "64-bit atomics", hasGoals ? 1.5 : 0,
                timerOn(stream,
                        [&]
                        {
                            forEach(stream, atoms,
                                    Push<PlainAdder<unsigned long long>>{ forces,
                                                                          { integers.data() } });
                        }) },
              { "float atomics", hasGoals ? 1.0 : 0,
                timerOn(stream,
                        [&]
                        {
                            forEach(stream, atoms,
                                    Push<PlainAdder<float>>{ forces, { floats.data() } });
                        }) } });
}

void addComparisons()
{
    for (const Device device : Device::all())
    {
        for (const Index nominal : { 30000, device.isGpu() ? 1000000 : 100000 })
        {
            const Index atoms = drawnSize(nominal);
            const auto add = [&](const std::string& work, Index reach, bool isCached)
            {
                addComparison(nameOf<float>((device.isGpu() ? "gpu/" : "cpu/") + work, atoms),
                              [=](const Compare& compare)
                              { compareScatter(device, atoms, reach, isCached, compare); });
            };
            add("scatter-within-64", 64, true);
            add("scatter-within-500", 500, true);
            add("scatter-within-3000", 3000, true);
            add("scatter-anywhere", atoms / 2, true);
            add("scatter-uncached", 500, false);
        }
    }
}

const BenchmarkSuite c_suite(addComparisons);

} // namespace
} // namespace gmx::prim::test
