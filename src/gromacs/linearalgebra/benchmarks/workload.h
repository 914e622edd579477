/*! \internal \file
 * \brief The arrays and calls that the BLAS benchmarks time.
 */
#ifndef MDPRIM_LINEARALGEBRA_BENCHMARKS_WORKLOAD_H
#define MDPRIM_LINEARALGEBRA_BENCHMARKS_WORKLOAD_H

#include <algorithm>
#include <complex>
#include <functional>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/linearalgebra/blas1.h"
#include "testutils/comparison.h"

namespace gmx::prim::test
{

enum class Routine
{
    Scal,
    Axpy,
    Swap,
    Iamax,
    Dot,
    Nrm2,
    Asum
};

constexpr Routine c_routines[] = { Routine::Scal, Routine::Axpy, Routine::Swap, Routine::Iamax,
                                   Routine::Dot,  Routine::Nrm2, Routine::Asum };

//! 0 to 3 for BLAS's s, d, c and z.
template<typename T>
inline constexpr int c_kindOf =
        (std::is_same_v<RealOf<T>, double> ? 1 : 0) + (ElementTraits<T>::c_isComplex ? 2 : 0);

//! Returns the argument for the kind of \p T.
template<typename T, typename... Choices>
auto pick(Choices... choices)
{
    return std::get<c_kindOf<T>>(std::tuple(choices...));
}

struct Shape
{
    Index nominal;
    int increment = 1;
    //! Whether the length is odd, and x and y start at different distances from a boundary.
    bool isMisaligned = false;

    int count() const { return static_cast<int>(drawnSize(nominal) | (isMisaligned ? 1 : 0)); }

    template<typename T>
    std::string name(Routine routine) const
    {
        const char* const names[] = { "scal", "axpy", "swap", "iamax", "dot", "nrm2", "asum" };
        return std::string(names[static_cast<int>(routine)]) + "/" + "sdcz"[c_kindOf<T>] + "/"
               + std::to_string(count())
               + (increment != 1 ? "/inc" + std::to_string(increment) : "")
               + (isMisaligned ? "/misaligned" : "");
    }
};

//! Returns normally distributed numbers, which repeat after a long block.
template<typename T>
DeviceArray<T> normalNumbers(const Stream& stream, Index count, int seed)
{
    std::vector<T> block(std::min<Index>(count, 100003));
    std::mt19937 random(benchmarkSeed() + seed);
    std::normal_distribution<RealOf<T>> normal;
    std::generate_n(reinterpret_cast<RealOf<T>*>(block.data()), block.size() * pick<T>(1, 1, 2, 2),
                    [&] { return normal(random); });
    DeviceArray<T> array(stream);
    array.resizeForOverwrite(stream, Layout::flat(count));
    auto done = static_cast<Index>(block.size());
    upload(stream, viewOf(block), array.view().slice(0, done));
    for (; done < count; done *= 2)
    {
        const Index more = std::min(done, count - done);
        copy(stream, array.view().slice(0, more), array.view().slice(done, more));
    }
    return array;
}

//! The operands of a call. Its factors let it repeat without the values drifting far.
template<typename T>
struct Workload
{
    Workload(const Stream& on, const Shape& shape) :
        stream(on), count(shape.count()), increment(shape.increment),
        xArray(normalNumbers<T>(on, Index{ count } * std::abs(increment) + 4, 1)),
        yArray(normalNumbers<T>(on, Index{ count } * std::abs(increment) + 4, 2)), results(on, 4),
        x(xArray.data() + (shape.isMisaligned ? 1 : 0)),
        y(yArray.data() + (shape.isMisaligned ? 2 : 0))
    {}

    //! Returns our call. On a GPU it leaves its result there, and on the CPU it returns it.
    std::function<void()> ours(Routine routine)
    {
        const View<T> xs = strided(x, count, increment, stream.device());
        const View<T> ys = strided(y, count, increment, stream.device());
        const auto number = viewOf(reinterpret_cast<T*>(results.data()), 1, stream.device());
        const auto real = viewOf(reinterpret_cast<RealOf<T>*>(results.data()), 1, stream.device());
        const auto index = results.view().slice(0, 1);
        switch (routine)
        {
            case Routine::Scal: return [=] { scal(stream, turn, xs); };
            case Routine::Axpy: return [=] { axpy(stream, step, xs, ys); };
            case Routine::Swap: return [=] { swap(stream, xs, ys); };
            case Routine::Dot: return [=] { dot(stream, xs, ys, number); };
            case Routine::Nrm2: return [=] { nrm2(stream, xs, real); };
            case Routine::Asum: return [=] { asum(stream, xs, real); };
            case Routine::Iamax: break;
        }
        return [=]
        {
            stream.device().isGpu() ? iamax(stream, xs, index)
                                    : static_cast<void>(iamax(stream, xs));
        };
    }

    Stream stream;
    int count, increment;
    DeviceArray<T> xArray, yArray;
    DeviceArray<Index> results;
    T* x;
    T* y;
    T turn = pick<T>(-1.0F, -1.0, std::complex(0.6F, 0.8F), std::complex(0.6, 0.8));
    T step = turn * RealOf<T>(1e-4);
};

} // namespace gmx::prim::test

#endif
