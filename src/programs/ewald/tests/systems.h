/*! \internal \file
 * \brief Systems and measures that several tests share.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_TESTS_SYSTEMS_H
#define MDPRIM_PROGRAMS_EWALD_TESTS_SYSTEMS_H

#include <random>

#include <gtest/gtest.h>

#include "programs/ewald/step.h"

namespace gmx::prim::ewald
{

//! Returns charged chains with a net charge, scattered over several images of a random triclinic
//! box.
inline System randomSystem(int atoms, unsigned seed)
{
    std::mt19937 random(seed);
    const auto between = [&](double low, double high)
    { return std::uniform_real_distribution(low, high)(random); };
    const auto vector = [&](double size)
    { return size * Vector{ between(-1, 1), between(-1, 1), between(-1, 1) }; };
    const double edge = std::cbrt(20.0 * atoms) + 4;
    const Vector tilts = vector(0.4 * edge);
    System system;
    system.box = Box({ edge * between(0.7, 2), 0, 0 }, { tilts[0], edge * between(0.7, 2), 0 },
                     { tilts[1], tilts[2], edge * between(0.7, 2) });
    for (int atom = 0; atom < atoms; ++atom)
    {
        const bool isBonded = atom % 6 != 0;
        system.ids.push_back(atom + 1);
        system.positions.push_back(isBonded ? system.positions.back() + 1.5 * unitVector(vector(1))
                                            : vector(3 * edge));
        system.charges.push_back(atom % 11 == 10 ? 0 : between(-1, 1));
        system.masses.push_back(between(1, 16));
        system.velocities.push_back(vector(0.01));
        if (isBonded)
        {
            system.bonds.push_back({ atom, atom - 1 });
        }
    }
    return system;
}

//! Returns the norm of the difference over that of \p reference.
inline double relativeError(const std::vector<Vector>& values, const std::vector<Vector>& reference)
{
    double error = 0, size = 0;
    for (std::size_t i = 0; i < reference.size(); ++i)
    {
        error += norm2(values.at(i) - reference[i]);
        size += norm2(reference[i]);
    }
    return std::sqrt(error / size);
}

inline void expectSameBits(const Result& a, const Result& b)
{
    EXPECT_EQ(a.real, b.real);
    EXPECT_EQ(a.reciprocal, b.reciprocal);
    EXPECT_EQ(a.self, b.self);
    EXPECT_EQ(a.intramolecular, b.intramolecular);
    EXPECT_EQ(a.background, b.background);
    EXPECT_EQ(a.kinetic, b.kinetic);
    EXPECT_EQ(a.virial, b.virial);
    EXPECT_TRUE(a.forces == b.forces);
}

} // namespace gmx::prim::ewald

#endif
