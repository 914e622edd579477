/*! \libinternal \file
 * \brief Reduces what a user's functor returns: to exact sums, or with any reducer.
 *
 * The functor is called once for each index, in no order and concurrently, and is written and
 * compiled as for forEach(). For a sum it returns a float, a double or an integer, or a complex
 * number, a vector or up to 32 Quantities of them. Results go to a view as sum.h describes.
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

#include "gromacs/gpu_utils/arrays/adapter.h"
#include "gromacs/gpu_utils/for_each.h"
#include "gromacs/reduction/detail/adapted.h"
#include "gromacs/reduction/exact/cpu/functor_sum.h"
#include "gromacs/reduction/exact/integer_sum.h"
#include "gromacs/reduction/exact/sum_results.h"
#include "gromacs/reduction/join/cpu_join.h"
#include "gromacs/reduction/reducers.h"
#include "gromacs/reduction/segments.h"

#ifdef __CUDACC__
#    include "gromacs/reduction/exact/cuda/functor_sum.h"
#    include "gromacs/reduction/join/gpu_join.h"
#endif

namespace gmx::prim
{
namespace detail
{

//! Lets a functor of one index serve as one of a segment and an index.
struct OfOneSegment
{
    template<typename Functor>
    MDPRIM_HOST_DEVICE auto operator()(const Functor& functor, Index /*segment*/, Index index) const
    {
        return functor(index);
    }
};

//! Gives a reducer what a functor returns, with the index if the reducer keeps one.
template<typename Value>
struct ValuesFor
{
    template<typename Functor>
    MDPRIM_HOST_DEVICE Value operator()(const Functor& functor, Index segment, Index index) const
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

template<typename Reducer>
using ValueOf = decltype(std::declval<const Reducer&>().identity());

template<typename T, typename = void>
inline constexpr bool c_isReducer = false;
template<typename T>
inline constexpr bool c_isReducer<T, std::void_t<ValueOf<T>>> = true;

struct ValueWriter
{
    template<typename Value>
    MDPRIM_HOST_DEVICE void operator()(const Results& results, Index segment,
                                       const Value& value) const
    {
        results.at<Value>(segment) = value;
    }
};

// Defined only for nvcc.
template<typename Terms, bool IsSegmented, typename Functor>
void sumFunctorOnGpu(const Stream& stream, const SegmentTable& segments, const Functor& functor,
                     const Results& results);
template<typename Reducer, typename Functor, typename Write>
void joinFunctorOnGpu(const Stream& stream, const SegmentTable& segments, const Reducer& reducer,
                      const Functor& functor, const Write& write, const Results& results);

inline SegmentTable oneSegment(Index count)
{
    requireCount(count);
    return { 1, count, count, nullptr };
}

inline namespace MDPRIM_COMPILER_NAMESPACE
{

template<typename Reducer, typename Functor, typename Write>
void joinSegments(const Stream& stream, const SegmentTable& segments, const Reducer& reducer,
                  const Functor& values, const Write& write, const Results& results)
{
    using Value = ValueOf<Reducer>;
    static_assert(std::is_trivially_copyable_v<Value> && sizeof(Value) <= c_maxValueBytes,
                  "A reducer's value is trivially copyable and takes at most 256 bytes, as 16 "
                  "integer sums do");
    onBackEnd<c_callerHasCuda>(
            stream,
            [&]
            {
                joinFunctorOnCpu(segments, reducer, HostFunctor<Functor>::get(values), write,
                                 results);
            },
            [&](const auto& gpu)
            { joinFunctorOnGpu(gpu, segments, reducer, values, write, results); });
}

template<bool IsSegmented, typename Functor, typename R>
void sumTerms(const Stream& stream, const SegmentTable& segments, const Functor& functor,
              const View<R>& view)
{
    using Terms = QuantitiesOf<ReturnedBy<Functor, Index, Index>>;
    constexpr int c_quantities = c_componentsOf<Terms>;
    constexpr bool c_areReal = RealTypes::c_has<ComponentOf<Terms>>;
    static_assert(c_areReal || c_isMadeOfIntegers<Terms>,
                  "For a sum, the functor returns float, double or integers, or complex numbers, "
                  "vectors or Quantities of them");
    static_assert(c_quantities <= c_maxQuantities, "One pass sums at most 32 quantities");
    const TraceRange range("mdprim::reduce");
    if constexpr (c_areReal)
    {
        const Results results =
                sumResults<ComponentOf<Terms>>(stream, view, segments.count, c_quantities);
        onBackEnd<c_callerHasCuda>(
                stream, [&] { sumFunctorOnCpu<Terms>(segments, functor, results); },
                [&](const auto& gpu)
                { sumFunctorOnGpu<Terms, IsSegmented>(gpu, segments, functor, results); });
    }
    else if constexpr (c_isMadeOfIntegers<Terms>)
    {
        CallFaults faults(stream);
        joinSegments(stream, segments, IntegerSum<c_quantities>(), adapted<WidenedTerms>(functor),
                     IntegerWriter{ faults.get() },
                     sumResults<ComponentOf<Terms>>(stream, view, segments.count, c_quantities));
        faults.finish();
    }
}

template<typename Reducer, typename Functor, typename Value>
void joinValues(const Stream& stream, const SegmentTable& segments, const Reducer& reducer,
                const Functor& functor, const View<Value>& view)
{
    static_assert(std::is_same_v<Value, ValueOf<Reducer>>,
                  "The results must be of the reducer's value type");
    const TraceRange range("mdprim::reduce");
    joinSegments(stream, segments, reducer, adapted<ValuesFor<Value>>(functor), ValueWriter(),
                 elementResultsOf(stream, view, segments.count));
}

} // namespace MDPRIM_COMPILER_NAMESPACE
} // namespace detail

