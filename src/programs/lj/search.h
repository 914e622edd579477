/*! \internal \file
 * \brief Finds the neighbours of one atom among atoms that are sorted by cell.
 */
#ifndef MDPRIM_PROGRAMS_LJ_SEARCH_H
#define MDPRIM_PROGRAMS_LJ_SEARCH_H

#include <algorithm>

#include "programs/lj/pairs.h"

namespace gmx::prim::lj
{

//! Cells at least half as wide as the list's cutoff, numbered with z fastest.
class CellGrid
{
public:
    static constexpr int c_reach = 2;

    // The margin covers the rounding of a pair's distance.
    explicit CellGrid(double edge) :
        perEdge_(static_cast<int>(edge * c_reach / (c_listCutoff * 1.0001)))
    {}

    MDPRIM_INLINE int perEdge() const { return perEdge_; }
    Index cells() const { return Index{ perEdge_ } * perEdge_ * perEdge_; }
    MDPRIM_INLINE int along(std::uint32_t units) const
    {
        return static_cast<int>(std::uint64_t{ units } * static_cast<std::uint32_t>(perEdge_)
                                >> 32U);
    }
    MDPRIM_INLINE int cellOf(const Site& site) const
    {
        return (along(site.x) * perEdge_ + along(site.y)) * perEdge_ + along(site.z);
    }

private:
    int perEdge_;
};

//! Writes row i of the list, and its length. A full row gets a length above the pitch.
struct Search
{
    //! An atom has 78 neighbours on average, and in this liquid never 100.
    static constexpr int c_pitch = 128;

    CellGrid grid;
    float reachSquare;
    ListKind kind;
    int ownAtoms;
    //! Below this x, counted from `slabStart`, an atom may have ghosts behind it.
    std::uint32_t slabStart, haloWidth;
    const Site* sites;
    const Site* sortedSites;
    const int* cellStarts;
    int* partners;
    int* lengths;

    MDPRIM_INLINE void operator()(Index i) const
    {
        const Site own = sites[i];
        const int edge = grid.perEdge();
        const int width = edge < 2 * CellGrid::c_reach + 1 ? edge : 2 * CellGrid::c_reach + 1;
        const auto wrapped = [edge](int cell)
        { return cell < 0 ? cell + edge : (cell < edge ? cell : cell - edge); };
        const bool looksAhead =
                kind == ListKind::Half && width < edge && own.x - slabStart >= haloWidth;
        const int z = wrapped(grid.along(own.z) - CellGrid::c_reach);
        int* const row = partners + i * c_pitch;
        int length = 0;
        for (int dx = looksAhead ? CellGrid::c_reach : 0; dx < width; ++dx)
        {
            for (int dy = 0; dy < width; ++dy)
            {
                const int x = wrapped(grid.along(own.x) - CellGrid::c_reach + dx);
                const int y = wrapped(grid.along(own.y) - CellGrid::c_reach + dy);
                const int* const column = cellStarts + (x * edge + y) * edge;
                length = addNear(own, column[z], column[z + width < edge ? z + width : edge], row,
                                 length);
                if (z + width > edge)
                {
                    length = addNear(own, column[0], column[z + width - edge], row, length);
                }
            }
        }
        lengths[i] = length < c_pitch ? length : c_pitch + 1;
    }

    MDPRIM_INLINE int addNear(const Site& own, int begin, int end, int* row, int length) const
    {
        for (int place = begin; place < end; ++place)
        {
            const Site other = sortedSites[place];
            const auto ahead = static_cast<std::int32_t>(other.x - own.x);
            const bool isOurs = kind == ListKind::Full
                                        ? other.index != own.index
                                        : (other.index >= ownAtoms) | (ahead > 0)
                                                  | ((ahead == 0) & (other.index > own.index));
            const bool isListed = isOurs & (norm2(separation(own, other)) < reachSquare);
#ifdef __CUDA_ARCH__
            if (isListed && length < c_pitch)
            {
                row[length] = other.index;
            }
#else
            row[length < c_pitch ? length : c_pitch - 1] =
                    other.index; // A branch here would be a guess.
#endif
            length += isListed ? 1 : 0;
        }
        return length;
    }
};

} // namespace gmx::prim::lj

#endif
