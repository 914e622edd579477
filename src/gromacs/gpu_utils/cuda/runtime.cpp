#include "gromacs/gpu_utils/cuda/runtime.h"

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

void failCuda(cudaError_t error, const char* doing)
{
    if (error == cudaErrorMemoryAllocation)
    {
        fail<OutOfMemoryError>("out of memory while ", doing);
    }
    fail<DeviceError>("CUDA failed while ", doing, ": ", cudaGetErrorString(error));
}

} // namespace gmx::prim::detail
