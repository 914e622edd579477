#include <algorithm>
#include <cstdint>

#include "gromacs/gpu_utils/cpu/tuning.h"
#include "gromacs/sorting/cpu/chunks.h"
#include "gromacs/sorting/cpu/team.h"
#include "gromacs/sorting/detail/plans.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gromacs/sorting/cpu/select.cpp"
#include <hwy/foreach_target.h> // Must come first.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gmx::prim::detail::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

//! Lists the non-zero flags and returns their number. \p indices has room for all \p size.
HWY_INLINE Index listFlagged(const std::uint8_t* flags, Index size, std::uint32_t* indices)
{
    const hn::ScalableTag<std::uint32_t> d;
    const hn::Rebind<std::uint8_t, decltype(d)> bytes;
    const auto lanes = static_cast<Index>(hn::Lanes(d));
    auto index = hn::Iota(d, 0);
    Index found = 0;
    Index i = 0;
    for (; i + lanes <= size; i += lanes)
    {
        const auto isSet = hn::Ne(hn::PromoteTo(d, hn::LoadU(bytes, flags + i)), hn::Zero(d));
        hn::StoreU(hn::Compress(index, isSet), d, indices + found);
        found += static_cast<Index>(hn::CountTrue(d, isSet));
        index = hn::Add(index, hn::Set(d, static_cast<std::uint32_t>(lanes)));
    }
    for (; i < size; ++i)
    {
        indices[found] = static_cast<std::uint32_t>(i);
        found += flags[i] != 0 ? 1 : 0;
    }
    return found;
}

HWY_FLATTEN void selectShare(const SelectionPlan& plan, const Results& count,
                             const PhasedTeam& team)
{
    const Share share = team.share(plan.flags.size);
    HWY_ALIGN std::uint8_t buffer[c_chunkElements];
    const auto flagsOf = [&](const Share& chunk)
    { return readChunk(plan.flags, chunk, buffer, [](auto flag) { return flag != 0; }); };
    auto selected = static_cast<Index>(team.sumOfEarlier(
            [&]
            {
                Index sum = 0;
                forEachChunk(share,
                             [&](const Share& chunk)
                             {
                                 const std::uint8_t* const flags = flagsOf(chunk);
                                 std::uint16_t found = 0;
                                 for (Index i = 0; i < chunk.count; ++i)
                                 {
                                     found += flags[i] != 0 ? 1 : 0;
                                 }
                                 sum += found;
                             });
                return sum;
            }));
    HWY_ALIGN std::uint32_t indices[c_chunkElements];
    forEachChunk(share,
                 [&](const Share& chunk) HWY_ATTR
                 {
                     const Index found = listFlagged(flagsOf(chunk), chunk.count, indices);
                     if (const Index room = plan.indices.size - selected; room > 0)
                     {
                         writePart(plan.indices, { selected, std::min(found, room) }, indices,
                                   chunk.first);
                     }
                     selected += found;
                 });
    if (team.isLast())
    {
        plan.writeCount(count, selected);
    }
}

} // namespace gmx::prim::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gmx::prim::detail
{

HWY_EXPORT(selectShare);

void selectOnCpu(const SelectionPlan& plan, const Results& count)
{
    onPhasedTeam(plan.flags.size >= c_scannedElementsWorthThreads, [&](const PhasedTeam& team)
                 { HWY_DYNAMIC_DISPATCH(selectShare)(plan, count, team); });
}

} // namespace gmx::prim::detail
#endif
