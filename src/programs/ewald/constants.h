/*! \internal \file
 * \brief Mathematical constants, and the physical ones of LAMMPS's `real` units.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_CONSTANTS_H
#define MDPRIM_PROGRAMS_EWALD_CONSTANTS_H

namespace gmx::prim::ewald
{

constexpr double c_pi = 3.14159265358979323846;
constexpr double c_twoOverSqrtPi = 1.12837916709551257390;

//! Turns e^2/Å into kcal/mol. The kernels leave it out.
constexpr double c_coulomb = 332.06371;
//! Turns g/mol (Å/fs)^2 into kcal/mol.
constexpr double c_massVelocitySquared = 48.88821291 * 48.88821291;
//! In kcal/mol/K.
constexpr double c_boltzmann = 0.0019872067;

} // namespace gmx::prim::ewald

#endif
