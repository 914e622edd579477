/*! \internal \file
 * \brief The commonest plan, one run, for kernels of its own.
 *
 * A kernel that can take any Walk needs more registers, and so has too few loads in
 * flight. Here each block takes one stretch of the run, at offsets that the compiler knows.
 */
#ifndef MDPRIM_LINEARALGEBRA_CUDA_LINES_H
#define MDPRIM_LINEARALGEBRA_CUDA_LINES_H

#include <algorithm>
#include <cstdint>
#include <optional>

#include "gromacs/gpu_utils/cuda/gpu_call.h"
#include "gromacs/gpu_utils/cuda/prefetch.h"
#include "gromacs/gpu_utils/cuda/walk_loops.h"
#include "gromacs/linearalgebra/detail/plan.h"

namespace gmx::prim::detail
{

//! One run of each operand. Their numbers are aligned to their size.
struct Lines
{
    Line x, y;
    //! The packets, or the single numbers, that a block takes.
    Index stepsPerBlock;

    MDPRIM_HOST_DEVICE bool areContiguous() const { return x.increment == 1 && y.increment == 1; }
    MDPRIM_HOST_DEVICE bool areAlignedAlike() const
    {
        return (reinterpret_cast<std::uintptr_t>(x.data) - reinterpret_cast<std::uintptr_t>(y.data))
                       % c_packetBytes
               == 0;
    }

    //! Returns the packets if the lines are contiguous, and otherwise the numbers.
    Index steps(Index numberBytes) const
    {
        return areContiguous() ? x.count * numberBytes / c_packetBytes : x.count;
    }

    //! Returns the blocks of \p kernel that fill the GPU once, or fewer if the lines are short.
    template<typename Kernel>
    Index blocksFor(const GpuCall& call, Kernel* kernel, Index numberBytes) const
    {
        return call.blocksFor(kernel, steps(numberBytes) / 2, 2);
    }

    //! Shares the steps among at most \p blocks, and returns how many.
    unsigned share(Index blocks, Index numberBytes)
    {
        const Index all = steps(numberBytes);
        stepsPerBlock = (all / (blocks * c_warpLanes) + 1) * c_warpLanes;
        return static_cast<unsigned>(all / stepsPerBlock + 1);
    }
};

inline std::optional<Lines> linesOf(const BlasPlan& plan)
{
    const WalkRuns& runs = plan.walk.runs;
    const Index bytes = sizeOf(plan.type);
    const auto addresses = reinterpret_cast<std::uintptr_t>(plan.operands[0])
                           | reinterpret_cast<std::uintptr_t>(plan.operands[1]);
    if (plan.components != 1 || runs.count != 1 || plan.walk.box.size() > 0
        || addresses % bytes != 0)
    {
        return std::nullopt;
    }
    return Lines{ lineOf(plan, runs.run, 0), lineOf(plan, runs.run, 1), 0 };
}

//! Starts to fetch this block's stretch, so that the memory is busy while the kernel before ends.
template<int Operands, typename Number>
__device__ __forceinline__ void prefetchStretch(const Lines& lines)
{
    constexpr Index c_bytes = 8192;
    if (threadIdx.x < Operands && lines.areContiguous())
    {
        const char* const start =
                static_cast<const char*>(threadIdx.x == 0 ? lines.x.data : lines.y.data);
        const Index stretchBytes = lines.stepsPerBlock * c_packetBytes;
        const Index first = blockIdx.x * stretchBytes;
        const Index end = first + min(stretchBytes, c_bytes / Operands);
        prefetchRange(start + first, start + min(end, lines.x.count * Index{ sizeof(Number) }));
    }
}

//! Calls `access(access(at), at)` for this block's stretch of \p steps that lie \p step apart.
template<int Unroll, typename Access, typename Sums>
__device__ __forceinline__ void walkStretch(Index steps, Index stepsPerBlock, Offsets start,
                                            Offsets step, const Access& access, Sums&& sums)
{
    const Index first = blockIdx.x * stepsPerBlock;
    const auto locate = [&](Index n) -> Offsets
    { return { start.x + (first + n) * step.x, start.y + (first + n) * step.y }; };
    walkRange<Unroll>(min(stepsPerBlock, steps - first), { threadIdx.x, c_blockThreads }, locate,
                      access, access, sums);
}

//! Calls `operation(xValue, yValue, xOffset)`, as walkElements() does, one number at a time.
template<int Unroll, typename X, typename Y, typename Operation, typename Sums = NoSums>
__device__ __forceinline__ void walkStrided(const Lines& lines, Operation operation,
                                            Sums&& sums = {})
{
    const PacketAccess<1, sizeof(X), X, Y, Operation> singles = { static_cast<X*>(lines.x.data),
                                                                  static_cast<Y*>(lines.y.data),
                                                                  operation };
    walkStretch<Unroll>(lines.x.count, lines.stepsPerBlock, { 0, 0 },
                        { lines.x.increment, lines.y.increment }, singles, sums);
}

//! Loads packets of x, and beside them numbers of a y that is aligned differently.
template<typename X, typename Y, typename Operation>
struct ShiftedAccess : PacketAccess<c_packetBytes / sizeof(X), c_packetBytes, X, Y, Operation>
{
    using Whole = PacketAccess<c_packetBytes / sizeof(X), c_packetBytes, X, Y, Operation>;
    using Whole::operator();

