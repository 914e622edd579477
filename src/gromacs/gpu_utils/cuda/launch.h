/*! \internal \file
 * \brief Launches a kernel on a Stream.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_LAUNCH_H
#define MDPRIM_GPU_UTILS_CUDA_LAUNCH_H

#include <cstddef>

#include <cuda_runtime.h>

#include "gromacs/gpu_utils/cuda/gpu_stream.h"
#include "gromacs/gpu_utils/cuda/runtime.h"
#include "gromacs/gpu_utils/stream.h"

namespace gmx::prim::detail
{

struct LaunchShape
{
    dim3 blocks;
    dim3 threads;
    std::size_t sharedBytes = 0;
    /*! \brief Lets the kernel start while the one before it ends, if its loaded image can wait.
     *
     * Each thread must call waitForEarlierKernel() before it touches what earlier work may. So
     * must one thread at least in any case, since the next kernel waits for this one alone.
     */
    bool overlapsEarlier = false;
};

//! Needs the GPU to be current. It throws for this launch alone, not for an engine's old error.
template<typename... Parameters, typename... Arguments>
void launch(const GpuStream& stream, void (*kernel)(Parameters...), const LaunchShape& shape,
            const Arguments&... arguments)
{
    cudaLaunchAttribute overlap{};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    const bool overlaps = shape.overlapsEarlier
                          && stream.factsOf(reinterpret_cast<const void*>(kernel)).mayOverlap;
    const cudaLaunchConfig_t configuration = { shape.blocks,    shape.threads, shape.sharedBytes,
                                               stream.native(), &overlap,      overlaps ? 1U : 0U };
    check(cudaLaunchKernelEx(&configuration, kernel, arguments...), "launching a kernel");
}

//! Launches on the device of \p stream.
template<typename... Parameters, typename... Arguments>
void launch(const Stream& stream, void (*kernel)(Parameters...), const LaunchShape& shape,
            const Arguments&... arguments)
{
    const DeviceScope scope(stream.device());
    launch(GpuStream::of(stream), kernel, shape, arguments...);
}

} // namespace gmx::prim::detail

#endif
