/*! \internal \file
 * \brief Compiles a CPU loop over a user's functor so that it runs as a loop over pointers would.
 *
 * `runLoop(functor, begin, end, loop)` calls `loop(copy, begin, end)` once. Call it on each thread,
 * for each range:
 *
 * \code
 * runLoop(functor, begin, end, [](const auto& f, Index first, Index last) MDPRIM_FLATTEN
 *         { for (Index i = first; i < last; ++i) { f(i); } });
 * \endcode
 *
 * - `copy` is the lambda itself, out of nvcc's wrapper (cuda/lambda_closure.h), so it is inlined.
 * - It is a local variable, so no store can change what it captured. \p loop should likewise
 * capture by value, and keep its sums in locals until it ends.
 * - \p loop is compiled for functors whose views are all xyz rows, for those that have lists too,
 * and for any others (arrays/view_form.h). In the first two, indexing is pointer arithmetic.
 * - On x86-64 those two use AVX2 whatever the file's flags. That brings no fused multiply-add, and
 * so changes no bit. A CPU without AVX2 takes the third.
 *
 * Call it from a template, since nvcc resolves the types in other code before it wraps a lambda. A
 * kernel gets the same indexing from assumeLacksForm(), as in forEachKernel().
 *
 * There is no `ivdep` or `omp simd`: they would let vector lanes share a functor's local arrays.
 * The compiler compares the arrays' addresses before the loop instead.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_CPU_FUNCTOR_LOOP_H
#define MDPRIM_GPU_UTILS_CPU_FUNCTOR_LOOP_H

#include <type_traits>

#include "gromacs/gpu_utils/arrays/view_form.h"
#include "gromacs/gpu_utils/cuda/lambda_closure.h"

//! Inlines what a function calls. Clang goes one level deep, so the loop's own lambda needs it too.
#define MDPRIM_FLATTEN __attribute__((flatten))

// Under fast-math a wider vector could change the bits, which would then depend on the machine.
#if defined(__x86_64__) && !defined(__AVX2__) && !defined(__FAST_MATH__)                           \
        && !defined(__ASSOCIATIVE_MATH__) && !defined(__CUDA_ARCH__)
#    define MDPRIM_WIDE_TARGET __attribute__((target("avx2")))
#    define MDPRIM_HAS_WIDE_TARGET __builtin_cpu_supports("avx2")
#else
#    define MDPRIM_WIDE_TARGET
#    define MDPRIM_HAS_WIDE_TARGET true
#endif

namespace gmx::prim::detail
{

//! Runs \p loop on a \p functor whose views have none of the \p Absent forms.
template<ViewForm... Absent, typename Functor, typename Loop>
MDPRIM_WIDE_TARGET MDPRIM_FLATTEN __attribute__((noinline)) void
runWideLoop(const Functor& functor, Index begin, Index end, const Loop loop)
{
    const Functor copy = functor;
    (assumeLacksForm<Absent>(copy), ...);
    loop(copy, begin, end);
}

template<typename Functor, typename Loop>
MDPRIM_FLATTEN __attribute__((noinline)) void runAnyLoop(const Functor& functor, Index begin,
                                                         Index end, const Loop loop)
{
    const Functor copy = functor;
    loop(copy, begin, end);
}

template<typename Functor>
constexpr bool isCheapToCopy()
{
    if constexpr (std::is_class_v<Functor>)
    {
        return std::is_trivially_copy_constructible_v<Functor> && sizeof(Functor) <= 4096;
    }
    return false;
}

template<typename Functor, typename Loop>
void runLoop(const Functor& functor, Index begin, Index end, const Loop& loop)
{
    const auto& callable = HostFunctor<Functor>::get(functor);
    using Callable = std::remove_cv_t<std::remove_reference_t<decltype(callable)>>;
    if constexpr (!isCheapToCopy<Callable>())
    {
        loop(callable, begin, end);
    }
    else if (!MDPRIM_HAS_WIDE_TARGET || !lacksForm(callable, ViewForm::General))
    {
        runAnyLoop(callable, begin, end, loop);
    }
    else if constexpr (!c_hasRoomForView<Callable>)
    {
        runWideLoop<>(callable, begin, end, loop);
    }
    else if (lacksForm(callable, ViewForm::List))
    {
        runWideLoop<ViewForm::General, ViewForm::List>(callable, begin, end, loop);
    }
    else
    {
        runWideLoop<ViewForm::General>(callable, begin, end, loop);
    }
}

} // namespace gmx::prim::detail

#undef MDPRIM_WIDE_TARGET
#undef MDPRIM_HAS_WIDE_TARGET

#endif
