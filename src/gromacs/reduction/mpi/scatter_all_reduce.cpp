#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/reduction/mpi.h"
#include "gromacs/reduction/mpi/status.h"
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

//! Sends each cell as four 32-bit digits and its flags.
void sumWideCells(MPI_Comm communicator, const FixedPointCells& cells, Index count)
{
    std::vector<std::int64_t> digits;
    digits.reserve(4 * static_cast<std::size_t>(count));
    for (Index cell = 0; cell < count; ++cell)
    {
        const detail::Carry low = detail::splitCarry(cells.lows[cell]);
        const detail::Carry high =
                detail::splitCarry(cells.excesses[cell] >> FixedPointCells::c_flagBits);
        digits.insert(digits.end(), { low.low, low.high, high.low, high.high });
        cells.excesses[cell] &= FixedPointCells::c_flagMask;
    }
    combineWords(communicator, digits.data(), 4 * count, MPI_SUM);
    combineWords(communicator, cells.excesses, count, MPI_BOR);
    for (Index cell = 0; cell < count; ++cell)
    {
        constexpr std::int64_t c_radix = std::int64_t{ 1 } << detail::c_digitBits;
        const std::int64_t* const own = digits.data() + 4 * cell;
        const detail::Carry second = detail::splitCarry(own[1]);
        const std::int64_t rest[1] = { second.low * c_radix };
        const std::int64_t wraps = own[2] + second.high;
        cells.lows[cell] = own[0];
        cells.add(cell, rest);
        FixedPointCells::carry(cells.excesses + cell, wraps);
        if (std::abs(own[3]) < c_radix >> (FixedPointCells::c_flagBits + 1))
        {
            FixedPointCells::carry(cells.excesses + cell, own[3] * c_radix);
        }
        else
        {
            cells.excesses[cell] |= FixedPointCells::c_tooLargeFlag;
        }
    }
}

} // namespace

void allReduce(MPI_Comm communicator, const Stream& stream, ScatterSum& sums)
{
    const detail::TraceRange range("mdprim::allReduce");
    detail::requireCommunicator(communicator);
    const Index count = sums.items() * sums.components();
    FixedPointCells cells = sums.adder(stream).cells();
    const View<std::int64_t> words = viewOf(cells.lows, 2 * count, sums.device());
    std::vector<std::int64_t> onHost(sums.device().isGpu() ? 2 * static_cast<std::size_t>(count)
                                                           : 0);
    if (!onHost.empty())
    {
        download(stream, words, viewOf(onHost));
        cells = { onHost.data(), onHost.data() + count, cells.unitsPerOne };
    }

    // The ranks first agree on whether the low words alone can hold the sums.
    int ranks = 0;
    checkMpi(MPI_Comm_size(communicator, &ranks));
    std::int64_t magnitudes = 0;
    std::int64_t excesses = 0;
    for (Index cell = 0; cell < count; ++cell)
    {
        magnitudes |= cells.lows[cell] ^ (cells.lows[cell] >> 63);
        excesses |= cells.excesses[cell];
    }
    const std::int64_t exponent = std::ilogb(sums.resolution());
    std::int64_t greatest[] = { excesses != 0 || magnitudes >= INT64_MAX / ranks ? 1 : 0,
                                sums.items(),
                                -sums.items(),
                                sums.components(),
                                -sums.components(),
                                exponent,
                                -exponent };
    combineWords(communicator, greatest, std::size(greatest), MPI_MAX);
    if (greatest[1] != -greatest[2] || greatest[3] != -greatest[4] || greatest[5] != -greatest[6])
    {
        detail::fail("allReduce needs the same ScatterSum on each rank, but they have ",
                     -greatest[2], " to ", greatest[1], " items of ", -greatest[4], " to ",
                     greatest[3], " components, at resolutions of 2^", -greatest[6], " to 2^",
                     greatest[5]);
    }
    greatest[0] != 0 ? sumWideCells(communicator, cells, count)
                     : combineWords(communicator, cells.lows, count, MPI_SUM);
    if (!onHost.empty())
    {
        upload(stream, viewOf(onHost), words);
    }
}

} // namespace gmx::prim
