/*! \internal \file
 * \brief The one formula for the place of an item, in packs or not.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_PACKS_H
#define MDPRIM_GPU_UTILS_ARRAYS_PACKS_H

#include <cstdint>

#include "gromacs/math/host_device.h"

namespace gmx::prim::detail
{

/*! \brief Returns the distance from item 0, which has the place \p phase in its pack, to \p item.
 *
 * A pack has 2^shift items that lie \p stride apart. Without packs \p shift is 0, and \p packStride
 * is \p stride.
 */
MDPRIM_HOST_DEVICE inline std::int64_t offsetInPacks(std::int64_t item, std::int64_t stride,
                                                     std::int64_t packStride, std::int64_t phase,
                                                     int shift)
{
    // What a whole pack adds beyond its items' strides is the same for each item of a loop.
    return item * stride
           + ((item + phase) >> shift) * (packStride - stride * (std::int64_t{ 1 } << shift));
}

} // namespace gmx::prim::detail

#endif
