/*! \internal \file
 * \brief Makes a device array from a host container.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_DEVICE_COPY_H
#define MDPRIM_PROGRAMS_EWALD_DEVICE_COPY_H

#include <vector>

#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/transfer.h"

namespace gmx::prim::ewald
{

template<typename T>
DeviceArray<T> deviceCopy(const Stream& stream, const std::vector<T>& values)
{
    DeviceArray<T> array(stream, static_cast<Index>(values.size()));
    upload(stream, viewOf(values), array.view());
    return array;
}

} // namespace gmx::prim::ewald

#endif
