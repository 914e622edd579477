/*! \internal \file
 * \brief Finds the pairs that are up to three bonds apart.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_EXCLUSIONS_H
#define MDPRIM_PROGRAMS_EWALD_EXCLUSIONS_H

#include <vector>

#include "programs/ewald/system.h"

namespace gmx::prim::ewald
{

constexpr int c_maxExclusionsPerAtom = 200;

//! Slot i's partners are the slots `partners[starts[i]]` up to `partners[starts[i + 1]]`.
struct Exclusions
{
    //! Throws an InputError for an atom with more than c_maxExclusionsPerAtom partners.
    Exclusions(const System& system, const std::vector<int>& atomOfSlot);

    std::vector<int> starts;
    std::vector<int> partners;
};

} // namespace gmx::prim::ewald

#endif
