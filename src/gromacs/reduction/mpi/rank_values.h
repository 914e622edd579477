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
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/math/double_word_arithmetic.h"
#include "gromacs/reduction/exact/sum_results.h"

namespace gmx::prim::detail
{

using RankSummedTypes = IntegerTypes::With<float, double, DoubleSingle, DoubleDouble,
                                           ExactWords<float>, ExactWords<double>>;

//! Moves \p values to or from a dense copy on the host.
using ValueMover = void (*)(const Stream& stream, Direction direction, const AnyArray& values,
                            void* copy);

struct RankValues
{
    AnyArray array;
    ValueMover move;
};

template<typename T>
void moveValues(const Stream& stream, Direction direction, const AnyArray& values, void* copy)
{
    const View<T> own(static_cast<T*>(values.data), *values.layout, values.device);
    const View<T> dense(static_cast<T*>(copy), values.layout->dense());
    if (direction == Direction::Download)
    {
        download(stream, own, dense);
    }
    else
    {
        // The handle's destructor waits, and leaves the faults of earlier work with the stream.
        const PendingTransfer pending = uploadAsync(stream, dense, own);
    }
}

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
RankValues rankValuesOf(const View<T>& view)
{
    static_assert(!std::is_const_v<T>, "allReduce works in place");
    if constexpr (c_isExactSum<T>)
    {
        return { arrayOf<ExactWords<typename T::Component>>(view), moveValues<T> };
    }
    else
    {
        using Scalar = InnermostScalar<T>;
        static_assert(c_isTaggedInteger<Scalar> || RankSummedTypes::c_has<Scalar>,
                      "allReduce takes exact sums, or float, double, double words, integers, or "
                      "complex numbers or vectors of those");
        return { arrayOf<Scalar>(view), moveValues<T> };
    }
}

} // namespace gmx::prim::detail

#endif
