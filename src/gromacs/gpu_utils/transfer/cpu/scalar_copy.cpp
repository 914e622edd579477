#include "gromacs/gpu_utils/transfer/cpu/scalar_copy.h"

#include "gromacs/gpu_utils/transfer/cpu/loop_nest.h"
#include "gromacs/gpu_utils/transfer/plan/element_operation.h"

namespace gmx::prim::detail
{
namespace
{

//! How many items ahead the loop asks for memory.
constexpr Index c_prefetchItems = 96;
constexpr Index c_prefetchEntries = 24;

//! What it takes to find an item.
enum class Items
{
    Strided,
    //! By a map of 32-bit entries.
    Mapped,
    //! In packs, or by any map.
    General
};

/*! \brief Runs one sheet: a loop over the items of axis \p a around one over the lanes of \p b.
 *
 * \p Lanes is the extent of \p b if that is worth unrolling, and otherwise 0.
 */
template<typename Operation, int Lanes, Items Kind>
unsigned copySheet(const CopyTask& original, int a, int b, Sheet sheet)
{
    constexpr bool c_isIrregular = Kind != Items::Strided;
    CopyTask task = original; // Stores through char* would make the loop read the original again.
    if constexpr (Kind == Items::Mapped) // Says again what is so, for the optimiser.
    {
        task.from.packShift = task.to.packShift = 0;
        task.map.isWide = false;
    }
    const Conversion conversion(task);
    const Operation operation(conversion);
    const Index items = task.extents[a];
    const Index lanes = Lanes > 0 ? Lanes : task.extents[b];
    const Index fromStep = task.from.strides[a];
    const Index toStep = task.to.strides[a];
    const Index fromLaneStep = task.from.strides[b];
    const Index toLaneStep = task.to.strides[b];
    const Index componentsPerItem = task.componentAxis == a ? 1 : 0;
    const Index componentsPerLane = task.componentAxis == b ? 1 : 0;

    const bool followsMap =
            task.map.isScattered && task.mapRole != MapRole::Mask && task.isMapped();
    const StridedBuffer& indexed = task.mapRole == MapRole::Gather ? task.from : task.to;
    const char* const indexedData = task.mapRole == MapRole::Gather ? sheet.from : sheet.to;
    const Index indexedReach = (lanes - 1) * indexed.strides[b];

    unsigned faults = 0;
    bool fits = true;
    for (Index item = 0; item < items; ++item)
    {
        const Index entry =
                Kind == Items::Mapped || (c_isIrregular && task.isMapped()) ? task.map[item] : item;
        const Index component = sheet.component + item * componentsPerItem;
        char* const to =
                sheet.to
                + (c_isIrregular
                           ? task.to.itemOffset(task.mapRole == MapRole::Scatter ? entry : item)
                           : item * toStep);
        if (c_isIrregular && (Kind == Items::Mapped || task.isMapped()) && !task.map.isItem(entry))
        {
            faults |= faultsOfSkipping(entry, task.holes);
            for (Index lane = 0; task.fillsHoles() && lane < lanes; ++lane)
            {
                const AnyScalar fill{ task.fills[component + lane * componentsPerLane] };
                storeScalar(to + lane * toLaneStep, fill.as<typename Operation::To>(), task.to.type,
                            task.to.lowOffset);
            }
            continue;
        }
        const char* const from =
                sheet.from
                + (c_isIrregular
                           ? task.from.itemOffset(task.mapRole == MapRole::Gather ? entry : item)
                           : item * fromStep);
        if constexpr (c_isIrregular)
        {
            if (followsMap && item + c_prefetchEntries < items)
            {
                const char* const ahead = indexedData
                                          + indexed.itemOffset(std::max<Index>(
                                                  task.map[item + c_prefetchEntries], 0));
                __builtin_prefetch(ahead);
                __builtin_prefetch(ahead + indexedReach);
            }
        }
        else
        {
            __builtin_prefetch(from + c_prefetchItems * fromStep);
            __builtin_prefetch(to + c_prefetchItems * toStep, 1);
        }
#pragma GCC unroll 3
        for (Index lane = 0; lane < lanes; ++lane)
        {
            using From = typename Operation::From;
            using To = typename Operation::To;
            char* const address = to + lane * toLaneStep;
            const From value = operation.readsSource()
                                       ? loadScalar<From>(from + lane * fromLaneStep,
                                                          task.from.type, task.from.lowOffset)
                                       : From{};
            const To old = operation.readsDestination()
                                   ? loadScalar<To>(address, task.to.type, task.to.lowOffset)
                                   : To{};
            const auto parameter =
                    parameterOf<Operation>(task.parameters[component + lane * componentsPerLane]);
            storeScalar(address, operation(value, old, parameter, &fits), task.to.type,
                        task.to.lowOffset);
        }
    }
    return faults | (fits ? 0 : faultBit(Fault::ValueRange));
}

//! Gathers or scatters rows of \p Bytes unchanged, through a map of 32-bit entries.
template<std::size_t Bytes, bool Gathers>
unsigned moveRows(const CopyTask& task, int /*a*/, int /*b*/, Sheet sheet)
{
    const std::int32_t* const map = task.map.onHost + task.map.first;
    const Index items = task.extents[0];
    const Index prefetched = task.map.isScattered ? items - c_prefetchEntries : 0;
    const auto bound = static_cast<std::uint64_t>(task.map.bound);
    const Index fromStep = task.from.strides[0];
    const Index toStep = task.to.strides[0];
    unsigned faults = 0;
    for (Index item = 0; item < items; ++item)
    {
        if (item < prefetched)
        {
            const Index ahead = std::max(map[item + c_prefetchEntries], 0);
            __builtin_prefetch(Gathers ? sheet.from + ahead * fromStep : sheet.to + ahead * toStep);
        }
        if (const Index entry = map[item]; static_cast<std::uint64_t>(entry) < bound)
        {
            __builtin_memcpy(sheet.to + (Gathers ? item : entry) * toStep,
                             sheet.from + (Gathers ? entry : item) * fromStep, Bytes);
        }
        else
        {
            faults |= faultsOfSkipping(entry, Holes::Kept);
        }
    }
    return faults;
}

using SheetLoop = unsigned (*)(const CopyTask&, int, int, Sheet);

//! Returns the loop for the xyz of floats or doubles along \p b that are only moved, or else null.
SheetLoop rowLoop(const CopyTask& task, int b)
{
    const Index bytes = sizeOf(task.to.type);
    const auto isRows = [&](const StridedBuffer& side)
    { return side.strides[b] == bytes && !side.isPacked() && !side.isSplit(); };
    const bool gathers = task.mapRole == MapRole::Gather;
    if ((!gathers && task.mapRole != MapRole::Scatter) || !task.isCopy() || task.isConstant()
        || task.fillsHoles() || task.map.isWide || !isRows(task.from) || !isRows(task.to))
    {
        return nullptr;
    }
    const Index rowBytes = task.extents[b] * bytes;
    return rowBytes == 12   ? (gathers ? moveRows<12, true> : moveRows<12, false>)
           : rowBytes == 24 ? (gathers ? moveRows<24, true> : moveRows<24, false>)
                            : nullptr;
}

template<typename Operation, Items Kind>
auto sheetLoop(Index lanes)
{
    if constexpr (!std::is_same_v<Operation, GeneralOperation>)
    {
        if (lanes == 1 || lanes == 3)
        {
            return lanes == 1 ? copySheet<Operation, 1, Kind> : copySheet<Operation, 3, Kind>;
        }
    }
    return &copySheet<Operation, 0, Kind>;
}

} // namespace

unsigned copyScalars(const CopyTask& task, int operation)
{
    // Items are the irregular axis, or else a long one, since a short loop over lanes is unrolled.
    const AxisList axes = axesByStride(task.extents, task.to);
    const bool isIrregular = task.hasIrregularItems();
    const bool secondIsShort =
            task.extents[axes[1]] <= c_valueSlots && task.extents[axes[1]] < task.extents[axes[0]];
    const int a = isIrregular ? 0 : axes[secondIsShort ? 0 : 1];
    const int b = fastestAxisBut(a, task, task.to);

    SheetLoop loop = nullptr;
    ElementOperations::visit(
            operation,
            [&](auto tag)
            {
                using Operation = typename decltype(tag)::Type;
                const bool isGeneral =
                        task.from.isPacked() || task.to.isPacked() || task.map.isWide;
                loop = !isIrregular ? sheetLoop<Operation, Items::Strided>(task.extents[b])
                       : isGeneral  ? sheetLoop<Operation, Items::General>(task.extents[b])
                                    : sheetLoop<Operation, Items::Mapped>(task.extents[b]);
            });
    if (const SheetLoop rows = rowLoop(task, b))
    {
        loop = rows;
    }
    unsigned faults = 0;
    forEachSheet(task, a, b, [&](const Sheet& sheet) { faults |= loop(task, a, b, sheet); });
    return faults;
}

} // namespace gmx::prim::detail
