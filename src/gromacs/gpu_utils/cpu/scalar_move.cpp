#include "gromacs/gpu_utils/cpu/scalar_move.h"

#include "gromacs/gpu_utils/cpu/loop_nest.h"
#include "gromacs/gpu_utils/planner/element_operation.h"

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
bool moveSheet(const Move& original, int a, int b, Sheet sheet)
{
    constexpr bool c_isIrregular = Kind != Items::Strided;
    Move move = original; // Stores through char* would make the loop read the original again.
    if constexpr (Kind == Items::Mapped) // Says again what is so, for the optimiser.
    {
        move.from.packShift = move.to.packShift = 0;
        move.map.isWide = false;
    }
    const Operation operation(move);
    const Index items = move.extents[a];
    const Index lanes = Lanes > 0 ? Lanes : move.extents[b];
    const Index fromStep = move.from.strides[a];
    const Index toStep = move.to.strides[a];
    const Index fromLaneStep = move.from.strides[b];
    const Index toLaneStep = move.to.strides[b];
    const Index componentsPerItem = move.componentAxis == a ? 1 : 0;
    const Index componentsPerLane = move.componentAxis == b ? 1 : 0;

    const bool followsMap =
            move.map.isScattered && move.mapRole != MapRole::Mask && move.isMapped();
    const Side& indexed = move.mapRole == MapRole::Gather ? move.from : move.to;
    const char* const indexedData = move.mapRole == MapRole::Gather ? sheet.from : sheet.to;
    const Index indexedReach = (lanes - 1) * indexed.strides[b];

    bool fits = true;
    for (Index item = 0; item < items; ++item)
    {
        const Index entry =
                Kind == Items::Mapped || (c_isIrregular && move.isMapped()) ? move.map[item] : item;
        const Index component = sheet.component + item * componentsPerItem;
        char* const to =
                sheet.to
                + (c_isIrregular
                           ? move.to.itemOffset(move.mapRole == MapRole::Scatter ? entry : item)
                           : item * toStep);
        if (c_isIrregular && entry < 0)
        {
            for (Index lane = 0; move.fillsHoles && lane < lanes; ++lane)
            {
                const AnyScalar fill{ move.fills[component + lane * componentsPerLane] };
                storeScalar(to + lane * toLaneStep, move.to, fill.as<typename Operation::To>());
            }
            continue;
        }
        const char* const from =
                sheet.from
                + (c_isIrregular
                           ? move.from.itemOffset(move.mapRole == MapRole::Gather ? entry : item)
                           : item * fromStep);
        if constexpr (c_isIrregular)
        {
            if (followsMap && item + c_prefetchEntries < items)
            {
                const char* const ahead = indexedData
                                          + indexed.itemOffset(std::max<Index>(
                                                  move.map[item + c_prefetchEntries], 0));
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
                                       ? loadScalar<From>(from + lane * fromLaneStep, move.from)
                                       : From{};
            const To old = operation.readsDestination() ? loadScalar<To>(address, move.to) : To{};
            storeScalar(address, move.to,
                        operation(value, old,
                                  Operation::parameter(move, component + lane * componentsPerLane),
                                  &fits));
        }
    }
    return fits;
}

template<typename Operation, Items Kind>
auto sheetLoop(Index lanes)
{
    if constexpr (!std::is_same_v<Operation, GeneralOperation>)
    {
        if (lanes == 1 || lanes == 3)
        {
            return lanes == 1 ? moveSheet<Operation, 1, Kind> : moveSheet<Operation, 3, Kind>;
        }
    }
    return &moveSheet<Operation, 0, Kind>;
}

} // namespace

bool moveScalars(const Move& move, int operation)
{
    // Items are the irregular axis, or else a long one, since a short loop over lanes is unrolled.
    const AxisList axes = axesByStride(move.extents, move.to);
    const bool isIrregular = move.hasIrregularItems();
    const bool secondIsShort =
            move.extents[axes[1]] <= c_valueSlots && move.extents[axes[1]] < move.extents[axes[0]];
    const int a = isIrregular ? 0 : axes[secondIsShort ? 0 : 1];
    const int b = fastestAxisBut(a, move, move.to);

    bool (*loop)(const Move&, int, int, Sheet) = nullptr;
    ElementOperations::visit(
            operation,
            [&](auto tag)
            {
                using Operation = typename decltype(tag)::Type;
                const bool isGeneral =
                        move.from.isPacked() || move.to.isPacked() || move.map.isWide;
                loop = !isIrregular ? sheetLoop<Operation, Items::Strided>(move.extents[b])
                       : isGeneral  ? sheetLoop<Operation, Items::General>(move.extents[b])
                                    : sheetLoop<Operation, Items::Mapped>(move.extents[b]);
            });
    bool fits = true;
    forEachSheet(move, a, b, [&](const Sheet& sheet) { fits = loop(move, a, b, sheet) && fits; });
    return fits;
}

} // namespace gmx::prim::detail
