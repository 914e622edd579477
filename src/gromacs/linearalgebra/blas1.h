/*! \libinternal \file
 * \brief Level-1 BLAS on any view.
 *
 * A view holds float or double, any complex class of them, or any vector class of either, in any
 * layout. CUDA's float2 and double2 are complex, as in cuBLAS. A DeviceArray or a host container
 * serves as its view does. Padding is neither read nor written. Every routine computes on every
 * number: a factor of 0 or 1 is no shortcut, and hides no NaN. Results have the same bits on every
 * back end and for every thread count, but for the payload of a NaN.
 *
 * Each routine throws std::invalid_argument, before it writes anything, if shapes differ, if a
 * view is not on the stream's device, if a written view has an increment of 0 or repeats an
 * address, if it shares memory with another operand without being the same view, or if a result
 * lies in an operand or a factor.
 *
 * A routine that returns its result waits for it. One that takes a `result` view of one element
 * writes there, rounding once to that view's float or double, and waits only if the view is of host
 * memory.
 *
 * \inlibraryapi
 * \ingroup module_linearalgebra
 */
#ifndef MDPRIM_LINEARALGEBRA_BLAS1_H
#define MDPRIM_LINEARALGEBRA_BLAS1_H

#include <initializer_list>
#include <iterator>
#include <type_traits>

#include "gromacs/gpu_utils/stream.h"
#include "gromacs/gpu_utils/view.h"
#include "gromacs/linearalgebra/detail/entry_points.h"
#include "gromacs/linearalgebra/factor.h"

