/*! \internal \file
 * \brief Takes a GPU thread's terms to the quick words of a ScatterSum.
 *
 * Each launch gets a share of what a quick word can hold, and each thread a share of that. A thread
 * counts the magnitudes of its terms against it, so no word can wrap, wherever the terms go. Once
 * its share is spent it adds to the wide words, which is slower and gives the same totals.
 *
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_SCATTER_LANE_TERMS_H
#define MDPRIM_REDUCTION_SCATTER_LANE_TERMS_H

#include "gromacs/gpu_utils/cuda/team.h"
#include "gromacs/reduction/scatter/scatter_cells.h"

namespace gmx::prim::detail
{

//! Where a warp's lanes pass their terms on, so that one instruction adds all of an item's
//! components.
struct WarpExchange
{
    float4 terms[c_warpLanes];
    uint4 words[c_warpLanes / ScatterCells::c_lanes];
};

//! What one call of the functor has added. It waits here, so that several calls need no branch
//! between them.
struct CallTerms
{
    static constexpr int c_ownComponents = 3;
    //! Stands for the word of a term whose place does not exist.
    static constexpr unsigned c_stray = ~0U;

    //! For the segment's own item, and the most components that it had.
    float own[c_ownComponents] = {};
    int ownCount = 0;
    //! For one other place.
    float other[ScatterCells::c_lanes] = {};
    unsigned word = 0;
    int otherCount = 0;
};

class LaneTerms
{
public:
    //! The quick words must be fewer than this.
    static constexpr Index c_mostWords = UINT32_MAX - ScatterCells::c_lanes;

    //! For one of \p blocks, after awaitEarlierWork(). \p cells outlive it.
    __device__ LaneTerms(const ScatterCells& cells, unsigned blocks) :
        cells_(cells), scale_(static_cast<float>(cells.wide.unitsPerOne))
    {
        // A block may see this launch counted already, which only lessens its share. The shares are
        // 2^61 twice, and then 2^62 / (n (n - 1)), which is less than 2^63 in all.
        const std::int64_t launches = cells.marks->launches;
        const auto earlier = static_cast<float>(launches);
        budget_ = __fdividef(0x1.fp61F, fmaxf(2, earlier * (earlier - 1))
                                                * static_cast<float>(blocks * c_blockThreads));
        if (blockIdx.x == 0 && threadIdx.x == 0)
        {
            cells.marks->launches = launches + 1;
        }
    }

    __device__ __forceinline__ void beginSegment(Index segment)
    {
        own_ = segment;
        ownBudget_ = c_ownBudget;
        ownUnits_[0] = ownUnits_[1] = ownUnits_[2] = 0;
    }

    __device__ __forceinline__ void beginCall() { waiting_ = {}; }
    __device__ __forceinline__ const CallTerms& waiting() const { return waiting_; }

    template<typename T, int N>
    __device__ __forceinline__ void add(Index item, Index component, const T (&terms)[N])
    {
        if constexpr (std::is_same_v<T, float> && N <= CallTerms::c_ownComponents)
        {
            if (waiting_.ownCount == 0 && item == own_ && component == 0)
            {
                waiting_.ownCount = N;
                memcpy(waiting_.own, terms, sizeof(terms));
                return;
            }
        }
        if constexpr (std::is_same_v<T, float> && N > 1)
        {
            if (waiting_.otherCount == 0)
            {
                waiting_.otherCount = N;
                waiting_.word = cells_.holds(item, component, N) ? wordOf(item, component)
                                                                 : CallTerms::c_stray;
                memcpy(waiting_.other, terms, sizeof(terms));
                return;
            }
        }
        addAtOnce(item, component, terms);
    }

    //! Adds the own terms of some \p calls, and leaves in them only other terms that fit the quick
    //! words.
    template<int Calls>
    __device__ __forceinline__ void addOwn(CallTerms (&calls)[Calls])
    {
        float ownSize = 0;
        float otherSize = 0;
        int ownCount = 0;

        bool areAllHeld = true;
#pragma unroll
        for (const CallTerms& call : calls)
        {
            ownSize += magnitudeOf(call.own, call.ownCount);
            otherSize += magnitudeOf(call.other, call.otherCount);
            ownCount = max(ownCount, call.ownCount);

            areAllHeld &= call.word != CallTerms::c_stray;
        }
        if (MDPRIM_LIKELY(areAllHeld && (ownCount == 0 || cells_.holds(own_, 0, ownCount))
                          && ownSize * scale_ <= ownBudget_ && otherSize * scale_ <= budget_))
        {
            ownBudget_ = __fmaf_rd(-ownSize, scale_, ownBudget_);
            budget_ = __fmaf_rd(-otherSize, scale_, budget_);
        }
        else
        {
#pragma unroll
            for (CallTerms& call : calls)
            {
                addWide(&cells_, own_, call);
                call = {};
            }
        }
#pragma unroll
        for (const CallTerms& call : calls)
        {
#pragma unroll
            for (int c = 0; c < CallTerms::c_ownComponents; ++c)
            {
                ownUnits_[c] += __float2ll_rn(call.own[c] * scale_);
            }
        }
    }

    //! Adds what addOwn() has left in \p calls. The whole warp calls it.
    template<int Calls>
    __device__ __forceinline__ void addOthers(const CallTerms (&calls)[Calls],
                                              WarpExchange& exchange) const
    {
        bool hasOthers = false;
#pragma unroll
        for (const CallTerms& call : calls)
        {
            hasOthers |= call.otherCount > 0;
        }
        if (__any_sync(c_allLanes, hasOthers))
        {
#pragma unroll
            for (const CallTerms& call : calls)
            {
                dealOut(call, exchange);
            }
        }
    }

    //! Adds what the lanes of \p team have for the segment's own item. The whole warp calls it.
    __device__ __forceinline__ void endSegment(Team team)
    {
        const unsigned lanes = min(team.size, c_warpLanes);
#pragma unroll 1
        for (unsigned step = lanes / 2; step > 0; step /= 2)
        {
#pragma unroll
            for (std::int64_t& units : ownUnits_)
            {
                units += __shfl_xor_sync(c_allLanes, units, static_cast<int>(step));
            }
        }
#pragma unroll 1
        for (unsigned c = team.rank & (lanes - 1); c < CallTerms::c_ownComponents; c += lanes)
        {
            const std::int64_t units =
                    c == 0 ? ownUnits_[0] : (c == 1 ? ownUnits_[1] : ownUnits_[2]);
            if (MDPRIM_LIKELY(spend(fabsf(static_cast<float>(units)), &budget_)))
            {
                addQuick(wordOf(own_, c), units);
            }
            else if (units != 0)
            {
                cells_.addWideUnits(own_, c, units);
            }
        }
    }

private:
    //! A warp's sum of so many units each cannot wrap.
    static constexpr float c_ownBudget = 0x1p57F;

    //! Returns the sum of the magnitudes. A \p count that the compiler knows spares the zeros past
    //! it.
    template<int N>
    static __device__ __forceinline__ float magnitudeOf(const float (&terms)[N], int count)
    {
        const float three = fabsf(terms[0]) + fabsf(terms[1]) + fabsf(terms[2]);
        return N > 3 && count > 3 ? three + fabsf(terms[N - 1]) : three;
    }

    //! Returns false for NaN too.
    static __device__ __forceinline__ bool spend(float size, float* budget)
    {
        const bool isCovered = size <= *budget;
        if (isCovered)
        {
            *budget = __fsub_rd(*budget, size);
        }
        return isCovered;
    }

    static __device__ __forceinline__ std::int64_t rounded(float units)
    {
        return __float2ll_rn(units);
    }
    static __device__ __forceinline__ std::int64_t rounded(double units)
    {
        return __double2ll_rn(units);
    }

    __device__ __forceinline__ unsigned wordOf(Index item, Index component) const
    {
        return static_cast<unsigned>(item) * static_cast<unsigned>(cells_.quickPitch)
               + static_cast<unsigned>(component);
    }

    __device__ __forceinline__ void addQuick(unsigned word, std::int64_t units) const
    {
        // The compiler would branch around the addition.
        asm volatile(
                "{.reg .pred p; setp.ne.s64 p, %1, 0; @p red.relaxed.gpu.global.add.u64 [%0], %1;}"
                :
                : "l"(__cvta_generic_to_global(cells_.quick + word)), "l"(units));
    }

    template<typename T, int N>
    __device__ __forceinline__ void addAtOnce(Index item, Index component, const T (&terms)[N])
    {
        const T scale = std::is_same_v<T, float> ? static_cast<T>(scale_)
                                                 : static_cast<T>(cells_.wide.unitsPerOne);
        T size = 0;
#pragma unroll
        for (int c = 0; c < N; ++c)
        {
            size += fabs(terms[c]);
        }
        const bool exist = cells_.holds(item, component, N);
        const bool isOwn = N <= CallTerms::c_ownComponents && item == own_ && component == 0;
        const auto units = static_cast<float>(size * scale);
        const bool isQuick = exist && (isOwn ? spend(units, &ownBudget_) : spend(units, &budget_));
#pragma unroll
        for (int c = 0; c < N; ++c)
        {
            if (!MDPRIM_LIKELY(isQuick))
            {
                cells_.addWide(exist ? item : -1, exist ? component + c : 0, terms[c]);
            }
            else if (isOwn)
            {
                ownUnits_[c % CallTerms::c_ownComponents] += rounded(terms[c] * scale);
            }
            else
            {
                addQuick(wordOf(item, component + c), rounded(terms[c] * scale));
            }
        }
    }

    //! Each four lanes add the components of one lane's term, and so of eight terms in a round.
    __device__ __forceinline__ void dealOut(const CallTerms& call, WarpExchange& exchange) const
    {
        constexpr unsigned c_termsPerRound = c_warpLanes / ScatterCells::c_lanes;
        const unsigned lane = threadIdx.x % c_warpLanes;
        exchange.terms[lane] = { call.other[0], call.other[1], call.other[2], call.other[3] };
        reinterpret_cast<unsigned*>(exchange.words
                                    + lane % c_termsPerRound)[lane / c_termsPerRound] = call.word;
        __syncwarp();
        const uint4 four = exchange.words[lane / ScatterCells::c_lanes];
        const unsigned words[] = { four.x, four.y, four.z, four.w };
        float terms[ScatterCells::c_lanes];
#pragma unroll
        for (int round = 0; round < ScatterCells::c_lanes; ++round)
        {
            terms[round] =
                    reinterpret_cast<const float*>(exchange.terms)[round * c_warpLanes + lane];
        }
        __syncwarp();
#pragma unroll
        for (int round = 0; round < ScatterCells::c_lanes; ++round)
        {
            addQuick(words[round] + lane % ScatterCells::c_lanes, rounded(terms[round] * scale_));
        }
    }

    static __device__ __noinline__ void addWide(const ScatterCells* cells, Index own,
                                                CallTerms call)
    {
        const bool isOwnHeld = cells->holds(own, 0, call.ownCount);
#pragma unroll
        for (int c = 0; c < CallTerms::c_ownComponents; ++c)
        {
            if (c < call.ownCount)
            {
                cells->addWide(isOwnHeld ? own : -1, c, call.own[c]);
            }
        }
        const bool isStray = call.word == CallTerms::c_stray || call.otherCount == 0;
        const auto pitch = static_cast<unsigned>(cells->quickPitch);
        const Index item = isStray ? Index{ -1 } : call.word / pitch;
        const Index component = isStray ? 0 : call.word % pitch;
#pragma unroll
        for (int c = 0; c < ScatterCells::c_lanes; ++c)
        {
            if (c < call.otherCount)
            {
                cells->addWide(item, component + c, call.other[c]);
            }
        }
    }

    const ScatterCells& cells_;
    float scale_;
    float budget_;
    Index own_ = -1;
    float ownBudget_ = -1;
    std::int64_t ownUnits_[CallTerms::c_ownComponents] = {};
    CallTerms waiting_;
};

} // namespace gmx::prim::detail

#endif
