/*! \internal \file
 * \brief The one fork between the CPU and CUDA.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_DETAIL_BACK_END_H
#define MDPRIM_GPU_UTILS_DETAIL_BACK_END_H

#include "gromacs/gpu_utils/stream.h"

namespace gmx::prim::detail
{

//! For the library's own sources.
#ifdef MDPRIM_HAVE_CUDA
constexpr bool c_libraryHasCuda = true;
#else
constexpr bool c_libraryHasCuda = false;
#endif

//! For templates that make a kernel of a user's functor.
#ifdef __CUDACC__
constexpr bool c_callerHasCuda = true;
#else
constexpr bool c_callerHasCuda = false;
#endif

[[noreturn]] void failWithoutNvcc();

//! Calls `onCpu()` or `onGpu(stream)`. Without \p HasCuda, what \p onGpu calls need not be defined.
template<bool HasCuda, typename OnCpu, typename OnGpu>
void onBackEnd(const Stream& stream, const OnCpu& onCpu, [[maybe_unused]] const OnGpu& onGpu)
{
    if (!stream.device().isGpu())
    {
        onCpu();
    }
    else if constexpr (HasCuda)
    {
        onGpu(stream);
    }
    else
    {
        failWithoutNvcc();
    }
}

} // namespace gmx::prim::detail

#endif
