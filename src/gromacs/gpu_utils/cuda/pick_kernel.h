/*! \internal \file
 * \brief Chooses between the kernels for a functor's dense views and for any.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_PICK_KERNEL_H
#define MDPRIM_GPU_UTILS_CUDA_PICK_KERNEL_H

#include <type_traits>

#include "gromacs/gpu_utils/arrays/view_form.h"
#include "gromacs/gpu_utils/detail/functor.h"

namespace gmx::prim::detail
{

template<typename Functor>
inline constexpr bool c_mayHoldLambda = c_isExtendedLambda<Functor>;
template<template<typename...> class Wrapper, typename... Parts>
inline constexpr bool c_mayHoldLambda<Wrapper<Parts...>> = (c_mayHoldLambda<Parts> || ...);

/*! \brief Returns `kernelFor(std::true_type())` if \p functor has only dense views, and otherwise
 * that of false.
 */
template<typename Functor, typename KernelFor>
auto pickKernel(const Functor& functor, const KernelFor& kernelFor)
{
    // A lambda has another size on the host, and both passes must make the same kernels.
    if constexpr (c_mayHoldLambda<Functor> || c_hasRoomForView<Functor>)
    {
        if (!lacksForm(functor, ViewForm::General))
        {
            return kernelFor(std::false_type());
        }
    }
    return kernelFor(std::true_type());
}

/*! \brief Calls \p functor in a kernel that pickKernel() chose.
 *
 * In a loop the compiler keeps an assumption only about a copy that is made beside its use.
 */
template<bool HasDenseViews, typename Functor, typename... Arguments>
__device__ __forceinline__ auto callPicked(const Functor& functor, const Arguments&... arguments)
{
    if constexpr (HasDenseViews)
    {
        const Functor copy = functor;
        assumeLacksForm<ViewForm::General>(copy);
        return copy(arguments...);
    }
    else
    {
        return functor(arguments...);
    }
}

} // namespace gmx::prim::detail

#endif
