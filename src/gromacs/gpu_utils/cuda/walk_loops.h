/*! \internal \file
 * \brief Carries a Walk out in a kernel.
 *
 * Each loop issues several loads before it uses the first, which is what keeps the memory busy.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_WALK_LOOPS_H
#define MDPRIM_GPU_UTILS_CUDA_WALK_LOOPS_H

#include <cstdint>
#include <type_traits>

#include "gromacs/gpu_utils/arrays/walk.h"
#include "gromacs/gpu_utils/cuda/team.h"

namespace gmx::prim::detail
{

//! Where one element of each operand lies.
struct Offsets
{
    Index x, y;
};

/*! \brief Stands in for a RunningSums in loops that sum nothing.
 *
 * A loop that is given a RunningSums adds each step's elements as a batch, which is faster. Whole
 * warps must then enter it, and a use may be repeated, on fresh copies of the loaded values.
 */
struct NoSums
{
    __device__ bool goesOn(bool hasWork) const { return hasWork; }

    template<typename Use>
    __device__ __forceinline__ void step(Use use) const
    {
        use();
    }
};

//! Calls `use(load(at), at)` for this thread's share of \p count elements, which \p locate places.
template<int Unroll, typename Locate, typename Load, typename Use, typename Sums = NoSums>
__device__ __forceinline__ void walkRange(Index count, Team team, Locate locate, Load load, Use use,
                                          Sums&& sums = {})
{
#pragma unroll 1 // More would double the registers, and so halve the loads in flight.
    for (Index first = team.rank; sums.goesOn(first < count); first += Index{ Unroll } * team.size)
    {
        Offsets at[Unroll];
        decltype(load(at[0])) values[Unroll];
#pragma unroll
        for (int u = 0; u < Unroll; ++u)
        {
            if (u * team.size < count - first)
            {
                at[u] = locate(first + u * team.size);
                values[u] = load(at[u]);
            }
        }
        const auto useAll = [&]() __attribute__((always_inline))
        {
#pragma unroll
            for (int u = 0; u < Unroll; ++u)
            {
                if (u * team.size < count - first)
                {
                    auto copy = values[u];
                    use(copy, at[u]);
                }
            }
        };
        sums.step(useAll);
    }
}

//! Shares the runs among the team's warps, and calls `visit(start, teamOfThatRun)`.
template<typename Visit>
__device__ __forceinline__ void forEachRun(const WalkRuns& runs, Team team, Visit visit)
{
    unsigned run = 0;
    unsigned groups = 1;
    if (runs.count > 1)
    {
        const unsigned warps = team.size / c_warpLanes;
        const unsigned warp = team.rank / c_warpLanes;
        groups = runs.count < warps ? static_cast<unsigned>(runs.count) : warps;
        run = warp % groups;
        team = { warp / groups * c_warpLanes + team.rank % c_warpLanes,
                 (warps - run + groups - 1) / groups * c_warpLanes };
    }
    for (Index r = run; r < runs.count; r += groups)
    {
        visit(Offsets{ runs.run.first[0] + r * runs.pitch[0],
                       runs.run.first[1] + r * runs.pitch[1] },
              team);
    }
}

//! Returns the remainder of \p number over \p divisor, and leaves the quotient in \p number.
__device__ __forceinline__ Index takeDigit(Index& number, Index divisor)
{
    const Index whole = number;
    number = divisor == 1 ? whole : whole < divisor ? 0 : whole / divisor;
    return whole - number * divisor;
}

/*! \brief Lays the team over a slab of the box, and steps the slab along the box's step axis.
 *
 * A thread's offsets then grow by constants, so an element costs it no index arithmetic.
 */
template<int Unroll, typename Load, typename Use, typename Sums = NoSums>
__device__ __forceinline__ void walkBox(const WalkBox& box, Team team, Load load, Use use,
                                        Sums&& sums = {})
{
    if (!sums.goesOn(team.rank < box.size()))
    {
        return;
    }
    const int axis = box.stepAxis;
    const Index length = box.extents[axis];
    const Index leastSlots = box.crossSection() * box.period;
    const Index periods =
            leastSlots < team.size ? team.size / static_cast<unsigned>(leastSlots) : 1;
    const auto depth = static_cast<unsigned>(min(length, periods * box.period));
    const Index slots = box.crossSection() * depth;
    const Offsets step = { box.operands[0].distance(axis, depth),
                           box.operands[1].distance(axis, depth) };
#pragma unroll 1
    for (Index slot = team.rank; sums.goesOn(slot < slots); slot += team.size)
    {
        Index i = slot;
        const Index k = takeDigit(i, axis == 2 ? depth : box.extents[2]);
        const Index j = takeDigit(i, axis == 1 ? depth : box.extents[1]);
        const auto first = static_cast<unsigned>(axis == 0 ? i : axis == 1 ? j : k);
        i += i >= box.gapFirst ? box.gapLength : 0;
        Offsets at = { box.operands[0].offset(i, j, k), box.operands[1].offset(i, j, k) };
        const auto next = [&](Index /*index*/)
        {
            const Offsets here = at;
            at = { here.x + step.x, here.y + step.y };
            return here;
        };
        walkRange<Unroll>(slot < slots ? length : 0, { first, depth }, next, load, use, sums);
    }
}

