#include "gromacs/gpu_utils/device.h"

#include <ostream>

#include "gromacs/gpu_utils/arrays/checks.h"
#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/gpu_utils/cuda/platform.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/errors.h"
#include "gromacs/gpu_utils/transfer/cpu/simd_kernels.h"

namespace gmx::prim
{

Device Device::gpu(int index)
{
    if (const char* reason = detail::whyGpuIsUnusable(index))
    {
        detail::fail<DeviceError>("cannot use GPU ", index, ": ", reason);
    }
    detail::processUsesGpu().store(true, std::memory_order_relaxed);
    return Device(index);
}

Device Device::best()
{
    const int index = detail::currentGpu();
    return detail::whyGpuIsUnusable(index) == nullptr ? gpu(index) : cpu();
}

std::vector<Device> Device::all()
{
    std::vector<Device> devices = { cpu() };
    for (int index = 0; index < detail::gpuCount(); ++index)
    {
        if (detail::whyGpuIsUnusable(index) == nullptr)
        {
            devices.push_back(gpu(index));
        }
    }
    return devices;
}

std::string Device::describe() const
{
    const int threads = detail::availableThreads();
    const std::string host = std::string("CPU (") + detail::simdLevel() + ", "
                             + std::to_string(threads) + (threads == 1 ? " thread)" : " threads)");
    return isGpu() ? detail::describeGpu(index_) + " with " + host : host;
}

std::ostream& operator<<(std::ostream& out, Device device)
{
    return device.isGpu() ? out << "GPU " << device.index() : out << "CPU";
}

} // namespace gmx::prim
