/*! \libinternal \file
 * \brief Sums over the ranks of an MPI communicator. Link mdprim::mpi.
 *
 * Every rank of the communicator must make the same call. A failure that MPI returns is thrown as
 * std::runtime_error, with MPI's text.
 *
 * \inlibraryapi
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_MPI_H
#define MDPRIM_REDUCTION_MPI_H

#include <memory>
#include <type_traits>

#include <mpi.h>

#include "gromacs/gpu_utils/arrays/adapter.h"
#include "gromacs/math/double_word_arithmetic.h"
#include "gromacs/reduction/exact/sum_results.h"

namespace gmx::prim
{

class ScatterSum;

namespace detail
{

//! Each of these travels as an exact sum.
using RankSummedTypes = SumResultTypes::With<DoubleSingle, DoubleDouble>;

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
AnyArray rankSumsOf(const View<T>& view)
{
    static_assert(!std::is_const_v<T>, "allReduce works in place");
    if constexpr (c_isExactSum<T>)
    {
        return arrayOf<ExactWords<typename T::Component>>(view);
    }
    else
    {
        static_assert(RankSummedTypes::c_has<InnermostScalar<T>>,
                      "allReduce takes exact sums, or float, double, double words, or complex "
                      "numbers or vectors of those");
        return arrayOf<InnermostScalar<T>>(view);
    }
}

void allReduce(MPI_Comm communicator, const AnyArray& sums);

} // namespace detail

//! \libinternal \brief An allReduceAsync() in flight. Its destructor waits.
class [[nodiscard]] PendingReduction
{
public:
    //! For the library: see allReduceAsync().
    PendingReduction(MPI_Comm communicator, const detail::AnyArray& sums);
    //! Takes the reduction over from \p other.
    PendingReduction(PendingReduction&& other) noexcept;
    //! Waits for this reduction, and takes over that of \p other.
    PendingReduction& operator=(PendingReduction&& other) noexcept;
    ~PendingReduction();

    //! Returns once the sums are in place.
    void wait();
    //! Lets MPI make progress, and returns whether the sums are now in place.
    bool isReady();

private:
    class Message;
    std::unique_ptr<Message> message_;
};

/*! \brief Replaces one value, or each of an array in host memory, by its sum over the ranks.
 *
 * An element is an ExactSum, or a float, a double, a DoubleWord, or a complex number or a vector
 * of those. All are added exactly, and those that are not an ExactSum are then rounded once, so
 * every rank gets the same bits whatever order MPI adds in.
 */
template<typename X>
void allReduce(MPI_Comm communicator, X&& values)
{
    detail::allReduce(communicator,
                      detail::rankSumsOf(detail::summedViewOf(std::forward<X>(values))));
}

//! Starts allReduce(). \p values are read now, and written when the handle is waited for.
template<typename X>
PendingReduction allReduceAsync(MPI_Comm communicator, X&& values)
{
    return { communicator, detail::rankSumsOf(detail::summedViewOf(std::forward<X>(values))) };
}

/*! \brief Replaces the totals of \p sums, on any device, by their exact sums over the ranks.
 *
 * \throws std::invalid_argument on every rank if their sizes or resolutions differ.
 */
void allReduce(MPI_Comm communicator, const Stream& stream, ScatterSum& sums);

} // namespace gmx::prim

#endif
