/*! \internal \file
 * \brief The compiled functions behind blas1.h. They check their operands and pick a back end.
 */
#ifndef MDPRIM_LINEARALGEBRA_DETAIL_ENTRY_POINTS_H
#define MDPRIM_LINEARALGEBRA_DETAIL_ENTRY_POINTS_H

#include <cstddef>
#include <type_traits>

#include "gromacs/gpu_utils/arrays/adapter.h"
#include "gromacs/gpu_utils/arrays/any_array.h"
#include "gromacs/gpu_utils/detail/function_ref.h"
#include "gromacs/linearalgebra/detail/update_kind.h"
#include "gromacs/linearalgebra/factor.h"
#include "gromacs/reduction/exact/sum_results.h"

namespace gmx::prim::detail
{

//! A factor that \p kind does not use is null, and an \p x that it does not read is \p y.
void updateArray(const Stream& stream, Update kind, const FactorTable* alpha, const AnyArray& x,
                 const FactorTable* beta, const AnyArray& y);

//! Scales double-singles, with \p x as \p y, or adds multiples of floats to them.
void updateWords(const Stream& stream, Update kind, const FactorTable& alpha, const AnyArray& x,
                 const AnyArray& y);

template<Update Kind, typename X, typename Y>
void update(const Stream& stream, const FactorTable* alpha, const View<X>& x,
            const FactorTable* beta, const View<Y>& y)
{
    static_assert(!traitsOf(Kind).writesX || !std::is_const_v<X>,
                  "This BLAS routine writes to both views");
    if constexpr (std::is_same_v<typename NumberTraits<Y>::Number, DoubleSingle>)
    {
        using Added = typename NumberTraits<X>::Number;
        static_assert(!std::is_const_v<Y>, "This BLAS routine writes to its view");
        static_assert(Kind == Update::Scale
                              || (Kind == Update::Add && std::is_same_v<Added, float>),
                      "Double-singles take scal, and axpy from floats");
        updateWords(stream, Kind, *(Kind == Update::Scale ? beta : alpha), arrayOf<Added>(x),
                    arrayOf<DoubleSingle>(y));
    }
    else
    {
        requireSameNumbers<X, Y>();
        const AnyArray written = writtenNumbersOf(y);
        if constexpr (traitsOf(Kind).readsX)
        {
            updateArray(stream, Kind, alpha, numbersOf(x), beta, written);
        }
        else
        {
            updateArray(stream, Kind, alpha, written, beta, written);
        }
    }
}

enum class BlasSum
{
    Products,
    ConjugateProducts,
    Magnitudes,
    Squares,
    Norm,
    ScaledSquares
};

void sumNumbers(const Stream& stream, BlasSum sum, const AnyArray& x, const Results& result);
void sumNumbers(const Stream& stream, BlasSum sum, const AnyArray& x, const AnyArray& y,
                const Results& result);
void scaleAndSumSquares(const Stream& stream, const FactorTable& alpha, const AnyArray& x,
                        const Results& result);

template<typename R>
Results realResult(const Stream& stream, const View<R>& result)
{
    static_assert(std::is_floating_point_v<R>, "This routine's result is a float or a double");
    return sumResults<R>(stream, result, 1, 1);
}

template<typename X, typename Y, typename R>
void sumProducts(const Stream& stream, BlasSum sum, const View<X>& x, const View<Y>& y,
                 const View<R>& result)
{
    requireSameNumbers<X, Y>();
    constexpr bool c_isComplex = NumberTraits<X>::c_isComplex;
    static_assert(NumberTraits<R>::c_isSupported && NumberTraits<R>::c_isComplex == c_isComplex,
                  "A dot product is of float or double, and is complex if its views are");
    sumNumbers(stream, sum, numbersOf(x), numbersOf(y),
               sumResults<R>(stream, result, 1, c_isComplex ? 2 : 1));
}

Index iamaxOf(const Stream& stream, const AnyArray& x);
void iamaxOf(const Stream& stream, const AnyArray& x, const View<Index>& result);

//! Views of one element type.
struct ViewBatch
{
    Index count;
    FunctionRef<KeptArray(Index)> at;

    KeptArray operator[](Index index) const { return at(index); }
};

void scaleBatch(const Stream& stream, const FactorTable& alphas, const ViewBatch& batch);

template<typename Arrays>
void scaleEach(const Stream& stream, const FactorTable& alphas, Arrays& arrays)
{
    const auto at = [&arrays](Index index) -> KeptArray
    { return writtenNumbersOf(asView(std::data(arrays)[index])); };
    scaleBatch(stream, alphas, { static_cast<Index>(std::size(arrays)), at });
}

template<typename G>
AnyArray groupIndicesOf(const View<G>& groups)
{
    static_assert(c_isTaggedInteger<G>, "A group index is an integer");
    return scalarsOf(groups);
}

void scaleByGroup(const Stream& stream, const AnyArray& alphas, const AnyArray& groups,
                  const AnyArray& x);

} // namespace gmx::prim::detail

#endif
