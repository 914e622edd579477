/*! \internal \file
 * \brief The command line of mdprim-ewald.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_COMMAND_H
#define MDPRIM_PROGRAMS_EWALD_COMMAND_H

#include <iosfwd>

#include "programs/ewald/ranks.h"

namespace gmx::prim::ewald
{

//! Runs the program and returns its exit status. Every rank reports errors; rank 0 writes the rest.
int runCommand(int argc, const char* const* argv, std::ostream& out, std::ostream& errors,
               const Ranks& ranks = {});

} // namespace gmx::prim::ewald

#endif
