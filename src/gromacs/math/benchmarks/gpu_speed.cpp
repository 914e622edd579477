#include <random>
#include <string>

#include "gromacs/math/benchmarks/peers.h"
#include "gromacs/math/tests/gpu_vector.h"
#include "testutils/comparison.h"

namespace gmx::prim::test
{
namespace
{

using namespace mathtest;

constexpr int c_threads = 4096 * c_blockSize;
constexpr int c_repeats = 64;

//! Returns the goals against cuda::std and against Thrust.
std::pair<double, double> goalsOf(Function function)
{
    switch (function)
    {
        case Function::Divide: return { 2.5, 0 };
        case Function::Sqrt: return { 1.7, 1.7 };
        case Function::Multiply:
        case Function::Exp:
        case Function::Abs: return { 1.3, 0 };
        default: return { 1, 1 };
    }
}

template<typename T>
void compareOnGpu(const Compare& compare, Function function)
{
    static const GpuVector<Operands<T>> operands = []
    {
        std::mt19937_64 random(benchmarkSeed());
        std::uniform_real_distribution<T> part(-4, 4);
        std::vector<Operands<T>> drawn(c_threads);
        for (Operands<T>& in : drawn)
        {
            in = { part(random), part(random), part(random), part(random) };
        }
        return GpuVector<Operands<T>>(drawn);
    }();
    static const GpuVector<Result<T>> results(c_threads);
    const auto timer = [&](Library library)
    {
        return streamTimer(nullptr,
                           [=]
                           {
                               launchRepeated(library, function, operands.data(), results.data(),
                                              c_threads, c_repeats);
                           });
    };
    const auto [standardGoal, thrustGoal] = goalsOf(function);
    compare(timer(Library::Mdprim), { { "cuda::std", standardGoal, timer(Library::CudaStd) },
                                      { "Thrust", thrustGoal, timer(Library::Thrust) } });
}

void addComparisons()
{
    for (const Specification& specification : c_complexFunctions)
    {
        if (const Function function = specification.function; haveGpu() && peersHave(function))
        {
            const std::string name = std::string("math/gpu/") + specification.name;
            addComparison(name + "/float/2^26",
                          [=](const Compare& compare) { compareOnGpu<float>(compare, function); });
            addComparison(name + "/double/2^26",
                          [=](const Compare& compare) { compareOnGpu<double>(compare, function); });
        }
    }
}

const BenchmarkSuite c_suite(addComparisons);

} // namespace
} // namespace gmx::prim::test
