/*! \internal \file
 * \brief The messages of a sum over ranks.
 *
 * MPI cannot survive a message whose length differs between ranks. So each call opens with one of a
 * fixed length, which shows whether the ranks agree and has room for the sums of a common call.
 *
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_MPI_EXCHANGE_H
#define MDPRIM_REDUCTION_MPI_EXCHANGE_H

#include <cstddef>
#include <cstdint>
#include <memory>

#include <mpi.h>

#include "gromacs/reduction/mpi/summed_numbers.h"

namespace gmx::prim::detail
{

//! The words at the start of an opening message.
enum OpeningWord : int
{
    c_signatureWord, //!< See signatureOf().
    c_sequelWord,    //!< In a blocking call, counts the ranks that need another message.
    c_firstSumWord
};

//! Memory that only grows, and is not initialised.
class MessageBuffer
{
public:
    template<typename T>
    T* withRoomFor(Index count)
    {
        const std::size_t lines = static_cast<std::size_t>(count) * sizeof(T) / sizeof(Line) + 1;
        if (lines > capacity_)
        {
            lines_.reset(new Line[lines + lines / 4]);
            capacity_ = lines + lines / 4;
        }
        return data<T>();
    }

    template<typename T>
    T* data() const
    {
        return reinterpret_cast<T*>(lines_.get());
    }

private:
    //! As aligned as any vector class.
    struct alignas(256) Line
    {
        std::byte bytes[256];
    };

    std::unique_ptr<Line[]> lines_;
    std::size_t capacity_ = 0;
};

//! Returns a hash of the type and the count. No call has a signature of 0.
std::uint64_t signatureOf(const SummedNumbers& numbers);

//! Returns whether the total of the \p ranks' opening messages shows that all have such \p numbers.
bool isAgreed(const std::int64_t* opening, const SummedNumbers& numbers, int ranks);

[[noreturn]] void failForDisagreement(const SummedNumbers& numbers);

//! Replaces \p count words by their totals over the ranks, modulo 2^64.
void addWords(MPI_Comm communicator, std::int64_t* words, Index count);

//! Sums \p numbers, on which the ranks have agreed, and returns whether all fit their type.
bool sumInParts(MPI_Comm communicator, int ranks, const SummedNumbers& numbers,
                MessageBuffer& buffer);

//! Sums \p numbers in windows of all their digits, and returns whether all fit their type.
bool sumWhole(MPI_Comm communicator, const SummedNumbers& numbers, MessageBuffer& buffer);

//! Sums many floats or doubles, in a few words each.
void sumLongArray(MPI_Comm communicator, int ranks, const SummedNumbers& reals,
                  MessageBuffer& buffer);

} // namespace gmx::prim::detail

#endif
