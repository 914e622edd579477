/*! \internal \file
 * \brief Sorts atoms into cells, so that neighbours in space are neighbours in memory.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_CELLS_H
#define MDPRIM_PROGRAMS_EWALD_CELLS_H

#include <vector>

#include "programs/ewald/box.h"

namespace gmx::prim::ewald
{

//! Up to eight consecutive slots of one column of cells.
struct Cluster
{
    int first, count;
    int a, b;          //!< The column.
    int cFirst, cLast; //!< Its lowest and highest cell in that column.
};

//! A grid along the box's edges: columns about a cluster wide, cut into cells of about one atom.
struct Cells
{
    //! \p positions lie in the box that is centred on zero.
    Cells(const Box& box, const std::vector<Vector>& positions, double cutoff);

    Vec3<int> counts;
    Vec3<int> reach;             //!< How many cells apart two atoms within the cutoff can be.
    std::vector<int> atomOfSlot; //!< The atoms, cell by cell, with the third edge running fastest.
    std::vector<int> starts;     //!< Each cell's first slot, then the number of slots.
    std::vector<Cluster> clusters;
};

} // namespace gmx::prim::ewald

#endif