inline namespace MDPRIM_COMPILER_NAMESPACE
{

//! Writes the exact sum of `functor(i)` over [0, \p count) to \p result.
template<typename Functor, typename R, typename = std::enable_if_t<!detail::c_isReducer<Functor>>>
void reduce(const Stream& stream, Index count, const Functor& functor, R&& result)
{
    if constexpr (detail::requireFunctor<Functor, Index>())
    {
        detail::sumTerms<false>(stream, detail::oneSegment(count),
                                detail::adapted<detail::OfOneSegment>(functor),
                                detail::asView(result));
    }
}

//! Returns the exact sum of `functor(i)` over [0, \p count), rounded once.
template<typename Functor>
SumOf<detail::ReturnedBy<Functor, Index>> reduce(const Stream& stream, Index count,
                                                 const Functor& functor)
{
    SumOf<detail::ReturnedBy<Functor, Index>> result{};
    prim::reduce(stream, count, functor, viewOf(&result, 1));
    return result;
}

//! Returns the exact sum of `functor(i)` over [0, \p count) unrounded, to be added to others.
template<typename Functor>
ExactSum<detail::ReturnedBy<Functor, Index>> reduceExact(const Stream& stream, Index count,
                                                         const Functor& functor)
{
    ExactSum<detail::ReturnedBy<Functor, Index>> result;
    prim::reduce(stream, count, functor, viewOf(&result, 1));
    return result;
}

//! Writes, for each segment s, the exact sum of `functor(s, i)` over its indices i.
template<typename Functor, typename R>
void reduce(const Stream& stream, const Segments& segments, const Functor& functor, R&& results)
{
    if constexpr (detail::requireFunctor<Functor, Index, Index>())
    {
        detail::sumTerms<true>(stream, segments.tableOn(stream), functor, detail::asView(results));
    }
}

//! Writes the join of `functor(i)` over [0, \p count) to \p result.
template<typename Reducer, typename Functor, typename R>
void reduce(const Stream& stream, Index count, const Reducer& reducer, const Functor& functor,
            R&& result)
{
    if constexpr (detail::requireFunctor<Functor, Index>())
    {
        detail::joinValues(stream, detail::oneSegment(count), reducer,
                           detail::adapted<detail::OfOneSegment>(functor), detail::asView(result));
    }
}

//! Returns the join of `functor(i)` over [0, \p count).
template<typename Reducer, typename Functor>
detail::ValueOf<Reducer> reduce(const Stream& stream, Index count, const Reducer& reducer,
                                const Functor& functor)
{
    detail::ValueOf<Reducer> result{};
    prim::reduce(stream, count, reducer, functor, viewOf(&result, 1));
    return result;
}

//! Writes, for each segment s, the join of `functor(s, i)` over its indices i.
template<typename Reducer, typename Functor, typename R>
void reduce(const Stream& stream, const Segments& segments, const Reducer& reducer,
            const Functor& functor, R&& results)
{
    if constexpr (detail::requireFunctor<Functor, Index, Index>())
    {
        detail::joinValues(stream, segments.tableOn(stream), reducer, functor,
                           detail::asView(results));
    }
}

} // namespace MDPRIM_COMPILER_NAMESPACE
} // namespace gmx::prim

#endif
