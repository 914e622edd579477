/*! \internal \file
 * \brief The compiled functions behind blas1.h. They check their operands and pick a back end.
 */
#ifndef MDPRIM_LINEARALGEBRA_ENTRY_POINTS_H
#define MDPRIM_LINEARALGEBRA_ENTRY_POINTS_H

#include <cstddef>
#include <type_traits>

#include "gromacs/gpu_utils/operand.h"
#include "gromacs/linearalgebra/factor.h"
#include "gromacs/reduction/results.h"

namespace gmx::prim::detail
{

void scale(const Stream& stream, const FactorTable& alpha, const Numbers& x);
void combine(const Stream& stream, const FactorTable& alpha, const Numbers& x,
             const FactorTable& beta, const Numbers& y);
void addScaled(const Stream& stream, const FactorTable& alpha, const Numbers& x, const Numbers& y);
void exchange(const Stream& stream, const Numbers& x, const Numbers& y);

enum class Sum
{
    Products,
    ConjugateProducts,
    Magnitudes,
    Squares,
    Norm,
    ScaledSquares
};

void sumNumbers(const Stream& stream, Sum sum, const Numbers& x, const Results& result);
void sumNumbers(const Stream& stream, Sum sum, const Numbers& x, const Numbers& y,
                const Results& result);
void scaleAndSumSquares(const Stream& stream, const FactorTable& alpha, const Numbers& x,
                        const Results& result);

template<typename R>
Results realResult(const Stream& stream, const View<R>& result)
{
    static_assert(std::is_floating_point_v<R>, "This routine's result is a float or a double");
    return sumResults<R>(stream, result, 1, 1);
}

template<typename X, typename Y, typename R>
void sumProducts(const Stream& stream, Sum sum, const View<X>& x, const View<Y>& y,
                 const View<R>& result)
{
    requireSameNumbers<X, Y>();
    constexpr bool c_isComplex = NumberTraits<X>::c_isComplex;
    static_assert(NumberTraits<R>::c_isSupported && NumberTraits<R>::c_isComplex == c_isComplex,
                  "A dot product is of float or double, and is complex if its views are");
    sumNumbers(stream, sum, numbersOf(x), numbersOf(y),
               sumResults<R>(stream, result, 1, c_isComplex ? 2 : 1));
}

Index findLargest(const Stream& stream, const Numbers& x);
void findLargest(const Stream& stream, const Numbers& x, const View<Index>& result);

//! Views of one element type.
struct Batch
{
    const void* views;
    Index count;
    Numbers (*numbersAt)(const void* views, Index index);

    Numbers operator[](Index index) const { return numbersAt(views, index); }
};

template<typename T>
Batch batchOf(const View<T>* views, std::size_t count)
{
    return { views, static_cast<Index>(count), [](const void* all, Index index)
             { return writtenNumbersOf(static_cast<const View<T>*>(all)[index]); } };
}

void scaleBatch(const Stream& stream, const FactorTable& alphas, const Batch& batch);

template<typename G>
Operand groupIndicesOf(const View<G>& groups)
{
    static_assert(std::is_integral_v<G> && c_isNumeric<std::remove_cv_t<G>>,
                  "A group index is an integer");
    return operandOf(groups);
}

void scaleByGroup(const Stream& stream, const Numbers& alphas, const Operand& groups,
                  const Numbers& x);

} // namespace gmx::prim::detail

#endif
