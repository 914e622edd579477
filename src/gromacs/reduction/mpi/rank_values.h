/*! \internal \file
 * \brief The argument of allReduce(), as the compiled library sees it.
 *
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_MPI_RANK_VALUES_H
#define MDPRIM_REDUCTION_MPI_RANK_VALUES_H

#include <type_traits>
#include <utility>

#include "gromacs/gpu_utils/arrays/adapter.h"
#include "gromacs/math/double_word_arithmetic.h"
#include "gromacs/reduction/exact/sum_results.h"

namespace gmx::prim::detail
{

using RankSummedTypes = IntegerTypes::With<float, double, DoubleSingle, DoubleDouble,
                                           ExactWords<float>, ExactWords<double>>;

//! Sees a lone value as a view of one element, and anything else as asView() does.
template<typename X>
auto summedViewOf(X&& x)
{
    if constexpr (c_isArray<X&>)
    {
        return asView(std::forward<X>(x));
    }
    else
    {
        static_assert(std::is_lvalue_reference_v<X>,
                      "allReduce works in place, so its value needs a name");
        return viewOf(&x, 1);
    }
}

template<typename T>
AnyArray rankValuesOf(const View<T>& view)
{
    static_assert(!std::is_const_v<T>, "allReduce works in place");
    if constexpr (c_isExactSum<T>)
    {
        return arrayOf<ExactWords<typename T::Component>>(view);
    }
    else
    {
        using Scalar = InnermostScalar<T>;
        static_assert(c_isTaggedInteger<Scalar> || RankSummedTypes::c_has<Scalar>,
                      "allReduce takes exact sums, or float, double, double words, integers, or "
                      "complex numbers or vectors of those");
        return arrayOf<Scalar>(view);
    }
}

} // namespace gmx::prim::detail

#endif
