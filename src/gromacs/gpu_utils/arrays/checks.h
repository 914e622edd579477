/*! \internal \file
 * \brief The checks of arguments that all modules share. Each throws std::invalid_argument.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_CHECKS_H
#define MDPRIM_GPU_UTILS_ARRAYS_CHECKS_H

#include "gromacs/gpu_utils/arrays/region.h"
#include "gromacs/gpu_utils/stream.h"

namespace gmx::prim::detail
{

void requireCount(Index count);

//! Throws unless \p what, which is on \p location, is on \p expected.
void requireDevice(const char* what, Device location, Device expected);

//! Throws unless \p array, which is called \p name, is empty or on the stream's device.
void requireReadable(const Stream& stream, const char* name, const AnyArray& array);

//! Also throws if two of its scalars share an address.
void requireWritable(const Stream& stream, const char* name, const AnyArray& array);

//! Throws if \p what, which is read from \p region, lies in \p written.
void requireOutside(const char* what, const Region& region, const AnyArray& written);

} // namespace gmx::prim::detail

#endif
