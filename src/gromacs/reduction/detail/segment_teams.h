/*! \internal \file
 * \brief Shares segments among a GPU's threads.
 *
 * A few lanes take each segment, a warp takes one that is much longer than most, and the blocks
 * share those that are longer still. Sums are exact, so the choice changes no result.
 *
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_DETAIL_SEGMENT_TEAMS_H
#define MDPRIM_REDUCTION_DETAIL_SEGMENT_TEAMS_H

#include "gromacs/gpu_utils/cuda/gpu_call.h"
#include "gromacs/reduction/detail/segment_table.h"

namespace gmx::prim::detail
{

struct SegmentTeams
{
    //! A block that shares a segment gets this many indices at least, which pay for its merge.
    static constexpr Index c_leastSlice = 8 * c_blockThreads;
    //! A segment that is longer than this part of a slice is shared.
    static constexpr int c_probes = 8;

    unsigned lanes;
    //! The grid's further blocks have nothing to do.
    unsigned blocks;
    //! The first blocks each take one slice of all the indices, and in it the parts of the long
    //! segments.
    Index slice;
    Index longestInLanes, longestInWarp;

    //! Plans for a measured table, with at most \p mostBlocks, of which \p mostSharers may share.
    __host__ __device__ SegmentTeams(const SegmentTable& segments, unsigned mostBlocks,
                                     unsigned mostSharers)
    {
        // Lanes keep the loads of a list together, and fill a GPU that has few segments. Each must
        // have enough indices to pay for their merge.
        constexpr float c_indicesPerLane = 32;
        constexpr float c_indicesWorthFourLanes = 16;
        constexpr float c_wantedThreads = 80000;
        const auto count = static_cast<float>(segments.count > 0 ? segments.count : 1);
        const auto total = static_cast<float>(segments.total);
        lanes = 1;
        while (lanes < c_warpLanes && 2 * lanes * count <= total
               && (lanes * count * c_indicesPerLane < total || lanes * count < c_wantedThreads
                   || (lanes < 4 && count * c_indicesWorthFourLanes <= total)))
        {
            lanes *= 2;
        }

        longestInLanes = 4 * static_cast<Index>(total / count) + 64 * lanes;
        Index wanted = (segments.count * lanes + c_blockThreads - 1) / c_blockThreads;
        slice = 0;
        longestInWarp = SegmentTable::c_disordered;
        if (segments.longest > c_leastSlice && segments.longest != SegmentTable::c_disordered)
        {
            const Index even =
                    segments.total / (mostSharers < mostBlocks ? mostSharers : mostBlocks) + 1;
            slice = even > c_leastSlice ? even : c_leastSlice;
            longestInWarp = slice / c_probes < c_leastSlice ? c_leastSlice : slice / c_probes + 1;
            const Index sharers = (segments.total + slice - 1) / slice;
            wanted = wanted > sharers ? wanted : sharers;
        }
        longestInLanes = longestInLanes < longestInWarp ? longestInLanes : longestInWarp;
        blocks = wanted < 1 ? 1 : wanted < mostBlocks ? static_cast<unsigned>(wanted) : mostBlocks;
    }
};

//! Returns the size of the grid, for which the kernel then makes its own SegmentTeams.
template<typename Kernel>
unsigned blocksForSegments(const GpuCall& call, Kernel* kernel, const SegmentTable& segments,
                           unsigned mostSharers)
{
    const unsigned resident = call.blocksFor(kernel, Index{ 1 } << 40);
    if (segments.isMeasured)
    {
        return SegmentTeams(segments, resident, mostSharers).blocks;
    }
    const Index forWarps = segments.count * c_warpLanes / c_blockThreads + 1;
    return static_cast<unsigned>(std::min<Index>(
            resident, std::max<Index>(forWarps, 2 * call.stream().multiprocessors())));
}

//! What a team of threads has to do of one segment.
struct SegmentShare
{
    Index segment;
    //! The indices, of which there are none unless the team `isWanted`.
    Index first, length;
    Team team;
    bool isWanted;
};

//! How many calls' terms fit in registers.
template<typename Terms>
inline constexpr int c_callsAtOnce = sizeof(Terms) <= 16 ? 4 : (sizeof(Terms) <= 48 ? 2 : 1);

/*! \brief Calls `visit(calls, index, isActive)` with the whole warp, until its lanes have met their
 * indices.
 *
 * A lane that is active has `calls` of them, which is a constant, from `index` on and the team's
 * size apart. With no branch between them, their loads are in flight together.
 */
