/*! \internal \file
 * \brief One step of an engine's electrostatics, from host arrays to the device and back.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_STEP_H
#define MDPRIM_PROGRAMS_EWALD_STEP_H

#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "gromacs/gpu_utils/stream.h"
#include "programs/ewald/parameters.h"
#include "programs/ewald/ranks.h"
#include "programs/ewald/system.h"

namespace gmx::prim::ewald
{

enum class Precision
{
    Mixed, //!< Terms in float, sums exact.
    Double
};

struct Settings
{
    Request request;
    //! If empty: mixed where its forces meet the request's accuracy, and otherwise double.
    std::optional<Precision> precision;
    std::optional<double> temperature; //!< To which the velocities are rescaled.
};

//! In LAMMPS's `real` units.
struct Result
{
    Parameters parameters;
    Precision precision;
    Index kVectors;
    double real, reciprocal, self, intramolecular, background, total;
    std::array<double, 6> virial;
    std::optional<double> kinetic, temperature; //!< Unknown if moving atoms have no masses.
    std::vector<Vector> forces;                 //!< In the system's order.
    std::vector<std::pair<std::string, double>> secondsPerStage;
};

//! Every rank passes the whole \p system, does its share, and gets the whole result.
Result runStep(const Stream& stream, const System& system, const Settings& settings,
               const Ranks& ranks = {});

} // namespace gmx::prim::ewald

#endif
