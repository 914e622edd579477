/*! \internal \file
 * \brief Checks that no member of a batch writes what another uses, without trying every pair.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_PLAN_FOOTPRINTS_H
#define MDPRIM_GPU_UTILS_TRANSFER_PLAN_FOOTPRINTS_H

#include <cstddef>
#include <memory_resource>
#include <vector>

#include "gromacs/gpu_utils/arrays/region.h"

namespace gmx::prim::detail
{

//! All of an array that a transfer's map lets it reach.
struct Footprint
{
    Region region;
    //! The place of its transfer in the batch.
    std::size_t member;
    bool isWritten;
};

//! Throws std::invalid_argument if one that is written overlaps itself or another.
void requireApart(const std::pmr::vector<Footprint>& footprints);

} // namespace gmx::prim::detail

#endif
