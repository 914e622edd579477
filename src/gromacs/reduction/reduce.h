/*! \libinternal \file
 * \brief Reduces what a user's functor returns: to exact sums, or with any reducer.
 *
 * The functor is called once for each index, in no order and concurrently, and is written and
 * compiled as for forEach(). For a sum it returns a float or a double, or a complex number, a
 * vector or up to 32 Quantities of them. Results go to a view as sum.h describes.
 *
 * A reducer (see reducers.h) joins neighbours in a binary tree that depends only on the number of
 * indices. So its join need not commute, and if it rounds, it does so alike on every device.
 *
 * \inlibraryapi
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_REDUCE_H
#define MDPRIM_REDUCTION_REDUCE_H

#include <type_traits>

#include "gromacs/gpu_utils/for_each.h"
#include "gromacs/reduction/cpu/functor_join.h"
#include "gromacs/reduction/cpu/functor_sum.h"
#include "gromacs/reduction/reducers.h"
#include "gromacs/reduction/results.h"
#include "gromacs/reduction/segments.h"

#ifdef __CUDACC__
#    include "gromacs/reduction/cuda/functor_join.h"
#    include "gromacs/reduction/cuda/functor_sum.h"
#endif

namespace gmx::prim
{
namespace detail
{

//! Lets a functor of one index serve as one of a segment and an index.
template<typename Functor>
struct OfOneSegment
{
    Functor functor;

    MDPRIM_HOST_DEVICE auto operator()(Index /*segment*/, Index index) const
    {
        return functor(index);
    }
};

//! Gives a reducer what a functor returns, with the index if the reducer keeps one.
template<typename Value, typename Functor>
struct ValuesFor
{
    Functor functor;

    MDPRIM_HOST_DEVICE Value operator()(Index segment, Index index) const
    {
        const auto value = functor(segment, index);
        if constexpr (std::is_convertible_v<decltype(value), Value>)
        {
            return value;
        }
        else
        {
            return { value, index };
        }
    }
};

template<typename Functor, typename... Indices>
using ReturnedBy = Plain<std::invoke_result_t<const Functor&, Indices...>>;

template<typename Reducer>
using ValueOf = decltype(std::declval<const Reducer&>().identity());

inline SegmentTable oneSegment(Index count)
{
    requireCount(count);
    return { 1, count, count, nullptr };
}

inline namespace MDPRIM_COMPILER_NAMESPACE
{

template<bool IsSegmented, typename Functor, typename R>
void sumTerms(const Stream& stream, const SegmentTable& segments, const Functor& functor,
              const View<R>& view)
{
    using Terms = QuantitiesOf<ReturnedBy<Functor, Index, Index>>;
    static_assert(sizeof(ExactSum<Terms>) > 0 && c_componentsOf<Terms> <= c_maxQuantities,
                  "One pass sums at most 32 quantities");
    const TraceRange range("mdprim::reduce");
    const Results results =
            sumResults<ComponentOf<Terms>>(stream, view, segments.count, c_componentsOf<Terms>);
    if (!stream.device().isGpu())
    {
        sumFunctorOnCpu<Terms>(segments, functor, results);
        return;
    }
#ifdef __CUDACC__
    sumFunctorOnGpu<Terms, IsSegmented>(stream, segments, functor, results);
#else
    failWithoutNvcc("reduce");
#endif
}

template<typename Reducer, typename Functor, typename Value>
void joinValues(const Stream& stream, const SegmentTable& segments, const Reducer& reducer,
                const Functor& functor, const View<Value>& view)
{
    static_assert(std::is_same_v<Value, ValueOf<Reducer>>,
                  "The results must be of the reducer's value type");
    static_assert(std::is_trivially_copyable_v<Value> && sizeof(Value) <= c_maxValueBytes,
                  "A reducer's value is trivially copyable and takes at most 256 bytes");
    const TraceRange range("mdprim::reduce");
    const Results results = arrangeResults(stream, view, segments.count, 1, 1, ResultForm::Other);
    const ValuesFor<Value, Functor> values = { functor };
    if (!stream.device().isGpu())
    {
        joinFunctorOnCpu(segments, reducer, values, results);
        return;
    }
#ifdef __CUDACC__
    joinFunctorOnGpu(stream, segments, reducer, values, results);
#else
    failWithoutNvcc("reduce");
#endif
}

} // namespace MDPRIM_COMPILER_NAMESPACE
} // namespace detail

inline namespace MDPRIM_COMPILER_NAMESPACE
{

//! Writes the exact sum of `functor(i)` over [0, \p count) to \p result.
template<typename Functor, typename R>
void reduce(const Stream& stream, Index count, const Functor& functor, const View<R>& result)
{
    detail::sumTerms<false>(stream, detail::oneSegment(count),
                            detail::OfOneSegment<Functor>{ functor }, result);
}

//! Returns the exact sum of `functor(i)` over [0, \p count), rounded once.
template<typename Functor>
detail::ReturnedBy<Functor, Index> reduce(const Stream& stream, Index count, const Functor& functor)
{
    return detail::returned<detail::ReturnedBy<Functor, Index>>(
            [&](const auto& result) { reduce(stream, count, functor, result); });
}

//! Returns the exact sum of `functor(i)` over [0, \p count) unrounded, to be added to others.
template<typename Functor>
ExactSum<detail::ReturnedBy<Functor, Index>> reduceExact(const Stream& stream, Index count,
                                                         const Functor& functor)
{
    return detail::returned<ExactSum<detail::ReturnedBy<Functor, Index>>>(
            [&](const auto& result) { reduce(stream, count, functor, result); });
}

//! Writes, for each segment s, the exact sum of `functor(s, i)` over its indices i.
template<typename Functor, typename R>
void reduce(const Stream& stream, const Segments& segments, const Functor& functor,
            const View<R>& results)
{
    detail::sumTerms<true>(stream, segments.tableOn(stream.device()), functor, results);
}

//! Writes the join of `functor(i)` over [0, \p count) to \p result.
template<typename Reducer, typename Functor, typename Value>
void reduce(const Stream& stream, Index count, const Reducer& reducer, const Functor& functor,
            const View<Value>& result)
{
    detail::joinValues(stream, detail::oneSegment(count), reducer,
                       detail::OfOneSegment<Functor>{ functor }, result);
}

//! Returns the join of `functor(i)` over [0, \p count).
template<typename Reducer, typename Functor>
detail::ValueOf<Reducer> reduce(const Stream& stream, Index count, const Reducer& reducer,
                                const Functor& functor)
{
    return detail::returned<detail::ValueOf<Reducer>>(
            [&](const auto& result) { reduce(stream, count, reducer, functor, result); });
}

//! Writes, for each segment s, the join of `functor(s, i)` over its indices i.
template<typename Reducer, typename Functor, typename Value>
void reduce(const Stream& stream, const Segments& segments, const Reducer& reducer,
            const Functor& functor, const View<Value>& results)
{
    detail::joinValues(stream, segments.tableOn(stream.device()), reducer, functor, results);
}

} // namespace MDPRIM_COMPILER_NAMESPACE
} // namespace gmx::prim

#endif
