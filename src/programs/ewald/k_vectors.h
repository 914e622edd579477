/*! \internal \file
 * \brief Lists the wave vectors of the reciprocal sum.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_K_VECTORS_H
#define MDPRIM_PROGRAMS_EWALD_K_VECTORS_H

#include <cstdint>
#include <vector>

#include "programs/ewald/box.h"
#include "programs/ewald/lanes.h"

namespace gmx::prim::ewald
{

constexpr int c_maxKVectors = 10'000'000;

/*! \brief The wave vectors with (h, k, l) and (h, k, -l) periods along the box's edges, for the
 * eight l of one chunk. They share most of their arithmetic.
 */
struct alignas(16) Tile
{
    int h, k, chunk;
    unsigned members; //!< Bit `lane` says that +l is in the sum, and bit `8 + lane` that -l is.

    MDPRIM_HOST_DEVICE int l(int lane) const { return chunk * c_lanes + lane; }
    //! \p member counts as the bits of members do.
    MDPRIM_HOST_DEVICE Vector periods(int member) const
    {
        return Vector(h, k, member < c_lanes ? l(member) : -l(member - c_lanes));
    }
};

//! One of each pair of opposite wave vectors with 0 < |k| <= kcut.
struct KVectors
{
    //! Throws an InputError, at once, if there would be more than about c_maxKVectors.
    KVectors(const Box& box, double kcut);

    Vec3<int> mostPeriods;
    std::vector<Tile> tiles; //!< Sorted by chunk.
    std::int64_t count = 0;
};

} // namespace gmx::prim::ewald

#endif
