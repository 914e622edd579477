/*! \libinternal \file
 * \brief Runs a user's functor for each index, on the stream's device.
 *
 * \inlibraryapi
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_FOR_EACH_H
#define MDPRIM_GPU_UTILS_FOR_EACH_H

#include "gromacs/gpu_utils/arrays/checks.h"
#include "gromacs/gpu_utils/cpu/functor_loop.h"
#include "gromacs/gpu_utils/cpu/ranges.h"
#include "gromacs/gpu_utils/detail/back_end.h"
#include "gromacs/gpu_utils/detail/functor.h"
#include "gromacs/gpu_utils/detail/trace_range.h"
#include "gromacs/gpu_utils/layout.h"
#include "gromacs/gpu_utils/stream.h"

#ifdef __CUDACC__
#    include "gromacs/gpu_utils/cuda/launch.h"
#    include "gromacs/gpu_utils/cuda/pick_kernel.h"
#endif

namespace gmx::prim
{
namespace detail
{

struct CallEach
{
    template<typename Functor>
    MDPRIM_FLATTEN void operator()(const Functor& functor, Index begin, Index end) const
    {
        for (Index index = begin; index < end; ++index)
        {
            functor(index);
        }
    }
};

template<typename Functor>
void forEachOnGpu(const Stream& stream, Index count, const Functor& functor);

#ifdef __CUDACC__
template<typename Functor, bool HasDenseViews>
__global__ void forEachKernel(Index first, Index end, const Functor functor)
{
    if constexpr (HasDenseViews)
    {
        assumeLacksForm<ViewForm::General>(functor);
    }
    const Index index = first + Index{ blockIdx.x } * blockDim.x + threadIdx.x;
    if (index < end)
    {
        functor(index);
    }
}

template<typename Functor>
void forEachOnGpu(const Stream& stream, Index count, const Functor& functor)
{
    const auto kernel = pickKernel(functor, [](auto isDense)
                                   { return forEachKernel<Functor, decltype(isDense)::value>; });
    // Small blocks spread a few thousand heavy calls over all multiprocessors.
    const Index threads = count < (1 << 16) ? 64 : 256;
    const Index perLaunch = threads * INT32_MAX;
    for (Index first = 0; first < count; first += perLaunch)
    {
        const Index part = count - first < perLaunch ? count - first : perLaunch;
        const dim3 blocks(static_cast<unsigned>((part + threads - 1) / threads));
        launch(stream, kernel, { blocks, dim3(static_cast<unsigned>(threads)) }, first, count,
               functor);
    }
}
#endif

} // namespace detail

inline namespace MDPRIM_COMPILER_NAMESPACE
{

/*! \brief Queues `functor(i)` for each i in [0, count), in no order and concurrently.
 *
 * Mark the functor MDPRIM_HOST_DEVICE and let it capture views by value. To run it on a GPU,
 * compile the calling file with nvcc and the flags of \ref page_kernels. On the CPU, an
 * exception from the functor reaches the caller.
 */
template<typename Functor>
void forEach(const Stream& stream, Index count, const Functor& functor)
{
    if constexpr (detail::requireFunctor<Functor, Index>())
    {
        const detail::TraceRange range("mdprim::forEach");
        detail::requireCount(count);
        const auto run = [&functor](Index begin, Index end)
        { detail::runLoop(functor, begin, end, detail::CallEach()); };
        detail::onBackEnd<detail::c_callerHasCuda>(
                stream, [&] { detail::forEachRange(count, run); },
                [&](const auto& gpu) { detail::forEachOnGpu(gpu, count, functor); });
    }
}

} // namespace MDPRIM_COMPILER_NAMESPACE
} // namespace gmx::prim

#endif
