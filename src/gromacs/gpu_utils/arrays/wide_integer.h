/*! \internal \file
 * \brief Integer arithmetic that cannot wrap, and the way back to an array's type.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_WIDE_INTEGER_H
#define MDPRIM_GPU_UTILS_ARRAYS_WIDE_INTEGER_H

#include <type_traits>

#include "gromacs/math/host_device.h"

namespace gmx::prim::detail
{

//! Holds any sum of 64-bit integers, signed or not, that memory can hold.
__extension__ using WideInteger = __int128;

//! Returns the nearest \p Integer, and clears \p fits if that is not \p value.
template<typename Integer>
MDPRIM_HOST_DEVICE Integer saturated(WideInteger value, bool* fits)
{
    constexpr int c_valueBits = 8 * sizeof(Integer) - (std::is_signed_v<Integer> ? 1 : 0);
    constexpr WideInteger c_highest = (WideInteger{ 1 } << c_valueBits) - 1;
    constexpr WideInteger c_lowest = std::is_signed_v<Integer> ? -c_highest - 1 : 0;
    if (value < c_lowest || value > c_highest)
    {
        *fits = false;
        value = value < 0 ? c_lowest : c_highest;
    }
    return static_cast<Integer>(value);
}

} // namespace gmx::prim::detail

#endif
