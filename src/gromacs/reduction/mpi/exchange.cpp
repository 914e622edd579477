#include "gromacs/reduction/mpi/exchange.h"

#include "gromacs/reduction/mpi/status.h"

namespace gmx::prim::detail
{
namespace
{

constexpr int c_usualDigits = 8;
//! No message of digits is longer.
constexpr Index c_mostWords = Index{ 1 } << 17;
//! Up to this many floats or doubles, a second message costs more than a short one saves.
constexpr Index c_fewReals = 128;

//! Returns false on every rank, with no value changed, if one had a digit outside the usual ones.
bool sumUsualDigits(MPI_Comm communicator, const SummedNumbers& numbers, MessageBuffer& buffer)
{
    const DigitWindow window = numbers.usual(c_usualDigits);
    const Index length = numbers.count * window.width();
    auto* const words = buffer.withRoomFor<std::int64_t>(length + 1);
    words[length] = numbers.pack(window, words) ? 0 : 1;
    addWords(communicator, words, length + 1);
    return words[length] == 0 && numbers.unpack(words, window);
}

} // namespace

std::uint64_t signatureOf(const SummedNumbers& numbers)
{
    // Each step can be undone, and together they leave no pattern that a sum could cancel.
    std::uint64_t bits = static_cast<std::uint64_t>(numbers.count) * 32
                         + static_cast<std::uint64_t>(numbers.type) + 1;
    for (int round = 0; round < 3; ++round)
    {
        bits *= 0x9E3779B97F4A7C15;
        bits ^= bits >> 32;
    }
    return bits;
}

bool isAgreed(const std::int64_t* opening, const SummedNumbers& numbers, int ranks)
{
    return static_cast<std::uint64_t>(opening[c_signatureWord])
           == signatureOf(numbers) * static_cast<std::uint64_t>(ranks);
}

void failForDisagreement(const SummedNumbers& numbers)
{
    fail("allReduce needs the same type and count on every rank. This one has ", numbers.count,
         isInteger(numbers.type) ? " integers of " : " numbers of ", sizeOf(numbers.type),
         " bytes, and another has something else or has failed; no value was changed");
}

void addWords(MPI_Comm communicator, std::int64_t* words, Index count)
{
    checkMpi(MPI_Allreduce(MPI_IN_PLACE, words, static_cast<int>(count), MPI_UINT64_T, MPI_SUM,
                           communicator));
}

bool sumWhole(MPI_Comm communicator, const SummedNumbers& numbers, MessageBuffer& buffer)
{
    const DigitWindow window = numbers.whole();
    auto* const words = buffer.withRoomFor<std::int64_t>(numbers.count * window.width());
    numbers.pack(window, words);
    addWords(communicator, words, numbers.count * window.width());
    return numbers.unpack(words, window);
}

bool sumInParts(MPI_Comm communicator, int ranks, const SummedNumbers& numbers,
                MessageBuffer& buffer)
{
    if ((numbers.type == ScalarType::Float || numbers.type == ScalarType::Double)
        && numbers.count > c_fewReals)
    {
        sumLongArray(communicator, ranks, numbers, buffer);
        return true;
    }
    bool fit = true;
    const Index most = c_mostWords / numbers.whole().width();
    for (Index first = 0; first < numbers.count; first += most)
    {
        const SummedNumbers part = numbers.part(first, most);
        if (isInteger(part.type) || !sumUsualDigits(communicator, part, buffer))
        {
            fit &= sumWhole(communicator, part, buffer);
        }
    }
    return fit;
}

} // namespace gmx::prim::detail
