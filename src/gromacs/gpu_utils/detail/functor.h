/*! \internal \file
 * \brief What the calls that take a user's functor share.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_DETAIL_FUNCTOR_H
#define MDPRIM_GPU_UTILS_DETAIL_FUNCTOR_H

#include <type_traits>

#include "gromacs/math/element_traits.h"

//! Keeps what nvcc and the host compiler make of one template from being merged by the linker.
#ifdef __CUDACC__
#    define MDPRIM_COMPILER_NAMESPACE with_cuda
#else
#    define MDPRIM_COMPILER_NAMESPACE host_only
#endif

namespace gmx::prim::detail
{

#ifdef __CUDACC_EXTENDED_LAMBDA__
template<typename Functor>
constexpr bool c_isDeviceOnly = __nv_is_extended_device_lambda_closure_type(Functor);
template<typename Functor>
constexpr bool c_isExtendedLambda = __nv_is_extended_host_device_lambda_closure_type(Functor);
#else
template<typename Functor>
constexpr bool c_isDeviceOnly = false;
template<typename Functor>
constexpr bool c_isExtendedLambda = false;
#endif

template<typename Functor, typename... Arguments>
using IsFunctor = std::conjunction<std::bool_constant<!c_isDeviceOnly<Functor>>,
                                   std::is_invocable<const Functor&, Arguments...>>;

//! Returns whether \p Functor suits. If not, it stops the compilation, and the caller adds no
//! errors.
template<typename Functor, typename... Arguments>
constexpr bool requireFunctor()
{
    static_assert(!c_isDeviceOnly<Functor>,
                  "Mark the lambda MDPRIM_HOST_DEVICE, not __device__: a CPU stream runs it too");
    static_assert(c_isDeviceOnly<Functor> || IsFunctor<Functor, Arguments...>::value,
                  "The functor must not be mutable, and takes the index; over Segments the segment "
                  "and the index; in scatter() then a const ScatterAdder&");
    return IsFunctor<Functor, Arguments...>::value;
}

//! What a functor returns. Any type lets the compilation reach the message of requireFunctor().
template<typename Functor, typename... Arguments>
using ReturnedBy =
        Plain<typename std::conditional_t<IsFunctor<Functor, Arguments...>::value,
                                          std::invoke_result<const Functor&, Arguments...>,
                                          std::common_type<float>>::type>;

} // namespace gmx::prim::detail

#endif