    __device__ __forceinline__ typename Whole::Values operator()(Offsets at) const
    {
        using Single = typename PacketAccess<1, sizeof(Y), X, Y, Operation>::template Packet<Y>;
        typename Whole::Values values = {
            *reinterpret_cast<const typename Whole::template Packet<X>*>(this->x + at.x), {}
        };
#pragma unroll
        for (unsigned n = 0; n < c_packetBytes / sizeof(X); ++n)
        {
            values.y.elements[n] = reinterpret_cast<const Single*>(this->y + at.y)[n].elements[0];
        }
        return values;
    }
};

/*! \brief Calls `operation(xValue, yValue, xOffset)` in packets. A thread's offsets only grow.
 *
 * The lines are aligned alike unless \p MayBeShifted, which needs a const \p Y.
 */
template<int Unroll, bool MayBeShifted, typename X, typename Y, typename Operation,
         typename Sums = NoSums>
__device__ __forceinline__ void walkContiguous(const Lines& lines, Operation operation,
                                               Sums&& sums = {})
{
    constexpr int c_width = c_packetBytes / sizeof(X);
    X* const x = static_cast<X*>(lines.x.data);
    Y* const y = static_cast<Y*>(lines.y.data);
    const Index head = min(lines.x.count,
                           Index{ (0U - static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(x)))
                                  % c_warpBytes / unsigned{ sizeof(X) } });
    const Index packets = static_cast<std::uint64_t>(lines.x.count - head) / c_width;
    const auto walkSingles = [&](unsigned block, Index first, Index end)
    {
        const PacketAccess<1, sizeof(X), X, Y, Operation> singles = { x, y, operation };
        if (const Offsets at = { first + threadIdx.x, first + threadIdx.x };
            blockIdx.x == block && at.x < end)
        {
            auto values = singles(at);
            singles(values, at);
        }
    };
    walkSingles(0, 0, head);
    const ShiftedAccess<X, Y, Operation> shifted = { { x, y, operation } };
    if (MayBeShifted && c_width > 1 && !lines.areAlignedAlike())
    {
        walkStretch<Unroll>(packets, lines.stepsPerBlock, { head, head }, { c_width, c_width },
                            shifted, sums);
    }
    else
    {
        const typename ShiftedAccess<X, Y, Operation>::Whole& whole = shifted;
        walkStretch<Unroll>(packets, lines.stepsPerBlock, { head, head }, { c_width, c_width },
                            whole, sums);
    }
    walkSingles(gridDim.x - 1, head + packets * c_width, lines.x.count);
}

//! Reads any lines, with \p Unroll packets or twice as many numbers of each in flight.
template<int Unroll, bool MayBeShifted, typename X, typename Y, typename Operation,
         typename Sums = NoSums>
__device__ __forceinline__ void walkLines(const Lines& lines, Operation operation, Sums&& sums = {})
{
    if (lines.areContiguous())
    {
        walkContiguous<Unroll, MayBeShifted, X, Y>(lines, operation, sums);
    }
    else
    {
        walkStrided<sizeof(X) < c_packetBytes ? 2 * Unroll : Unroll, X, Y>(lines, operation, sums);
    }
}

} // namespace gmx::prim::detail

#endif
