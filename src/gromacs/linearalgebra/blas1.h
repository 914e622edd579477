/*! \libinternal \file
 * \brief Level-1 BLAS on any view.
 *
 * A view holds float or double, any complex class of them, or any vector class of either, in any
 * layout. Padding is neither read nor written. Every routine computes on every number: a factor of
 * 0 or 1 is no shortcut, and hides no NaN. Results have the same bits on every back end and for
 * every thread count, but for the payload of a NaN.
 *
 * Each routine throws std::invalid_argument, before it writes anything, if shapes differ, if a
 * view is not on the stream's device, if a written view has an increment of 0 or repeats an
 * address, or if it shares memory with another operand without being the same view.
 *
 * \inlibraryapi
 * \ingroup module_linearalgebra
 */
#ifndef MDPRIM_LINEARALGEBRA_BLAS1_H
#define MDPRIM_LINEARALGEBRA_BLAS1_H

#include "gromacs/gpu_utils/stream.h"
#include "gromacs/gpu_utils/view.h"
#include "gromacs/linearalgebra/factor.h"

namespace gmx::prim
{
namespace detail
{

void scale(const Stream& stream, const FactorTable& alpha, const Numbers& x);
void combine(const Stream& stream, const FactorTable& alpha, const Numbers& x,
             const FactorTable& beta, const Numbers& y);
void exchange(const Stream& stream, const Numbers& x, const Numbers& y);

} // namespace detail

//! Sets x to alpha x.
template<typename T>
void scal(const Stream& stream, const Factor& alpha, const View<T>& x)
{
    detail::scale(stream, alpha.table(), detail::writtenNumbersOf(x));
}

//! Sets y to alpha x + beta y. It rounds beta y, and then the whole.
template<typename X, typename Y>
void axpby(const Stream& stream, const Factor& alpha, const View<X>& x, const Factor& beta,
           const View<Y>& y)
{
    detail::requireSameNumbers<X, Y>();
    detail::combine(stream, alpha.table(), detail::numbersOf(x), beta.table(),
                    detail::writtenNumbersOf(y));
}

//! Sets y to alpha x + y, with one rounding for a real alpha.
template<typename X, typename Y>
void axpy(const Stream& stream, const Factor& alpha, const View<X>& x, const View<Y>& y)
{
    axpby(stream, alpha, x, typename detail::NumberTraits<Y>::Real(1), y);
}

//! Exchanges the values of x and y.
template<typename X, typename Y>
void swap(const Stream& stream, const View<X>& x, const View<Y>& y)
{
    detail::requireSameNumbers<X, Y>();
    detail::exchange(stream, detail::writtenNumbersOf(x), detail::writtenNumbersOf(y));
}

} // namespace gmx::prim

#endif
