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

#include "gromacs/math/double_word_arithmetic.h"
#include "gromacs/reduction/results.h"

namespace gmx::prim
{

class ScatterSum;

namespace detail
{

//! Numbers to be summed over ranks, each of which travels as an exact sum.
struct RankSums
{
    enum class Form
    {
        Plain,
        DoubleWord,
        Exact
    };

    char* data;
    Layout layout;
    Device device;
    int elementBytes;
    int partsPerElement;
    Form form;
    bool isFloat;
};

template<typename T>
RankSums rankSumsOf(const View<T>& view)
{
    static_assert(!std::is_const_v<T>, "allReduce works in place");
    using Form = RankSums::Form;
    const auto describe = [&](auto scalar, int parts, Form form) -> RankSums
    {
        constexpr bool c_isFloat = std::is_same_v<decltype(scalar), float>;
        static_assert(c_isFloat || std::is_same_v<decltype(scalar), double>,
                      "allReduce takes exact sums, or float, double, double words, or complex "
                      "numbers or vectors of those");
        return { reinterpret_cast<char*>(view.data()),
                 view.layout(),
                 view.device(),
                 sizeof(T),
                 parts,
                 form,
                 c_isFloat };
    };
    if constexpr (c_isExactSum<T>)
    {
        return describe(typename T::Component(), T::c_components, Form::Exact);
    }
    else if constexpr (c_isDoubleWord<ComponentOf<T>>)
    {
        return describe(typename ComponentOf<T>::Word(), c_componentsOf<T>, Form::DoubleWord);
    }
    else
    {
        return describe(ComponentOf<T>(), c_componentsOf<T>, Form::Plain);
    }
}

template<typename T>
inline constexpr bool c_isView = false;
template<typename T>
inline constexpr bool c_isView<View<T>> = true;

void allReduce(MPI_Comm communicator, const RankSums& sums);

} // namespace detail

//! \libinternal \brief An allReduceAsync() in flight. Its destructor waits.
class [[nodiscard]] PendingReduction
{
public:
    //! For the library: see allReduceAsync().
    PendingReduction(MPI_Comm communicator, const detail::RankSums& sums);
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

/*! \brief Replaces each of \p values, in host memory, by its sum over the ranks, in one message.
 *
 * An element is an ExactSum, or a float, a double, a DoubleWord, or a complex number or a vector
 * of those. All are added exactly, and those that are not an ExactSum are then rounded once, so
 * every rank gets the same bits whatever order MPI adds in.
 */
template<typename T>
void allReduce(MPI_Comm communicator, const View<T>& values)
{
    detail::allReduce(communicator, detail::rankSumsOf(values));
}

//! Replaces \p value by its sum over the ranks.
template<typename T, typename = std::enable_if_t<!detail::c_isView<std::remove_const_t<T>>>>
void allReduce(MPI_Comm communicator, T& value)
{
    allReduce(communicator, viewOf(&value, 1));
}

//! Starts allReduce(). \p values are read now, and written when the handle is waited for.
template<typename T>
PendingReduction allReduceAsync(MPI_Comm communicator, const View<T>& values)
{
    return { communicator, detail::rankSumsOf(values) };
}

//! Starts allReduce() of one value, which must outlive the handle.
template<typename T, typename = std::enable_if_t<!detail::c_isView<std::remove_const_t<T>>>>
PendingReduction allReduceAsync(MPI_Comm communicator, T& value)
{
    return allReduceAsync(communicator, viewOf(&value, 1));
}

/*! \brief Replaces the totals of \p sums, on any device, by their exact sums over the ranks.
 *
 * \throws std::invalid_argument on every rank if their sizes or resolutions differ.
 */
void allReduce(MPI_Comm communicator, const Stream& stream, ScatterSum& sums);

} // namespace gmx::prim

#endif
