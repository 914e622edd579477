/*! \internal \file
 * \brief The system: an fcc crystal of Lennard-Jones atoms that melts. Units are reduced.
 */
#ifndef MDPRIM_PROGRAMS_LJ_MELT_H
#define MDPRIM_PROGRAMS_LJ_MELT_H

#include "gromacs/gpu_utils/layout.h"
#include "gromacs/math/double_word_arithmetic.h"
#include "gromacs/math/vec3.h"

namespace gmx::prim::lj
{

constexpr double c_density = 0.8442;
constexpr double c_startTemperature = 1.44;
constexpr double c_cutoff = 2.5;
constexpr double c_listCutoff = 2.8;
constexpr int c_stepsPerSearch = 20;
constexpr float c_timeStep = 0.005F;

//! The box must be wider than twice the list's cutoff.
constexpr int c_leastCells = 4;
//! An atom's number fits an int.
constexpr int c_mostCells = 800;

//! A GPU moves it in three accesses.
struct alignas(16) Atom
{
    Vec3<DoubleSingle> x;
    Vec3<float> v;
    int number;
    //! nvcc would copy a class that ends in padding byte by byte.
    int unused[2] = {};
};

class Melt
{
public:
    //! A cube of \p cells unit cells along each edge.
    explicit Melt(int cells);

    Index atoms() const { return Index{ 4 } * cells_ * cells_ * cells_; }
    double edge() const { return cells_ * c_spacing; }
    double degreesOfFreedom() const { return 3.0 * static_cast<double>(atoms() - 1); }

    //! Returns an atom at step 0. The velocities have no total momentum, and the starting
    //! temperature.
    Atom atom(int number) const;

private:
    //! (4 / c_density)^(1/3), written out because `cbrt` differs among C libraries.
    static constexpr double c_spacing = 1.6795961913825073;

    int cells_;
    Vec3<double> meanVelocity_;
    double velocityScale_;
};

} // namespace gmx::prim::lj

#endif
