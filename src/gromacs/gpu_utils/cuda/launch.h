/*! \internal \file
 * \brief Launches a kernel on a Stream.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_LAUNCH_H
#define MDPRIM_GPU_UTILS_CUDA_LAUNCH_H

#include <cstddef>

#include <cuda_runtime.h>

#include "gromacs/gpu_utils/cuda/runtime.h"
#include "gromacs/gpu_utils/stream.h"

namespace gmx::prim::detail
{

struct LaunchShape
{
    dim3 blocks;
    dim3 threads;
    std::size_t sharedBytes = 0;
    //! Lets the kernel start while the one before it ends. It must call waitForEarlierKernel().
    bool overlapsEarlier = false;
};

//! Launches on the current device. It throws for this launch alone, not for an engine's old error.
template<typename... Parameters, typename... Arguments>
void launch(cudaStream_t stream, void (*kernel)(Parameters...), const LaunchShape& shape,
            const Arguments&... arguments)
{
    cudaLaunchAttribute overlap{};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t configuration = { shape.blocks,      shape.threads,
                                               shape.sharedBytes, stream,
                                               &overlap,          shape.overlapsEarlier ? 1U : 0U };
    check(cudaLaunchKernelEx(&configuration, kernel, arguments...), "launching a kernel");
}

//! Launches on the device of \p stream.
template<typename... Parameters, typename... Arguments>
void launch(const Stream& stream, void (*kernel)(Parameters...), const LaunchShape& shape,
            const Arguments&... arguments)
{
    const DeviceScope scope(stream.device());
    launch(stream.native(), kernel, shape, arguments...);
}

} // namespace gmx::prim::detail

#endif
