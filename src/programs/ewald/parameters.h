/*! \internal \file
 * \brief Chooses Ewald's parameters.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_PARAMETERS_H
#define MDPRIM_PROGRAMS_EWALD_PARAMETERS_H

#include <optional>

#include "programs/ewald/box.h"

namespace gmx::prim::ewald
{

//! What the user asked for. Each value is above zero, and the accuracy below one.
struct Request
{
    double accuracy = 1e-6;
    std::optional<double> alpha, cutoff, kcut;
};

struct Parameters
{
    double alpha;  //!< The inverse width of the screening charges, in 1/Å.
    double cutoff; //!< Pairs nearer than this are summed in real space, in Å.
    double kcut;   //!< Vectors up to this long are summed in reciprocal space, in 1/Å.

    //! Returns the larger of the Gaussian factors at which the two sums end.
    double accuracy() const;
};

//! Fills in what \p request leaves open. Throws an InputError for a cutoff too long for the box.
Parameters chooseParameters(const Request& request, const Box& box, int atoms);

} // namespace gmx::prim::ewald

#endif
