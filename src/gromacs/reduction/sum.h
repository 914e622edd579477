/*! \libinternal \file
 * \brief Sums of views: exact and rounded once, so the same on any device and thread count.
 *
 * The elements are float, double, DoubleSingle or integers, or complex numbers or vectors of them,
 * which are summed per component. A DeviceArray or a host container serves as a view does. The
 * total of all the components of vectors is `sum(stream, view.scalars())`.
 *
 * A view for results holds float or double, or complex numbers or vectors of them; or ExactSum,
 * to leave them unrounded. Double-singles go wherever doubles do, or to DoubleSingle. Integers go
 * to any integer type, and a sum that it cannot hold is a std::range_error. If the view is in the
 * memory of the stream's GPU, the call only queues work and can be captured in a graph. If it is in
 * host memory, the call returns with the results there.
 *
 * Each function throws std::invalid_argument if the values are on another device than the stream,
 * or if the view for the results has the wrong size, repeats an address or lies in the values.
 *
 * \inlibraryapi
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_SUM_H
#define MDPRIM_REDUCTION_SUM_H

#include <type_traits>

#include "gromacs/gpu_utils/arrays/adapter.h"
#include "gromacs/math/double_word_arithmetic.h"
#include "gromacs/reduction/exact/sum_results.h"

namespace gmx::prim
{
namespace detail
{

enum class SumMode
{
    Exact,
    Compensated
};

//! What gets a sum of its own.
enum class SumPer
{
    Component,
    IndexOfLastAxis
};

using SummedReals = RealTypes::With<DoubleSingle>;

//! The type whose results a sum of \p Scalar takes.
template<typename Scalar>
using SummedAs = std::conditional_t<std::is_same_v<Scalar, DoubleSingle>, double, Scalar>;

template<typename T>
using ExactSumOf = ExactSum<std::conditional_t<
        !std::is_same_v<ComponentOf<T>, DoubleSingle>, SumOf<T>,
        std::conditional_t<c_componentsOf<T> == 1, double, Quantities<double, c_componentsOf<T>>>>>;

template<typename Scalar, typename R>
Results viewSumResults(const Stream& stream, const View<R>& view, Index parts)
{
    if constexpr (std::is_same_v<Scalar, DoubleSingle> && std::is_same_v<ComponentOf<R>, Scalar>)
    {
        return resultsOf<Scalar>(stream, view, 1, parts);
    }
    else
    {
        return sumResults<SummedAs<Scalar>>(stream, view, 1, parts);
    }
}

template<typename T>
AnyArray summandsOf(const View<T>& view)
{
    constexpr bool c_isSummed =
            c_isTaggedInteger<ComponentOf<T>> || SummedReals::c_has<ComponentOf<T>>;
    static_assert(c_isSummed, "A sum takes float, double, DoubleSingle or integers, or complex "
                              "numbers or vectors of them");
    return arrayOf<std::conditional_t<c_isSummed, ComponentOf<T>, char>>(view);
}

void sumArray(const Stream& stream, SumMode mode, SumPer unit, const AnyArray& values,
              const Results& results);

} // namespace detail

//! Writes the exact sum of \p values to \p result.
template<typename X, typename R>
void sum(const Stream& stream, const X& values, R&& result)
{
    using T = detail::ElementOf<const X>;
    detail::sumArray(stream, detail::SumMode::Exact, detail::SumPer::Component,
                     detail::summandsOf(detail::asView(values)),
                     detail::viewSumResults<detail::ComponentOf<T>>(stream, detail::asView(result),
                                                                    detail::c_componentsOf<T>));
}

//! Returns the exact sum of \p values, rounded once, as ExactSum::value() does.
template<typename X>
SumOf<detail::ElementOf<const X>> sum(const Stream& stream, const X& values)
{
    return detail::hostResult<SumOf<detail::ElementOf<const X>>>(
            [&](const auto& result) { prim::sum(stream, values, result); });
}

//! Returns the exact sum of floating-point \p values unrounded. Double-singles give one of doubles.
template<typename X>
auto exactSum(const Stream& stream, const X& values)
{
    return detail::hostResult<detail::ExactSumOf<detail::ElementOf<const X>>>(
            [&](const auto& result) { prim::sum(stream, values, result); });
}

/*! \brief Writes one exact sum for each index of the last axis, such as x, y and z of N x 3 floats.
 *
 * \p values holds vectors, or scalars on two or three axes, in any layout.
 */
template<typename X, typename R>
void sumComponents(const Stream& stream, const X& values, R&& results)
{
    using T = detail::ElementOf<const X>;
    if constexpr (detail::c_componentsOf<T> > 1)
    {
        prim::sum(stream, values, results);
    }
    else
    {
        const auto& view = detail::asView(values);
        const Index components = view.extent(view.layout().withoutLastAxis().rank());
        detail::sumArray(stream, detail::SumMode::Exact, detail::SumPer::IndexOfLastAxis,
                         detail::summandsOf(view),
                         detail::viewSumResults<detail::ComponentOf<T>>(
                                 stream, detail::asView(results), components));
    }
}

/*! \brief Writes the sum of floating-point \p values in double words, one for each component.
 *
 * For n values x the error is at most u^2 |sum| + (n 2^-53)^2 sum |x|, where u is 2^-24 for float
 * and 2^-53 for double, unless a partial sum overflows or the low word underflows. The last bits
 * may differ between devices.
 */
template<typename X, typename R>
void compensatedSum(const Stream& stream, const X& values, R&& results)
{
    using T = detail::ElementOf<const X>;
    using Words = DoubleWord<detail::ComponentOf<T>>;
    static_assert(std::is_same_v<detail::ElementOf<R>, Words>,
                  "A compensated sum goes to double words of its terms' precision");
    detail::sumArray(stream, detail::SumMode::Compensated, detail::SumPer::Component,
                     detail::summandsOf(detail::asView(values)),
                     detail::resultsOf<Words>(stream, detail::asView(results), 1,
                                              detail::c_componentsOf<T>));
}

//! Returns that sum as a DoubleWord, or as Quantities of them for complex numbers and vectors.
template<typename X>
auto compensatedSum(const Stream& stream, const X& values)
{
    using T = detail::ElementOf<const X>;
    Quantities<DoubleWord<detail::ComponentOf<T>>, detail::c_componentsOf<T>> words{};
    prim::compensatedSum(stream, values, words.values);
    if constexpr (detail::c_componentsOf<T> == 1)
    {
        return words[0];
    }
    else
    {
        return words;
    }
}

} // namespace gmx::prim

#endif
