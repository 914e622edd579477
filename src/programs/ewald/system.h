/*! \internal \file
 * \brief The atoms as an engine keeps them on the host, in LAMMPS's `real` units.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_SYSTEM_H
#define MDPRIM_PROGRAMS_EWALD_SYSTEM_H

#include <array>
#include <cstdint>
#include <vector>

#include "programs/ewald/box.h"

namespace gmx::prim::ewald
{

constexpr int c_maxAtoms = 10'000'000;

struct System
{
    Box box;
    std::vector<std::int64_t> ids;
    std::vector<Vector> positions;
    std::vector<double> charges;
    std::vector<double> masses;            //!< Empty if unknown.
    std::vector<Vector> velocities;        //!< Empty if the atoms are at rest.
    std::vector<std::array<int, 2>> bonds; //!< Indices into the arrays above.

    int size() const { return static_cast<int>(positions.size()); }
};

//! The distance between neighbours in rockSalt().
constexpr double c_rockSaltSpacing = 2.82;
constexpr double c_rockSaltMadelungConstant = 1.747564594633;

//! Returns a cubic crystal of NaCl with an even number of ions along each edge.
System rockSalt(int ionsPerEdge);

} // namespace gmx::prim::ewald

#endif
