/*! \internal \file
 * \brief The shape of the launches that write to an array.
 */
#ifndef MDPRIM_LINEARALGEBRA_CUDA_UPDATE_GRID_H
#define MDPRIM_LINEARALGEBRA_CUDA_UPDATE_GRID_H

#include <algorithm>

#include "gromacs/gpu_utils/cuda/walk_loops.h"
#include "gromacs/linearalgebra/detail/numbers.h"

namespace gmx::prim::detail
{

//! The packets of each operand that a thread loads before it stores one.
constexpr int c_packetsPerThread = 2;

//! Returns the blocks for \p count numbers. Many short blocks keep the memory busier than few long.
inline unsigned blocksToUpdate(Index count, ScalarType type)
{
    constexpr Index c_blockBytes = Index{ c_blockThreads } * c_packetsPerThread * c_packetBytes;
    return static_cast<unsigned>(
            std::min<Index>((count * sizeOf(type) - 1) / c_blockBytes + 1, 1 << 20));
}

} // namespace gmx::prim::detail

#endif
