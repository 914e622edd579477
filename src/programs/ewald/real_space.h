/*! \internal \file
 * \brief Ewald's sums over pairs: the screened one, and the correction for excluded pairs.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_REAL_SPACE_H
#define MDPRIM_PROGRAMS_EWALD_REAL_SPACE_H

#include "gromacs/gpu_utils/stream.h"
#include "gromacs/gpu_utils/view.h"
#include "gromacs/math/exact_sum.h"
#include "gromacs/reduction/scatter_sum.h"
#include "programs/ewald/atom.h"
#include "programs/ewald/cells.h"
#include "programs/ewald/exclusions.h"
#include "programs/ewald/parameters.h"

namespace gmx::prim::ewald
{

//! The slots that a rank works on.
struct Share
{
    Index first, count;
};

//! A rank's parts of the sums over pairs.
struct PairTerms
{
    ExactSum<double> real, intramolecular; //!< In e^2/Å.
    //! Of each screened force over its distance: how strongly the forces answer a displacement.
    ExactSum<double> stiffnessSquared;
};

/*! \brief Adds the forces of the pairs that belong to \p share, in e^2/Å^2.
 *
 * \p atoms holds all slots, on the stream's device.
 */
template<typename Real>
PairTerms addPairForces(const Stream& stream, const Box& box, const Parameters& parameters,
                        const Cells& cells, const Exclusions& exclusions,
                        View<const Atom<Real>> atoms, Share share, ScatterSum& forces);

} // namespace gmx::prim::ewald

#endif
