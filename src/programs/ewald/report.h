/*! \internal \file
 * \brief Writes a step's result.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_REPORT_H
#define MDPRIM_PROGRAMS_EWALD_REPORT_H

#include <iosfwd>
#include <string>

#include "programs/ewald/data_file.h"
#include "programs/ewald/step.h"

namespace gmx::prim::ewald
{

//! What is reported beside the result.
struct Run
{
    Device device;
    int ranks;
    const DataFile* file; //!< Null for the rock-salt crystal.
};

void printTable(std::ostream& out, const Run& run, const Result& result);
void printJson(std::ostream& out, const Run& run, const Result& result);

//! Writes `id fx fy fz` lines. A file at \p path is replaced only once all are written.
void writeForces(const std::string& path, const System& system, const Result& result);

} // namespace gmx::prim::ewald

#endif