namespace gmx::prim
{

//! The real or complex number that an element \p T is made of.
template<typename T>
using NumberOf = typename detail::NumberTraits<T>::Number;

//! The float or double that an element \p T is made of.
template<typename T>
using RealOf = typename detail::NumberTraits<T>::Real;

//! Sets x to alpha x. Double-singles get the bits of `x *= double(alpha)`.
template<typename X>
void scal(const Stream& stream, const Factor& alpha, X&& x)
{
    const auto& view = detail::asView(x);
    detail::update<detail::Update::Scale>(stream, nullptr, view, &alpha.table(), view);
}

//! Sets y to alpha x + beta y. It rounds beta y, and then the whole.
template<typename X, typename Y>
void axpby(const Stream& stream, const Factor& alpha, const X& x, const Factor& beta, Y&& y)
{
    detail::update<detail::Update::Combine>(stream, &alpha.table(), detail::asView(x),
                                            &beta.table(), detail::asView(y));
}

/*! \brief Sets y to alpha x + y, with one rounding for a real alpha.
 *
 * With floats in x, y may hold double-singles. They get the bits of `y += float(alpha) * x`.
 */
template<typename X, typename Y>
void axpy(const Stream& stream, const Factor& alpha, const X& x, Y&& y)
{
    detail::update<detail::Update::Add>(stream, &alpha.table(), detail::asView(x), nullptr,
                                        detail::asView(y));
}

//! Exchanges the values of x and y.
template<typename X, typename Y>
void swap(const Stream& stream, X&& x, Y&& y)
{
    detail::update<detail::Update::Swap>(stream, nullptr, detail::asView(x), nullptr,
                                         detail::asView(y));
}

//! Writes the exact sum of the exact products x y, rounded once.
template<typename X, typename Y, typename R>
void dot(const Stream& stream, const X& x, const Y& y, R&& result)
{
    detail::sumProducts(stream, detail::BlasSum::Products, detail::asView(x), detail::asView(y),
                        detail::asView(result));
}

//! Returns the exact sum of the exact products x y, rounded once.
template<typename X, typename Y>
NumberOf<detail::ElementOf<const X>> dot(const Stream& stream, const X& x, const Y& y)
{
    return detail::hostResult<NumberOf<detail::ElementOf<const X>>>(
            [&](const auto& result) { prim::dot(stream, x, y, result); });
}

//! Writes the dot product of the conjugate of x with y.
template<typename X, typename Y, typename R>
void dotc(const Stream& stream, const X& x, const Y& y, R&& result)
{
    detail::sumProducts(stream, detail::BlasSum::ConjugateProducts, detail::asView(x),
                        detail::asView(y), detail::asView(result));
}

//! Returns the dot product of the conjugate of x with y.
template<typename X, typename Y>
NumberOf<detail::ElementOf<const X>> dotc(const Stream& stream, const X& x, const Y& y)
{
    return detail::hostResult<NumberOf<detail::ElementOf<const X>>>(
            [&](const auto& result) { prim::dotc(stream, x, y, result); });
}

//! Writes the exact sum of |x|^2, rounded once.
template<typename X, typename R>
void sumOfSquares(const Stream& stream, const X& x, R&& result)
{
    detail::sumNumbers(stream, detail::BlasSum::Squares, detail::numbersOf(detail::asView(x)),
                       detail::realResult(stream, detail::asView(result)));
}

//! Returns the exact sum of |x|^2, rounded once.
template<typename X>
RealOf<detail::ElementOf<const X>> sumOfSquares(const Stream& stream, const X& x)
{
    return detail::hostResult<RealOf<detail::ElementOf<const X>>>(
            [&](const auto& result) { prim::sumOfSquares(stream, x, result); });
}

//! Writes the Euclidean norm, within 1 ulp. Only a norm that is itself out of range overflows.
template<typename X, typename R>
void nrm2(const Stream& stream, const X& x, R&& result)
{
    detail::sumNumbers(stream, detail::BlasSum::Norm, detail::numbersOf(detail::asView(x)),
                       detail::realResult(stream, detail::asView(result)));
}

//! Returns the Euclidean norm, within 1 ulp.
template<typename X>
RealOf<detail::ElementOf<const X>> nrm2(const Stream& stream, const X& x)
{
    return detail::hostResult<RealOf<detail::ElementOf<const X>>>(
            [&](const auto& result) { prim::nrm2(stream, x, result); });
}

//! Writes the exact sum of |x|, or of |Re x| + |Im x|, rounded once.
template<typename X, typename R>
void asum(const Stream& stream, const X& x, R&& result)
{
    detail::sumNumbers(stream, detail::BlasSum::Magnitudes, detail::numbersOf(detail::asView(x)),
                       detail::realResult(stream, detail::asView(result)));
}

//! Returns the exact sum of |x|, or of |Re x| + |Im x|, rounded once.
template<typename X>
RealOf<detail::ElementOf<const X>> asum(const Stream& stream, const X& x)
{
    return detail::hostResult<RealOf<detail::ElementOf<const X>>>(
            [&](const auto& result) { prim::asum(stream, x, result); });
}

/*! \brief Returns the index of the first NaN, or else of the first largest |x| or |Re x| + |Im x|.
 *
 * Indices start at 0, and an empty view gives -1. They count numbers with the last axis fastest,
 * whatever the layout: component c of atom i is 3 i + c.
 */
template<typename X>
Index iamax(const Stream& stream, const X& x)
{
    return detail::iamaxOf(stream, detail::numbersOf(detail::asView(x)));
}

//! Writes that index.
template<typename X, typename R>
void iamax(const Stream& stream, const X& x, R&& result)
{
    static_assert(std::is_same_v<detail::ElementOf<R>, Index>, "iamax writes an Index");
    detail::iamaxOf(stream, detail::numbersOf(detail::asView(x)), detail::asView(result));
}

//! Does scal() and writes the sumOfSquares() of the new values, in one pass.
template<typename X, typename R>
void scalAndSumOfSquares(const Stream& stream, const Factor& alpha, X&& x, R&& result)
{
    detail::scaleAndSumSquares(stream, alpha.table(), detail::writtenNumbersOf(detail::asView(x)),
                               detail::realResult(stream, detail::asView(result)));
}

//! Does scal() and returns the sumOfSquares() of the new values, in one pass.
template<typename X>
RealOf<detail::ElementOf<const X>> scalAndSumOfSquares(const Stream& stream, const Factor& alpha,
                                                       X&& x)
{
    return detail::hostResult<RealOf<detail::ElementOf<const X>>>(
            [&](const auto& result) { prim::scalAndSumOfSquares(stream, alpha, x, result); });
}

/*! \brief Scales each view of a container, such as a `std::vector<View<float>>`, by its own factor.
 *
 * \p alphas has a number for each view, or one for all. No two views may share memory. On a GPU
 * one launch takes up to 512 views; one in packs, or with gaps along three axes, takes its own.
 */
template<typename Views>
void scalBatch(const Stream& stream, const Factor& alphas, Views&& views)
{
    detail::scaleEach(stream, alphas.table(), views);
}

//! Scales each view of a list in braces by its own factor.
template<typename T>
void scalBatch(const Stream& stream, const Factor& alphas, std::initializer_list<View<T>> views)
{
    detail::scaleEach(stream, alphas.table(), views);
}

/*! \brief Scales item i of \p x, a number, a vector or a row, by `alphas(groups(i))`.
 *
 * \p alphas is on the host or the stream's device, and has a number for each group, or a vector or
 * a row with one for each component. \p groups holds any integer type; an item with a negative one
 * is in no group, and stays as it is.
 *
 * \throws std::out_of_range for an index past the last group. The CPU throws before it writes. A
 * GPU leaves that item as it is, and the next call that waits for the stream throws.
 */
template<typename F, typename G, typename X>
void scalByGroup(const Stream& stream, const F& alphas, const G& groups, X&& x)
{
    detail::scaleByGroup(stream, detail::numbersOf(detail::asView(alphas)),
                         detail::groupIndicesOf(detail::asView(groups)),
                         detail::writtenNumbersOf(detail::asView(x)));
}

} // namespace gmx::prim

#endif
