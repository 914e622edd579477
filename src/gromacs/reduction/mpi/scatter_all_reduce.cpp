#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

#include "gromacs/gpu_utils/arrays/wide_integer.h"
#include "gromacs/reduction/mpi.h"
#include "gromacs/reduction/mpi/status.h"
#include "gromacs/reduction/scatter/thread_totals.h"
#include "gromacs/reduction/scatter_sum.h"

namespace gmx::prim
{
namespace
{

using detail::checkMpi;
using detail::FixedPointCells;

//! Combines \p count integers over the ranks, in messages whose length fits an int.
void combineWords(MPI_Comm communicator, std::int64_t* words, Index count, MPI_Op operation)
{
    constexpr Index c_longest = Index{ 1 } << 27;
    for (Index done = 0; done < count; done += c_longest)
    {
        checkMpi(MPI_Allreduce(MPI_IN_PLACE, words + done,
                               static_cast<int>(std::min(count - done, c_longest)), MPI_INT64_T,
                               operation, communicator));
    }
}

//! The words of a saved state that follow its header.
struct Totals
{
    std::int64_t* words;
    Index count;

    std::int64_t& low(Index cell) const { return words[2 * cell]; }
    std::int64_t& excess(Index cell) const { return words[2 * cell + 1]; }
};

void sumLows(MPI_Comm communicator, const Totals& totals, std::vector<std::int64_t>& lows)
{
    lows.resize(static_cast<std::size_t>(totals.count));
    for (Index cell = 0; cell < totals.count; ++cell)
    {
        lows[cell] = totals.low(cell);
    }
    combineWords(communicator, lows.data(), totals.count, MPI_SUM);
    for (Index cell = 0; cell < totals.count; ++cell)
    {
        totals.low(cell) = lows[cell];
    }
}

//! Sends each cell as four 32-bit digits and its flags.
void sumWideCells(MPI_Comm communicator, const Totals& totals, std::vector<std::int64_t>& digits)
{
    const Index count = totals.count;
    digits.resize(5 * static_cast<std::size_t>(count));
    std::int64_t* const flags = digits.data() + 4 * count;
    for (Index cell = 0; cell < count; ++cell)
    {
        const detail::Carry low = detail::splitCarry(totals.low(cell));
        const detail::Carry high =
                detail::splitCarry(totals.excess(cell) >> FixedPointCells::c_flagBits);
        const std::int64_t own[] = { low.low, low.high, high.low, high.high };
        std::copy_n(own, 4, digits.data() + 4 * cell);
        flags[cell] = totals.excess(cell) & FixedPointCells::c_flagMask;
    }
    combineWords(communicator, digits.data(), 4 * count, MPI_SUM);
    combineWords(communicator, flags, count, MPI_BOR);
    for (Index cell = 0; cell < count; ++cell)
    {
        constexpr detail::WideInteger c_radix = std::int64_t{ 1 } << detail::c_digitBits;
        const std::int64_t* const own = digits.data() + 4 * cell;
        const detail::WideInteger lower = own[0] + own[1] * c_radix;
        totals.low(cell) = static_cast<std::int64_t>(lower);
        const detail::WideInteger wraps =
                ((lower - totals.low(cell)) >> 64) + own[2] + own[3] * c_radix;
        bool fits = true;
        const auto excess =
                detail::saturated<std::int64_t>(wraps * (1 << FixedPointCells::c_flagBits), &fits);
        totals.excess(cell) = (fits ? excess : FixedPointCells::c_tooLargeFlag) | flags[cell];
    }
}

} // namespace

void allReduce(const Stream& stream, MPI_Comm communicator, ScatterSum& sums)
{
    const detail::TraceRange range("mdprim::allReduce");
    detail::requireCommunicator(communicator);
    std::vector<std::int64_t>& state = sums.host()->message;
    state.resize(static_cast<std::size_t>(sums.stateSize(sums.items())));
    // A rank that threw now would leave the others waiting.
    std::exception_ptr late;
    try
    {
        sums.saveState(stream, state);
    }
    catch (const std::exception&)
    {
        late = std::current_exception();
    }
    const Totals totals = { state.data() + sums.stateSize(0), sums.items() * sums.components() };

    // The ranks first agree on whether the low words alone can hold the sums.
    int ranks = 0;
    checkMpi(MPI_Comm_size(communicator, &ranks));
    std::int64_t magnitudes = 0;
    std::int64_t excesses = 0;
    for (Index cell = 0; cell < totals.count; ++cell)
    {
        magnitudes |= totals.low(cell) ^ (totals.low(cell) >> 63);
        excesses |= totals.excess(cell);
    }
    const std::int64_t exponent = std::ilogb(sums.resolution());
    std::int64_t greatest[] = { excesses != 0 || magnitudes >= INT64_MAX / ranks ? 1 : 0,
                                sums.items(),
                                -sums.items(),
                                sums.components(),
                                -sums.components(),
                                exponent,
                                -exponent,
                                late ? 1 : 0 };
    combineWords(communicator, greatest, std::size(greatest), MPI_MAX);
    if (late)
    {
        std::rethrow_exception(late);
    }
    if (greatest[7] != 0)
    {
        detail::fail<std::runtime_error>("allReduce failed: another rank could not read its "
                                         "ScatterSum, as after a stray term");
    }
    if (greatest[1] != -greatest[2] || greatest[3] != -greatest[4] || greatest[5] != -greatest[6])
    {
        detail::fail("allReduce needs the same ScatterSum on each rank, but they have ",
                     -greatest[2], " to ", greatest[1], " items of ", -greatest[4], " to ",
                     greatest[3], " components, at resolutions of 2^", -greatest[6], " to 2^",
                     greatest[5]);
    }
    (greatest[0] != 0 ? sumWideCells : sumLows)(communicator, totals, sums.host()->digits);
    sums.clear(stream);
    sums.addState(stream, state);
}

} // namespace gmx::prim
