/*! \internal \file
 * \brief An atom as the kernels see it.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_ATOM_H
#define MDPRIM_PROGRAMS_EWALD_ATOM_H

#include "gromacs/math/vec3.h"

namespace gmx::prim::ewald
{

//! A position with the charge in its fourth lane, which a GPU reads in one access.
template<typename Real>
struct alignas(16) Atom
{
    Real x, y, z, w;

    MDPRIM_HOST_DEVICE Vec3<Real> position() const { return { x, y, z }; }
    MDPRIM_HOST_DEVICE Real charge() const { return w; }
};

} // namespace gmx::prim::ewald

#endif
