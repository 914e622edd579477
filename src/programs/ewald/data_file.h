/*! \internal \file
 * \brief Reads LAMMPS data files of `atom_style full` or `charge`.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_DATA_FILE_H
#define MDPRIM_PROGRAMS_EWALD_DATA_FILE_H

#include <iosfwd>
#include <optional>
#include <string>

#include "programs/ewald/atom_style.h"
#include "programs/ewald/system.h"
#include "programs/ewald/units.h"

namespace gmx::prim::ewald
{

//! What a LAMMPS input script would say about a data file. Each is empty where nobody says.
struct DataFormat
{
    std::optional<AtomStyle> atomStyle;
    std::optional<Units> units;
};

struct DataFile
{
    System system; //!< In the file's order, and converted to `real` units.
    AtomStyle atomStyle;
    std::optional<Units> units; //!< If empty, the file was taken to be in `real` ones.
};

//! Reads \p input, or throws an InputError with \p name, a line and a cause.
DataFile readDataFile(std::istream& input, const std::string& name, const DataFormat& given = {});

//! Opens and reads the file at \p path, which may be gzipped.
DataFile readDataFile(const std::string& path, const DataFormat& given = {});

} // namespace gmx::prim::ewald

#endif