template<int Unroll, typename Visit>
__device__ __forceinline__ void forEachBatch(const SegmentShare& share, Visit visit)
{
    const unsigned step = share.team.size;
    Index index = share.first + share.team.rank;
    const Index end = share.first + share.length;
    const auto loop = [&](auto calls) __attribute__((always_inline))
    {
        const Index last = end - (decltype(calls)::value - 1) * step;
#pragma unroll 1
        for (bool isActive = index < last; __any_sync(c_allLanes, isActive);
             isActive = index < last)
        {
            visit(calls, index, isActive);
            index += isActive ? decltype(calls)::value * step : 0;
        }
    };
    if constexpr (Unroll > 1)
    {
        loop(std::integral_constant<int, Unroll>());
    }
    loop(std::integral_constant<int, 1>());
}

//! Calls `visit(share)` with each whole warp, for the segments that blocks do not share.
template<typename Visit>
__device__ __forceinline__ void forEachSegmentInLanes(const SegmentTable& segments,
                                                      const SegmentTeams& teams, Visit visit)
{
    const int laneBits = __ffs(teams.lanes) - 1;
    const unsigned lane = threadIdx.x % c_warpLanes;
    const unsigned step = teams.blocks * c_blockThreads >> laneBits;
#pragma unroll 1
    for (Index first = (blockIdx.x * c_blockThreads + threadIdx.x - lane) >> laneBits;
         first < segments.count; first += step)
    {
        SegmentShare share = {
            first + (lane >> laneBits), 0, 0, { lane & (teams.lanes - 1), teams.lanes }, false
        };
        if (share.segment < segments.count)
        {
            share.first = segments.first(share.segment);
            share.length = segments.length(share.segment);
            share.isWanted = share.length <= teams.longestInLanes;
        }
        unsigned left = __ballot_sync(c_allLanes, share.team.rank == 0
                                                          && share.length > teams.longestInLanes
                                                          && share.length <= teams.longestInWarp);
        share.length = share.isWanted ? share.length : 0;
#pragma unroll 1
        for (;; left &= left - 1)
        {
            visit(share);
            if (MDPRIM_LIKELY(left == 0))
            {
                break;
            }
            const Index segment = first + ((__ffs(left) - 1) >> laneBits);
            share = { segment,
                      segments.first(segment),
                      segments.length(segment),
                      { lane, c_warpLanes },
                      true };
        }
    }
}

//! Returns the segment that holds index \p place of all the segments' indices.
__device__ inline Index segmentAt(const SegmentTable& segments, Index place)
{
    Index low = 0;
    for (Index high = segments.count; high - low > 1;)
    {
        const Index middle = low + (high - low) / 2;
        (segments.before(middle) <= place ? low : high) = middle;
    }
    return low;
}

//! Calls `visit(share, firstBlock, blocks)` with the whole block, for its part of each segment that
//! blocks share.
template<typename Visit>
__device__ __forceinline__ void forEachSegmentInBlocks(const SegmentTable& segments,
                                                       const SegmentTeams& teams, Visit visit)
{
    const Index low = blockIdx.x * teams.slice;
    const Index high = min(low + teams.slice, segments.total);
    if (MDPRIM_LIKELY(segments.longest <= teams.longestInWarp) || low >= high)
    {
        return;
    }
    // A segment that is long enough holds one of the probes, if it reaches into the slice at all.
    const Index probe = threadIdx.x % c_warpLanes * (teams.slice / SegmentTeams::c_probes + 1);
    const Index found = segmentAt(segments, min(low + probe, high - 1));
    Index last = -1;
#pragma unroll 1
    for (int lane = 0; lane <= SegmentTeams::c_probes; ++lane)
    {
        const Index segment = __shfl_sync(c_allLanes, found, lane);
        const Index length = segments.length(segment);
        const Index start = segments.before(segment);
        if (segment != last && length > teams.longestInWarp && start + length > low)
        {
            const Index skipped = max(low - start, Index{ 0 });
            const auto firstBlock = static_cast<unsigned>(start / teams.slice);
            visit(SegmentShare{ segment,
                                segments.first(segment) + skipped,
                                min(length, high - start) - skipped,
                                { threadIdx.x, c_blockThreads },
                                true },
                  firstBlock,
                  static_cast<unsigned>((start + length - 1) / teams.slice) - firstBlock + 1);
        }
        last = segment;
    }
}

} // namespace gmx::prim::detail

#endif
