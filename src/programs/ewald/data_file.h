/*! \internal \file
 * \brief Reads LAMMPS data files of `atom_style full` or `charge`.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_DATA_FILE_H
#define MDPRIM_PROGRAMS_EWALD_DATA_FILE_H

#include <iosfwd>
#include <string>

#include "programs/ewald/system.h"

namespace gmx::prim::ewald
{

//! Returns the atoms in the file's order, or throws an InputError with \p name, a line and a cause.
System readDataFile(std::istream& input, const std::string& name);

//! Opens and reads the file at \p path.
System readDataFile(const std::string& path);

} // namespace gmx::prim::ewald

#endif
