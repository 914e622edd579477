/*! \internal \file
 * \brief Decides whether strided arrays share memory, exactly, so that interleaved ones pass.
 */
#ifndef MDPRIM_GPU_UTILS_PLANNER_OVERLAP_H
#define MDPRIM_GPU_UTILS_PLANNER_OVERLAP_H

#include <cstddef>

#include "gromacs/gpu_utils/operand.h"
#include "gromacs/gpu_utils/planner/move.h"

namespace gmx::prim::detail
{

struct ByteRange
{
    char* begin = nullptr;
    char* end = nullptr;

    std::size_t size() const { return static_cast<std::size_t>(end - begin); }
    bool overlaps(const ByteRange& other) const { return begin < other.end && other.begin < end; }
};

//! The scalars on one side of a move.
struct Region
{
    Index extents[c_moveAxes];
    Side side;

    //! Returns the least range that holds it; for a split array, that holds the high words.
    ByteRange hull() const;
};

//! Returns the scalars of \p operand, with its components and parts as further axes.
Region regionOf(const Operand& operand);

//! Returns the scalars on \p side of \p move, as if it had no map.
inline Region regionOf(const Move& move, const Side& side)
{
    return { { move.extents[0], move.extents[1], move.extents[2], move.extents[3] }, side };
}

/*! \brief Returns whether two of the region's scalars share a byte.
 *
 * Like overlap(), it gives up with true after a million steps, which only contrived strides need.
 */
bool overlapsItself(const Region& region);

//! Returns whether the regions share a byte.
bool overlap(const Region& a, const Region& b);

} // namespace gmx::prim::detail

#endif
