/*! \libinternal \file
 * \brief Sums over the ranks of an MPI communicator. Link mdprim::mpi.
 *
 * Every rank of the communicator must make the same call. If their types or counts differ, or one
 * rank's arguments are wrong, every rank throws and no value changes. An intercommunicator, or a
 * call outside MPI's lifetime, is a std::invalid_argument too. A failure that MPI returns is thrown
 * as std::runtime_error, with MPI's text.
 *
 * \inlibraryapi
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_MPI_H
#define MDPRIM_REDUCTION_MPI_H

#include <memory>
#include <type_traits>
#include <utility>

#include <mpi.h>

#include "gromacs/gpu_utils/stream.h"
#include "gromacs/reduction/mpi/rank_values.h"

namespace gmx::prim
{

class ScatterSum;

namespace detail
{

class RankSum;

template<typename X>
using UnlessScatterSum = std::enable_if_t<!std::is_same_v<Plain<X>, ScatterSum>>;

//! Without a \p stream the values must be on the host.
void allReduce(const Stream* stream, MPI_Comm communicator, const AnyArray& values);

} // namespace detail

//! \libinternal \brief An allReduceAsync() in flight.
class [[nodiscard]] PendingReduction
{
public:
    //! For the library: see allReduceAsync().
    PendingReduction(const Stream* stream, MPI_Comm communicator, const detail::AnyArray& values);
    //! Takes the reduction over from \p other.
    PendingReduction(PendingReduction&& other) noexcept;
    //! Waits for this reduction as the destructor does, and takes over that of \p other.
    PendingReduction& operator=(PendingReduction&& other) noexcept;
    /*! \brief Waits. An error is left for the next wait of the call's GPU stream, or without one
     * for the communicator's next allReduce() or wait().
     */
    ~PendingReduction();

    //! Returns once the sums are in place, or queued on the stream. It throws as allReduce() does.
    void wait();
    //! Lets MPI make progress. If the sums have come, it does wait() and returns true.
    bool isReady();

private:
    std::shared_ptr<detail::RankSum> sum_;
};

/*! \brief Replaces one value, or each of an array, by its sum over the ranks.
 *
 * The values are on the host or on the stream's device. It waits for the stream before it reads
 * them, and the stream's later work sees the sums.
 *
 * An element is an ExactSum, or a float, a double, a DoubleWord, an integer, or a complex number or
 * a vector of those. All are added exactly, and those that are not an ExactSum are then rounded
 * once, so every rank gets the same bits whatever order MPI adds in.
 *
 * \throws std::range_error if an integer cannot hold its sum. It gets the nearest value that it
 * can.
 */
template<typename X, typename = detail::UnlessScatterSum<X>>
void allReduce(const Stream& stream, MPI_Comm communicator, X&& values)
{
    detail::allReduce(&stream, communicator,
                      detail::rankValuesOf(detail::summedViewOf(std::forward<X>(values))));
}

//! Does so for values in host memory that no stream's work touches.
template<typename X>
void allReduce(MPI_Comm communicator, X&& values)
{
    detail::allReduce(nullptr, communicator,
                      detail::rankValuesOf(detail::summedViewOf(std::forward<X>(values))));
}

/*! \brief Starts allReduce(). \p values are read now, and written when the handle is waited for.
 *
 * Up to seven sums of doubles, 35 of floats or 248 of integers wait for no other rank. More are
 * added within the call. If they are at most 128 of doubles, or as large, the next 64 calls on the
 * communicator have room for as many.
 */
template<typename X, typename = detail::UnlessScatterSum<X>>
PendingReduction allReduceAsync(const Stream& stream, MPI_Comm communicator, X&& values)
{
    return { &stream, communicator,
             detail::rankValuesOf(detail::summedViewOf(std::forward<X>(values))) };
}

//! Does so for values in host memory that no stream's work touches.
template<typename X>
PendingReduction allReduceAsync(MPI_Comm communicator, X&& values)
{
    return { nullptr, communicator,
             detail::rankValuesOf(detail::summedViewOf(std::forward<X>(values))) };
}

/*! \brief Replaces the totals of \p sums, on any device, by their exact sums over the ranks.
 *
 * \throws std::invalid_argument on every rank if their sizes or resolutions differ.
 */
void allReduce(const Stream& stream, MPI_Comm communicator, ScatterSum& sums);

//! The same, with the communicator first.
inline void allReduce(MPI_Comm communicator, const Stream& stream, ScatterSum& sums)
{
    allReduce(stream, communicator, sums);
}

} // namespace gmx::prim

#endif
