/*! \internal \file
 * \brief Recovers the lambda that nvcc hides from the host compiler.
 *
 * In host code nvcc replaces a `__host__ __device__` lambda with a wrapper, which keeps the lambda
 * on the heap and calls it through a pointer. Nothing can then be inlined or vectorised. The
 * wrapper's type does not name the lambda's; only the function that makes the wrapper sees both. So
 * this header specialises that function to make the same wrapper and to record the pair of types.
 *
 * It does so only for lambdas that capture a View. Those cannot precede view.h, as a specialisation
 * requires, and an engine's other lambdas stay as they are. The names are nvcc's internals, the
 * same up to 13.5, and before 12.4 it cannot parse the specialisation. Any other nvcc keeps the
 * call through the pointer.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_LAMBDA_CLOSURE_H
#define MDPRIM_GPU_UTILS_CUDA_LAMBDA_CLOSURE_H

#include <type_traits>

namespace gmx::prim
{

template<typename T>
class View;

namespace detail
{

template<typename T>
inline constexpr bool c_isView = false;
template<typename T>
inline constexpr bool c_isView<View<T>> = true;

//! `get(functor)` returns what the host should call: the lambda in nvcc's wrapper, or the functor.
template<typename Functor, typename = void>
struct HostFunctor
{
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): no caller passes a temporary.
    static const Functor& get(const Functor& functor) { return functor; }
};

} // namespace detail
} // namespace gmx::prim

#if defined(__NVCC__) && defined(__CUDACC_EXTENDED_LAMBDA__)                                       \
        && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1204                               \
        && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ <= 1305
#    define MDPRIM_UNWRAPS_LAMBDAS

namespace gmx::prim::detail
{

#    pragma GCC diagnostic push
#    ifndef __clang__
#        pragma GCC diagnostic ignored "-Wnon-template-friend"
#    endif
#    pragma nv_diagnostic push
#    pragma nv_diag_suppress 445, 1301

//! Declares a function whose return type becomes known once a ClosureRecord defines it.
template<typename Wrapper>
struct ClosureKey
{
    friend auto closureOf(ClosureKey key);
};

template<typename Wrapper, typename Closure>
struct ClosureRecord
{
    friend auto closureOf(ClosureKey<Wrapper> /*key*/)
    {
        return static_cast<const Closure*>(nullptr);
    }
};

#    pragma nv_diagnostic pop
#    pragma GCC diagnostic pop

template<typename Wrapper>
struct HostFunctor<Wrapper,
                   std::void_t<std::enable_if_t<std::is_same_v<decltype(Wrapper::data), void*>>,
                               decltype(closureOf(ClosureKey<Wrapper>()))>>
{
    static const auto& get(const Wrapper& wrapper)
    {
        return *static_cast<decltype(closureOf(ClosureKey<Wrapper>()))>(wrapper.data);
    }
};

template<typename... Captures>
using IfAnyView = std::enable_if_t<(c_isView<std::remove_cv_t<Captures>> || ...), char>;

} // namespace gmx::prim::detail

template<bool IsMutable, bool IsFunction, typename... Captures>
struct __nv_hdl_helper_trait_outer;

template<bool IsMutable, bool IsFunction, typename Tag, typename... Captures>
struct __nv_hdl_create_wrapper_t;

//! The second argument is false, or ill-formed.
template<typename Tag, typename... Captures>
struct __nv_hdl_create_wrapper_t<false, sizeof(gmx::prim::detail::IfAnyView<Captures...>) == 0, Tag,
                                 Captures...>
{
    template<typename Closure>
    static auto __nv_hdl_create_wrapper(Closure&& closure, Captures... captures)
    {
        using Traits = __nv_hdl_helper_trait_outer<false, false, Captures...>;
        using Wrapper = decltype(Traits::template __nv_hdl_helper_trait<Tag, Closure>::get(
                closure, captures...));
        static_assert(sizeof(gmx::prim::detail::ClosureRecord<Wrapper, Closure>) > 0);
        return Wrapper(Tag(), static_cast<Closure&&>(closure), captures...);
    }
};

#endif

#endif
