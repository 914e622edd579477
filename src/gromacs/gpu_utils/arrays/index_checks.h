/*! \internal \file
 * \brief What a checked build does when a view is indexed.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_INDEX_CHECKS_H
#define MDPRIM_GPU_UTILS_ARRAYS_INDEX_CHECKS_H

#include <cstdio>

#include "gromacs/gpu_utils/device.h"
#include "gromacs/gpu_utils/layout.h"

namespace gmx::prim::detail
{

/*! \brief Whether this file is compiled with checks.
 *
 * Use it only as a default template argument. The checked function and the unchecked one then have
 * different names, so the linker cannot take one for the other.
 */
#if defined(MDPRIM_CHECKED) || !defined(NDEBUG)
constexpr bool c_isChecked = true;
#else
constexpr bool c_isChecked = false;
#endif

//! What is wrong with an access.
enum class Misuse
{
    Side,    //!< The memory is the host's and the code a kernel's, or the reverse.
    NotList, //!< `[]` on more than one axis.
    Rank,    //!< An index other than 0 on an axis that the view lacks.
    Range,
    Gaps //!< Iterators of a view that is not dense.
};

[[noreturn]] void failAccessOnHost(Misuse misuse, const void* data, const Layout& layout,
                                   Device device, int axis, Index index);

#ifdef __CUDACC__
//! Prints one line, however many threads fail, and ends the kernel with an error.
inline __device__ __noinline__ void failAccessInKernel(Misuse misuse, const void* data,
                                                       const Layout layout, int axis, Index index)
{
    static int s_isReported = 0;
    if (atomicExch(&s_isReported, 1) != 0)
    {
        asm volatile("exit;"); // A trap here could cut off the thread that prints.
    }
    const auto extent = [&](int a) { return static_cast<long long>(layout.extent(a)); };
    const char* const problems[] = { "it is in host memory", "[] needs a view with one axis",
                                     "it lacks that axis; a vector's component is view[i][c]",
                                     "the index is out of range",
                                     "only a dense view has iterators" };
    printf("mdprim: a kernel used index %lld on axis %d, of extent %lld, of the %d-D view of "
           "%lld x %lld x %lld at %p, but %s\n",
           static_cast<long long>(index), axis, extent(axis), layout.rank(), extent(0), extent(1),
           extent(2), data, problems[static_cast<int>(misuse)]);
    __trap();
}
#endif

template<typename AnyView>
MDPRIM_HOST_DEVICE void failAccess(Misuse misuse, const AnyView& view, int axis, Index index)
{
    const void* const data = const_cast<const typename AnyView::value_type*>(view.data());
#ifdef __CUDA_ARCH__
    failAccessInKernel(misuse, data, view.layout(), axis, index);
#else
    failAccessOnHost(misuse, data, view.layout(), view.device(), axis, index);
#endif
}

//! Fails unless the running code can reach element (\p i, \p j, \p k) of \p view.
template<typename AnyView>
MDPRIM_HOST_DEVICE void checkAccess(const AnyView& view, Index i, Index j, Index k)
{
    const Index indices[] = { i, j, k };
    for (int axis = 0; axis < Layout::c_maxRank; ++axis)
    {
        if (indices[axis] < 0 || indices[axis] >= view.layout().extent(axis))
        {
            failAccess(axis < view.layout().rank() ? Misuse::Range : Misuse::Rank, view, axis,
                       indices[axis]);
        }
    }
#ifdef __CUDA_ARCH__
    if (!view.device().isGpu())
#else
    if (view.device().isGpu())
#endif
    {
        failAccess(Misuse::Side, view, 0, i);
    }
}

} // namespace gmx::prim::detail

#endif
