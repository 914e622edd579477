/*! \internal \file
 * \brief The vector loops of the tiled host task, compiled for each SIMD level.
 */
#ifndef MDPRIM_GPU_UTILS_TRANSFER_CPU_SIMD_KERNELS_H
#define MDPRIM_GPU_UTILS_TRANSFER_CPU_SIMD_KERNELS_H

#include "gromacs/gpu_utils/transfer/cpu/host_copy.h"
#include "gromacs/gpu_utils/transfer/plan/conversion.h"

namespace gmx::prim::detail
{

//! A run is converted in blocks of whole cache lines, with enough scalars for a vector of floats.
constexpr int scalarsPerBlock(Index scalarBytes)
{
    return static_cast<int>(c_lineBytes / (scalarBytes < 4 ? scalarBytes : 4));
}

//! Scalars that follow each other on both sides.
struct DenseConversion
{
    const char* from;
    char* to;
    Index count;
    //! The operation's parameter for each scalar of one period, and of one more block.
    const void* parameters;
    int period;
    //! The first scalar's place in the period.
    int phase;
    CacheUse cacheUse;
};

//! `lanes` runs of `items` words each, which start `pitch` bytes apart.
struct Planes
{
    char* data;
    Index pitch;
    Index items;
    Index lanes;
};

//! The loops for one element operation and its source's word size.
struct SimdKernels
{
    //! Returns whether every value fitted.
    bool (*convert)(const Conversion& conversion, const DenseConversion& run);
    //! Fills \p planes from rows that start \p rowBytes apart, with their lanes side by side.
    void (*splitRows)(const char* rows, Index rowBytes, const Planes& planes);
    //! Writes \p planes as dense rows.
    void (*joinRows)(const Planes& planes, char* rows);
};

//! Returns the loops for a place in ElementOperations, and a source of \p wordBytes.
SimdKernels simdKernels(int operation, int wordBytes);

struct IndexRange
{
    Index lowest;
    Index highest;
};

//! Returns the extremes of \p count integers of 32 bits, or 64 if \p isWide. There is at least one.
IndexRange rangeOfIndices(const char* indices, Index count, bool isWide);

//! Makes this thread's streaming stores visible before its later stores.
void fenceStreamingStores();

//! Returns the name of the SIMD level in use.
const char* simdLevel();

} // namespace gmx::prim::detail

#endif
