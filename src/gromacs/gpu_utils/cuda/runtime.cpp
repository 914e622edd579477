#include "gromacs/gpu_utils/cuda/runtime.h"

#include "gromacs/gpu_utils/errors.h"
#include "gromacs/gpu_utils/message.h"

namespace gmx::prim::detail
{

void failCuda(cudaError_t error, const char* doing)
{
    if (error == cudaErrorMemoryAllocation)
    {
        fail<OutOfMemoryError>("out of memory while ", doing);
    }
    fail<DeviceError>("CUDA failed while ", doing, ": ", cudaGetErrorString(error));
}

} // namespace gmx::prim::detail
