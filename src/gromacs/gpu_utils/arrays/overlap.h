/*! \internal \file
 * \brief Decides whether strided arrays share memory, exactly, so that interleaved ones pass.
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_OVERLAP_H
#define MDPRIM_GPU_UTILS_ARRAYS_OVERLAP_H

#include <cstddef>

#include "gromacs/gpu_utils/arrays/region.h"

namespace gmx::prim::detail
{

/*! \brief Returns whether two of the region's scalars share a byte.
 *
 * The time does not grow with the extents, only with the strides over their common divisors. Like
 * overlap(), it throws std::invalid_argument past ten million steps, which only contrived ones
 * need.
 */
bool overlapsItself(const Region& region);

//! Returns whether the regions share a byte.
bool overlap(const Region& a, const Region& b);

} // namespace gmx::prim::detail

#endif
