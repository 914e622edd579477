/*! \libinternal \file
 * \brief Runs a user's functor for each index, on the stream's device.
 *
 * \inlibraryapi
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_FOR_EACH_H
#define MDPRIM_GPU_UTILS_FOR_EACH_H

#include "gromacs/gpu_utils/layout.h"
#include "gromacs/gpu_utils/stream.h"
#include "gromacs/gpu_utils/trace_range.h"

#ifdef __CUDACC__
#    include "gromacs/gpu_utils/cuda/launch.h"
#endif

//! Keeps what nvcc and the host compiler make of one template from being merged by the linker.
#ifdef __CUDACC__
#    define MDPRIM_COMPILER_NAMESPACE with_cuda
#else
#    define MDPRIM_COMPILER_NAMESPACE host_only
#endif

namespace gmx::prim
{
namespace detail
{

//! Calls `run(context, begin, end)` on parts of [0, count), on threads if that takes long enough.
void forEachRange(Index count, void (*run)(const void*, Index, Index), const void* context);
void requireCount(Index count);
//! Throws because a functor that the host compiler built was given a GPU stream.
[[noreturn]] void failWithoutNvcc(const char* operation);

#ifdef __CUDACC__
template<typename Functor>
__global__ void forEachKernel(Index first, Index end, const Functor functor)
{
    const Index index = first + Index{ blockIdx.x } * blockDim.x + threadIdx.x;
    if (index < end)
    {
        functor(index);
    }
}
#endif

} // namespace detail

inline namespace MDPRIM_COMPILER_NAMESPACE
{

/*! \brief Queues `functor(i)` for each i in [0, count), in no order and concurrently.
 *
 * Mark the functor MDPRIM_HOST_DEVICE and let it capture views by value. To run it on a GPU,
 * compile the calling file with nvcc (and `--extended-lambda` for a lambda). On the CPU, an
 * exception from the functor reaches the caller.
 */
template<typename Functor>
void forEach(const Stream& stream, Index count, const Functor& functor)
{
    const detail::TraceRange range("mdprim::forEach");
    detail::requireCount(count);
    if (!stream.device().isGpu())
    {
        const auto run = [](const void* context, Index begin, Index end)
        {
            const Functor& body = *static_cast<const Functor*>(context);
            for (Index index = begin; index < end; ++index)
            {
                body(index);
            }
        };
        detail::forEachRange(count, run, &functor);
        return;
    }
#ifdef __CUDACC__
    // Small blocks spread a few thousand heavy calls over all multiprocessors.
    const Index threads = count < (1 << 16) ? 64 : 256;
    const Index perLaunch = threads * INT32_MAX;
    for (Index first = 0; first < count; first += perLaunch)
    {
        const Index part = count - first < perLaunch ? count - first : perLaunch;
        const dim3 blocks(static_cast<unsigned>((part + threads - 1) / threads));
        detail::launch(stream, detail::forEachKernel<Functor>,
                       { blocks, dim3(static_cast<unsigned>(threads)) }, first, count, functor);
    }
#else
    detail::failWithoutNvcc("forEach");
#endif
}

} // namespace MDPRIM_COMPILER_NAMESPACE
} // namespace gmx::prim

#endif
