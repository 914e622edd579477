/*! \libinternal \file
 * \brief Sums of views: exact and rounded once, so the same on any device and thread count.
 *
 * The elements are float or double, or complex numbers or vectors of them, which are summed per
 * component. The total of all the components of vectors is `sum(stream, view.scalars())`.
 *
 * A view for results holds float or double, or complex numbers or vectors of them; or ExactSum,
 * to leave them unrounded. If it is in the memory of the stream's GPU, the call only queues work
 * and can be captured in a graph. If it is in host memory, the call returns with the results there.
 *
 * Each function throws std::invalid_argument if the values are on another device than the stream,
 * or if the view for the results has the wrong size.
 *
 * \inlibraryapi
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_SUM_H
#define MDPRIM_REDUCTION_SUM_H

#include <type_traits>

#include "gromacs/math/double_word_arithmetic.h"
#include "gromacs/reduction/results.h"

namespace gmx::prim
{
namespace detail
{

//! Items with components, which is all that the compiled library knows of a view.
template<typename Scalar>
struct Summands
{
    const Scalar* data;
    const Layout& items;
    int scalarsPerStep; //!< What one unit of the layout's strides counts.
    Index components;
    Index componentStride;
    Device device;
};

template<typename T>
Summands<ComponentOf<T>> summandsOf(const View<T>& view)
{
    static_assert(sizeof(ExactSum<SumOf<T>>) > 0, "Checks the element type");
    return { reinterpret_cast<const ComponentOf<T>*>(view.data()),
             view.layout(),
             c_componentsOf<T>,
             c_componentsOf<T>,
             1,
             view.device() };
}

enum class SumMode
{
    Exact,
    Compensated
};

template<typename Scalar>
void sumView(const Stream& stream, SumMode mode, const Summands<Scalar>& summands,
             const Results& results);

} // namespace detail

//! Writes the exact sum of \p values to \p result.
template<typename T, typename R>
void sum(const Stream& stream, const View<T>& values, const View<R>& result)
{
    detail::sumView(stream, detail::SumMode::Exact, detail::summandsOf(values),
                    detail::sumResults<detail::ComponentOf<T>>(stream, result, 1,
                                                               detail::c_componentsOf<T>));
}

//! Returns the exact sum of \p values, rounded once, as ExactSum::value() does.
template<typename T>
SumOf<T> sum(const Stream& stream, const View<T>& values)
{
    return detail::returned<SumOf<T>>([&](const auto& result) { sum(stream, values, result); });
}

//! Returns the exact sum of \p values unrounded, to be added to others.
template<typename T>
ExactSum<SumOf<T>> exactSum(const Stream& stream, const View<T>& values)
{
    return detail::returned<ExactSum<SumOf<T>>>([&](const auto& result)
                                                { sum(stream, values, result); });
}

/*! \brief Writes one exact sum for each index of the last axis, such as x, y and z of N x 3 floats.
 *
 * \p values holds vectors, or scalars on two or three axes, in any layout.
 */
template<typename T, typename R>
void sumComponents(const Stream& stream, const View<T>& values, const View<R>& results)
{
    if constexpr (detail::c_componentsOf<T> > 1)
    {
        sum(stream, values, results);
    }
    else
    {
        const Layout items = values.layout().withoutLastAxis();
        const Index components = values.extent(items.rank());
        using Scalar = detail::ComponentOf<T>;
        detail::sumView<Scalar>(stream, detail::SumMode::Exact,
                                { detail::summandsOf(values).data, items, 1, components,
                                  values.layout().stride(items.rank()), values.device() },
                                detail::sumResults<Scalar>(stream, results, 1, components));
    }
}

/*! \brief Writes the sum of \p values in double words, one for each component.
 *
 * For n values x the error is at most u^2 |sum| + (n 2^-53)^2 sum |x|, where u is 2^-24 for float
 * and 2^-53 for double, unless a partial sum overflows or the low word underflows. The last bits
 * may differ between devices.
 */
template<typename T>
void compensatedSum(const Stream& stream, const View<T>& values,
                    const View<DoubleWord<detail::ComponentOf<T>>>& results)
{
    detail::sumView(stream, detail::SumMode::Compensated, detail::summandsOf(values),
                    detail::arrangeResults(stream, results, 1, detail::c_componentsOf<T>, 1,
                                           detail::ResultForm::Other));
}

//! Returns that sum as a DoubleWord, or as Quantities of them for complex numbers and vectors.
template<typename T>
auto compensatedSum(const Stream& stream, const View<T>& values)
{
    constexpr int c_components = detail::c_componentsOf<T>;
    Quantities<DoubleWord<detail::ComponentOf<T>>, c_components> words{};
    compensatedSum(stream, values, viewOf(words.values));
    if constexpr (c_components == 1)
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
