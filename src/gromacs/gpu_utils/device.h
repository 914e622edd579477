/*! \libinternal \file
 * \brief Names the processor that runs an operation or holds an array.
 *
 * \inlibraryapi
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_DEVICE_H
#define MDPRIM_GPU_UTILS_DEVICE_H

#include <iosfwd>
#include <string>
#include <vector>

#include "gromacs/math/host_device.h"

namespace gmx::prim
{

//! \libinternal \brief The CPU with its host memory, or one GPU. A small value that owns nothing.
class Device
{
public:
    //! Returns the CPU.
    MDPRIM_HOST_DEVICE static constexpr Device cpu() { return Device(-1); }
    //! Returns the GPU with CUDA's ordinal \p index, or throws DeviceError with the reason why not.
    static Device gpu(int index = 0);
    //! Returns CUDA's current GPU if this build can run on it, and otherwise the CPU.
    static Device best();
    //! Returns the CPU, then each GPU that this build can run on.
    static std::vector<Device> all();

    //! Returns whether this is a GPU.
    MDPRIM_HOST_DEVICE constexpr bool isGpu() const { return index_ >= 0; }
    //! Returns CUDA's ordinal, or -1 for the CPU.
    MDPRIM_HOST_DEVICE constexpr int index() const { return index_; }
    //! Returns a line for a log: a GPU's name and memory, then the host's SIMD level and threads.
    std::string describe() const;

    //! Returns whether both name the same processor.
    friend constexpr bool operator==(Device a, Device b) { return a.index_ == b.index_; }
    //! Returns whether they name different processors.
    friend constexpr bool operator!=(Device a, Device b) { return !(a == b); }

private:
    MDPRIM_HOST_DEVICE constexpr explicit Device(int index) : index_(index) {}

    int index_;
};

//! Prints "CPU" or "GPU n".
std::ostream& operator<<(std::ostream& out, Device device);

} // namespace gmx::prim

#endif
