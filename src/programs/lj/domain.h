/*! \internal \file
 * \brief One rank's slab of the box: which atoms it owns, and which it sees as ghosts.
 */
#ifndef MDPRIM_PROGRAMS_LJ_DOMAIN_H
#define MDPRIM_PROGRAMS_LJ_DOMAIN_H

#include <vector>

#include "gromacs/gpu_utils/device_array.h"
#include "programs/lj/ranks.h"
#include "programs/lj/site.h"

namespace gmx::prim::lj
{

class Domain
{
public:
    Domain(const Stream& stream, const Ranks& ranks, const Box& box);

    MDPRIM_HOST_DEVICE static int ownerOf(const Site& site, int ranks)
    {
        return static_cast<int>(std::uint64_t{ site.x } * static_cast<std::uint32_t>(ranks) >> 32U);
    }

    //! Returns the least x of the slab of \p rank, in the sites' units.
    std::uint32_t slabStart(int rank) const
    {
        return static_cast<std::uint32_t>(
                ((static_cast<std::uint64_t>(rank) << 32U) + ranks_.count() - 1) / ranks_.count());
    }
    //! Returns how far ghosts reach, in the sites' units.
    std::uint32_t haloWidth() const { return haloWidth_; }

    //! Sends each atom to the rank whose slab it is in.
    void migrate(DeviceArray<Atom>* atoms);

    //! Chooses which of \p sites other ranks need, and appends those that they choose for this one.
    void findGhosts(DeviceArray<Site>* sites);

    //! Brings the ghosts at the end of \p sites up to date.
    void updateGhosts(DeviceArray<Site>* sites);

private:
    Stream stream_;
    const Ranks& ranks_;
    Box box_;
    std::uint32_t haloWidth_;
    DeviceArray<int> keys_, order_, sentIndices_;
    DeviceArray<Atom> sortedAtoms_;
    DeviceArray<Site> sentSites_;
    std::vector<int> sentStarts_, ghostStarts_;
    std::vector<Site> outgoing_, incoming_;
};

} // namespace gmx::prim::lj

#endif
