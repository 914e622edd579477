/*! \internal \file
 * \brief The checks of arguments that all modules share. Each throws std::invalid_argument.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_CHECKS_H
#define MDPRIM_GPU_UTILS_ARRAYS_CHECKS_H

#include <atomic>

#include "gromacs/gpu_utils/arrays/allocation.h"
#include "gromacs/gpu_utils/arrays/region.h"
#include "gromacs/gpu_utils/cuda/platform.h"
#include "gromacs/gpu_utils/stream.h"

namespace gmx::prim::detail
{

void requireCount(Index count);

//! Throws unless \p what, which is on \p location, is on \p expected.
void requireDevice(const char* what, Device location, Device expected);

//! Whether a GPU's Device has been made. Until then no call asks CUDA about an address.
inline std::atomic<bool>& processUsesGpu()
{
    static std::atomic<bool> s_usesGpu = false;
    return s_usesGpu;
}

//! Throws if \p what, which a view places on the host, is in the memory of a GPU.
inline void requireHostAddress(const char* what, const void* data)
{
    if (processUsesGpu().load(std::memory_order_relaxed))
    {
        requireAddressOn(Device::cpu(), what, data);
    }
}

/*! \brief Admits an operand that is on the host or on the stream's device, and not empty.
 *
 * A whole DeviceArray, which has an \p owner, makes \p stream wait for its conflicting uses on
 * other streams. Anything else throws if \p data is not in the memory of \p location.
 */
void beginUse(const Stream& stream, const char* name, const void* data, Device location,
              MemoryRecord* owner, Access access);
//! Does so unless \p array is empty.
void beginUse(const Stream& stream, const char* name, const AnyArray& array, Access access);

//! Throws unless \p array is empty or on the stream's device, and then calls beginUse().
void requireReadable(const Stream& stream, const char* name, const AnyArray& array);

//! Also throws if two of its scalars share an address.
void requireWritable(const Stream& stream, const char* name, const AnyArray& array);

//! Throws if \p what, which is read from \p region, lies in \p written.
void requireOutside(const char* what, const Region& region, const AnyArray& written);

} // namespace gmx::prim::detail

#endif