//! Calls `use(load(at), at)` with the Offsets of each element in this thread's share of \p walk.
template<int Unroll, typename Load, typename Use, typename Sums = NoSums>
__device__ __forceinline__ void walkOffsets(const Walk& walk, Team team, Load load, Use use,
                                            Sums&& sums = {})
{
    const WalkRuns& runs = walk.runs;
    forEachRun(runs, team,
               [&](Offsets start, Team runTeam)
               {
                   const auto locate = [&](Index n) -> Offsets
                   {
                       return { start.x + n * runs.run.increment[0],
                                start.y + n * runs.run.increment[1] };
                   };
                   walkRange<Unroll>(runs.run.length, runTeam, locate, load, use, sums);
               });
    walkBox<Unroll>(walk.box, team, load, use, sums);
}

//! The widest access.
constexpr int c_packetBytes = 16;
//! What a warp takes in one access. Memory is a little faster if that starts at a multiple of it.
constexpr unsigned c_warpBytes = c_warpLanes * c_packetBytes;

//! Loads \p N elements of each operand, applies an operation and stores those that are not const.
template<int N, int Alignment, typename X, typename Y, typename Operation>
struct PacketAccess
{
    template<typename T>
    struct alignas(Alignment) Packet
    {
        std::remove_const_t<T> elements[N];
    };
    struct Values
    {
        Packet<X> x;
        Packet<Y> y;
    };

    X* x;
    Y* y;
    Operation& operation;

    __device__ __forceinline__ Values operator()(Offsets at) const
    {
        return { *reinterpret_cast<const Packet<X>*>(x + at.x),
                 *reinterpret_cast<const Packet<Y>*>(y + at.y) };
    }

    __device__ __forceinline__ void operator()(Values& values, Offsets at) const
    {
#pragma unroll
        for (int n = 0; n < N; ++n)
        {
            operation(values.x.elements[n], values.y.elements[n], at.x + n);
        }
        if constexpr (!std::is_const_v<X>)
        {
            *reinterpret_cast<Packet<X>*>(x + at.x) = values.x;
        }
        if constexpr (!std::is_const_v<Y>)
        {
            *reinterpret_cast<Packet<Y>*>(y + at.y) = values.y;
        }
    }
};

/*! \brief Calls `operation(xValue, yValue, xOffset)` for this thread's share of \p walk.
 *
 * The values are references to copies; those of an operand that is not const are stored back.
 * Contiguous runs move 16 bytes at a time, \p Unroll loads ahead, if both are aligned alike.
 */
template<int Unroll = 4, typename X, typename Y, typename Operation, typename Sums = NoSums>
__device__ __forceinline__ void walkElements(const Walk& walk, Team team, X* x, Y* y,
                                             Operation operation, Sums&& sums = {})
{
    static_assert(sizeof(X) == sizeof(Y) && c_packetBytes % sizeof(X) == 0);
    constexpr int c_width = c_packetBytes / sizeof(X);
    constexpr int c_singleUnroll = c_width > 2 ? 2 * Unroll : Unroll;
    const PacketAccess<c_width, c_packetBytes, X, Y, Operation> packets = { x, y, operation };
    const PacketAccess<1, alignof(X), X, Y, Operation> singles = { x, y, operation };
    const WalkRuns& runs = walk.runs;
    const Offsets step = { runs.run.increment[0], runs.run.increment[1] };
    const auto visit = [&](Offsets start, Team runTeam)
    {
        const auto xAddress = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(x + start.x));
        const auto yAddress = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(y + start.y));
        const Index head = (0U - xAddress) % c_warpBytes / sizeof(X);
        Index body = 0;
        if (step.x == 1 && step.y == 1 && xAddress % sizeof(X) == 0
            && (xAddress - yAddress) % c_packetBytes == 0 && runs.run.length > head)
        {
            body = (runs.run.length - head) & -Index{ c_width };
        }
        const auto locatePacket = [&](Index n) -> Offsets
        { return { start.x + head + n * c_width, start.y + head + n * c_width }; };
        const auto locateSingle = [&](Index n) -> Offsets
        {
            n += n >= head ? body : 0;
            return { start.x + n * step.x, start.y + n * step.y };
        };
        walkRange<Unroll>(body / c_width, runTeam, locatePacket, packets, packets, sums);
        // The ends go to the last threads, which have the fewest packets.
        const Team endsTeam = { body > 0 ? runTeam.size - 1 - runTeam.rank : runTeam.rank,
                                runTeam.size };
        walkRange<c_singleUnroll>(runs.run.length - body, endsTeam, locateSingle, singles, singles,
                                  sums);
    };
    forEachRun(runs, team, visit);
    walkBox<c_singleUnroll>(walk.box, team, singles, singles, sums);
}

//! Calls `operation(xValue, xOffset)`, for a walk that was planned for one operand.
template<int Unroll = 4, typename X, typename Operation, typename Sums = NoSums,
         typename = std::enable_if_t<!std::is_pointer_v<Operation>>>
__device__ __forceinline__ void walkElements(const Walk& walk, Team team, X* x, Operation operation,
                                             Sums&& sums = {})
{
    // The second operand is never used, so its loads and its index arithmetic are compiled away.
    walkElements<Unroll>(
            walk, team, x, static_cast<const X*>(x),
            [&](auto& value, const auto& /*same*/, Index offset) { operation(value, offset); },
            sums);
}

} // namespace gmx::prim::detail

#endif
