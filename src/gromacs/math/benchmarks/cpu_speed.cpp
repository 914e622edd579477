#include <complex>
#include <random>
#include <string>
#include <vector>

#include <qd/dd_real.h>

#include "gromacs/math/complex.h"
#include "gromacs/math/double_word.h"
#include "gromacs/math/vec3.h"
#include "testutils/comparison.h"

namespace gmx::prim::test
{
namespace
{

//! Few enough to stay in the first-level cache.
constexpr int c_count = 512;

template<typename Number>
std::vector<Number> drawn()
{
    std::mt19937_64 random(benchmarkSeed());
    std::uniform_real_distribution<double> part(-4, 4);
    std::vector<Number> values;
    while (values.size() <= c_count)
    {
        const double first = part(random);
        if constexpr (ElementTraits<Number>::c_isComplex)
        {
            values.emplace_back(first, part(random));
        }
        else
        {
            values.emplace_back(first, first * part(random) * 0x1p-57);
        }
    }
    return values;
}

//! Times operations that are independent of each other, one at a time, as in a pair loop.
template<typename Number, typename Operation>
Timer throughputTimer(Operation operation)
{
    return wallTimer(
            [operation, values = drawn<Number>(), results = drawn<Number>()]() mutable
            {
                const Number* in = values.data();
                Number* out = results.data();
                for (int i = 0; i < c_count; ++i)
                {
                    out[i] = Number(operation(in[i], in[i + 1]));
                    asm volatile("" : : : "memory");
                }
            });
}

//! Times a running total, in which each operation waits for the one before.
template<typename Number, typename Operation>
Timer latencyTimer(Operation operation)
{
    return wallTimer(
            [operation, values = drawn<Number>()]() mutable
            {
                Number total = values[0];
                for (int i = 0; i < c_count; ++i)
                {
                    total = operation(total, values[i]);
                }
                values[c_count] = total;
            });
}

template<typename T, typename Operation>
void addComplex(const std::string& name, double goal, Operation operation)
{
    addComparison(
            "math/cpu/" + name + (sizeof(T) == 4 ? "/float/512" : "/double/512"),
            [=](const Compare& compare)
            {
                compare(throughputTimer<Complex<T>>(operation),
                        { { "std::complex", goal, throughputTimer<std::complex<T>>(operation) } });
            });
}

template<typename T>
void addComplexComparisons()
{
    addComplex<T>("divide", 2, [](auto z, auto w) { return z / w; });
    addComplex<T>("sqrt", 2, [](auto z, auto) { return sqrt(z); });
    addComplex<T>("abs", sizeof(T) == 4 ? 0 : 2, [](auto z, auto) { return abs(z); });
    addComplex<T>("multiply", 0, [](auto z, auto w) { return z * w; });
    addComplex<T>("exp", 0, [](auto z, auto) { return exp(z); });
    addComplex<T>("log", 0, [](auto z, auto) { return log(z); });
}

template<typename Ours, typename Theirs>
void addDoubleDouble(const std::string& name, Ours ours, Theirs theirs)
{
    addComparison("math/cpu/double-double " + name + "/512",
                  [=](const Compare& compare)
                  {
                      compare(throughputTimer<DoubleDouble>(ours),
                              { { "QD", 1, throughputTimer<dd_real>(theirs) } });
                  });
    addComparison("math/cpu/double-double " + name + "/512 chained",
                  [=](const Compare& compare)
                  {
                      compare(latencyTimer<DoubleDouble>(ours),
                              { { "QD", 1, latencyTimer<dd_real>(theirs) } });
                  });
}

//! Times x += dt * v for the atoms of a small system, in a plain loop.
template<typename Position, typename Real>
Timer driftTimer(std::size_t atoms)
{
    std::mt19937_64 random(benchmarkSeed());
    const auto part = [&random] { return std::uniform_real_distribution<double>(-1, 1)(random); };
    std::vector<Vec3<Position>> positions(atoms);
    std::vector<Vec3<Real>> velocities(atoms);
    for (std::size_t i = 0; i < atoms; ++i)
    {
        positions[i] = 17 * Vec3<Position>(part(), part(), part());
        velocities[i] = Vec3<Real>(Vec3<double>(part(), part(), part()));
    }
    return wallTimer(
            [positions, velocities, atoms]() mutable
            {
                Vec3<Position>* __restrict x = positions.data();
                const Vec3<Real>* __restrict v = velocities.data();
                for (std::size_t i = 0, count = atoms; i < count; ++i)
                {
                    x[i] += Real(0.005) * v[i];
                }
            });
}

void addComparisons()
{
    for (const std::size_t atoms : { 32000, 1000000 })
    {
        addComparison(
                "math/drift/double-single/" + std::to_string(atoms),
                [atoms](const Compare& compare)
                {
                    compare(driftTimer<DoubleSingle, float>(atoms),
                            { { "plain loop in double", 0.4, driftTimer<double, double>(atoms) } });
                });
    }
    addComplexComparisons<float>();
    addComplexComparisons<double>();
    addDoubleDouble(
            "add", [](auto x, auto y) { return x + y; },
            [](auto x, auto y) { return dd_real::ieee_add(x, y); });
    addDoubleDouble(
            "add double", [](auto x, auto y) { return x + y.high(); },
            [](auto x, auto y) { return x + y._hi(); });
    const auto multiply = [](auto x, auto y) { return x * y; };
    addDoubleDouble("multiply", multiply, multiply);
    addDoubleDouble(
            "divide", [](auto x, auto y) { return x / y; },
            [](auto x, auto y) { return dd_real::accurate_div(x, y); });
    const auto root = [](auto x, auto) { return sqrt(abs(x)); };
    addDoubleDouble("sqrt", root, root);
}

const BenchmarkSuite c_suite(addComparisons);

} // namespace
} // namespace gmx::prim::test
