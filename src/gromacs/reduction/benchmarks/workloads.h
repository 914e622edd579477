/*! \internal \file
 * \brief The data and functors that the benchmarks share between back ends.
 */
#ifndef MDPRIM_REDUCTION_BENCHMARKS_WORKLOADS_H
#define MDPRIM_REDUCTION_BENCHMARKS_WORKLOADS_H

#include <cstdint>
#include <string>

#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/for_each.h"
#include "gromacs/math/vec3.h"
#include "gromacs/reduction/quantities.h"
#include "testutils/comparison.h"

namespace gmx::prim::test
{

MDPRIM_HOST_DEVICE inline std::uint64_t scrambled(std::uint64_t bits)
{
    for (int round = 0; round < 3; ++round)
    {
        bits = (bits ^ bits >> 31U) * 0x9e3779b97f4a7c15U + 1;
    }
    return bits ^ bits >> 32U;
}

//! Draws from (-1, 1) with all digits random, and scales by one of \p binades powers of two.
template<typename T>
struct DrawValue
{
    T* values;
    int binades;
    std::uint64_t seed;

    MDPRIM_HOST_DEVICE void operator()(Index i) const
    {
        const std::uint64_t bits = scrambled(seed + static_cast<std::uint64_t>(i));
        const int exponent = static_cast<int>(scrambled(bits) % binades) - binades / 2;
        values[i] = static_cast<T>(static_cast<std::int64_t>(bits)) * T(0x1p-63)
                    * detail::powerOfTwo<T>(exponent);
    }
};

inline namespace MDPRIM_COMPILER_NAMESPACE
{

template<typename T>
DeviceArray<T> drawnValues(const Stream& stream, Index count, int binades = 1)
{
    DeviceArray<T> array(stream, count);
    forEach(stream, count, DrawValue<T>{ array.data(), binades, scrambled(benchmarkSeed()) });
    return array;
}

} // namespace MDPRIM_COMPILER_NAMESPACE

//! An atom's kinetic-energy tensor and momentum.
template<typename T>
struct MotionTerms
{
    //! Takes 4 x \p atoms values: the velocities in rows, then the masses.
    MotionTerms(const T* values, Index atoms) :
        velocities(reinterpret_cast<const Vec3<T>*>(values)), masses(values + 3 * atoms)
    {}

    const Vec3<T>* velocities;
    const T* masses;

    MDPRIM_HOST_DEVICE Quantities<T, 9> operator()(Index atom) const
    {
        const Vec3<T> v = velocities[atom];
        const Vec3<T> p = v * masses[atom];
        return { { p[0] * v[0], p[1] * v[1], p[2] * v[2], p[0] * v[1], p[0] * v[2], p[1] * v[2],
                   p[0], p[1], p[2] } };
    }
};

//! Each atom pushes on 32 others, drawn from those within \p reach of it in the order of atoms.
struct PairForces
{
    static constexpr int c_neighbours = 32;

    const int* neighbours; //!< One plane for each place in the list.
    Index atoms;

    template<typename Adder>
    MDPRIM_INLINE void forEachPair(Index atom, const Adder& adder) const
    {
        for (int place = 0; place < c_neighbours; ++place)
        {
            const int other = neighbours[place * atoms + atom];
            const auto distance = static_cast<float>(other - static_cast<int>(atom));
            adder.add(other, Vec3<float>(0.37F * distance, -1.3F * distance, 0.011F * distance));
        }
    }
};

struct DrawNeighbour
{
    int* neighbours;
    Index atoms, reach;

    MDPRIM_HOST_DEVICE void operator()(Index i) const
    {
        neighbours[i] = static_cast<int>(
                (i + atoms - reach + static_cast<Index>(scrambled(i) % (2 * reach))) % atoms);
    }
};

//! Returns a comparison's name, such as "reduction/gpu/sum/float/300000".
template<typename T>
std::string nameOf(const std::string& work, Index count)
{
    return "reduction/" + work + (sizeof(T) == 4 ? "/float/" : "/double/") + std::to_string(count);
}

} // namespace gmx::prim::test

#endif
