#include "gromacs/gpu_utils/cuda/runtime.h"

#include "gromacs/gpu_utils/cuda/driver.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/errors.h"

namespace gmx::prim::detail
{

int capabilityOf(int index)
{
    int major = 0;
    int minor = 0;
    check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, index),
          "describing a GPU");
    check(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, index),
          "describing a GPU");
    return 10 * major + minor;
}

ContextSwitch::ContextSwitch(int gpu) noexcept : gpu_(gpu)
{
    // The runtime's own hold on the context keeps it alive after this scope.
    const Driver* const cuda = driver();
    CUcontext primary = nullptr;
    isSwitched_ = cuda != nullptr && cuda->getCurrentContext(&previous_) == CUDA_SUCCESS
                  && succeeded(cudaInitDevice(gpu, 0, 0))
                  && cuda->retainPrimaryContext(&primary, gpu) == CUDA_SUCCESS;
    if (isSwitched_)
    {
        cuda->setCurrentContext(primary);
    }
}

ContextSwitch::~ContextSwitch()
{
    if (const Driver* const cuda = isSwitched_ ? driver() : nullptr)
    {
        cuda->setCurrentContext(previous_);
        cuda->releasePrimaryContext(gpu_);
    }
}

void failCuda(cudaError_t error, const char* doing)
{
    if (error == cudaErrorMemoryAllocation)
    {
        fail<OutOfMemoryError>("out of memory while ", doing);
    }
    fail<DeviceError>("CUDA failed while ", doing, ": ", cudaGetErrorString(error));
}

} // namespace gmx::prim::detail
