/*! \internal \file
 * \brief Finds the units that a data file states.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_UNITS_H
#define MDPRIM_PROGRAMS_EWALD_UNITS_H

#include <cstdint>
#include <optional>

#include "programs/ewald/data_header.h"

namespace gmx::prim::ewald
{

//! LAMMPS's two systems with Å, e and g/mol. In a data file, only their velocities differ.
enum class Units : std::uint8_t
{
    Real,
    Metal
};

inline const char* nameOf(Units units)
{
    return units == Units::Real ? "real" : "metal";
}

//! Returns the unit of time, in fs.
inline double femtosecondsOf(Units units)
{
    return units == Units::Real ? 1 : 1000;
}

/*! \brief Returns the units that the \p header's remarks state, or else the \p given ones, if any.
 *
 * Refuses LAMMPS's other systems, and \p given ones that the file contradicts. A statement that is
 * unclear needs \p given ones.
 */
std::optional<Units> chooseUnits(const LineReader& lines, const DataHeader& header,
                                 std::optional<Units> given);

} // namespace gmx::prim::ewald

#endif
