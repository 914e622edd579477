/*! \internal \file
 * \brief The programs' `--device`.
 */
#ifndef MDPRIM_PROGRAMS_CHOOSE_DEVICE_H
#define MDPRIM_PROGRAMS_CHOOSE_DEVICE_H

#include <string>
#include <vector>

#include "gromacs/gpu_utils/device.h"

namespace gmx::prim
{

//! \p choice is `auto`, `cpu` or `gpu`. Ranks take the GPUs in turn.
inline Device chooseDevice(const std::string& choice, int rank)
{
    if (choice == "cpu")
    {
        return Device::cpu();
    }
    const std::vector<Device> devices = Device::all();
    if (devices.size() == 1)
    {
        return choice == "gpu" ? Device::gpu() : Device::cpu(); // gpu() throws the reason.
    }
    return devices[1 + rank % (devices.size() - 1)];
}

} // namespace gmx::prim

#endif
