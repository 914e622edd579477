#include "gromacs/gpu_utils/cpu/scalar_move.h"

#include "gromacs/gpu_utils/cpu/loop_nest.h"
#include "gromacs/gpu_utils/planner/element_operation.h"

namespace gmx::prim::detail
{
namespace
{

//! How many items ahead the loop asks for memory.
constexpr Index c_prefetchItems = 96;

/*! \brief Runs one sheet: a loop over the items of axis \p a around one over the lanes of \p b.
 *
 * \p Lanes is the extent of \p b if that is worth unrolling, and otherwise 0.
 */
template<typename Operation, int Lanes, bool IsIrregular>
bool moveSheet(const Move& original, int a, int b, Sheet sheet)
{
    const Move move = original; // Stores through char* would make the loop read the original again.
    const Operation operation(move);
    const Index items = move.extents[a];
    const Index lanes = Lanes > 0 ? Lanes : move.extents[b];
    const Index fromStep = move.from.strides[a];
    const Index toStep = move.to.strides[a];
    const Index fromLaneStep = move.from.strides[b];
    const Index toLaneStep = move.to.strides[b];
    const Index componentsPerItem = move.componentAxis == a ? 1 : 0;
    const Index componentsPerLane = move.componentAxis == b ? 1 : 0;

    bool fits = true;
    for (Index item = 0; item < items; ++item)
    {
        const Index entry = IsIrregular && move.isMapped() ? move.map[item] : item;
        const Index component = sheet.component + item * componentsPerItem;
        char* const to =
                sheet.to
                + (IsIrregular ? move.to.itemOffset(move.mapRole == MapRole::Scatter ? entry : item)
                               : item * toStep);
        if (IsIrregular && entry < 0)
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
                + (IsIrregular
                           ? move.from.itemOffset(move.mapRole == MapRole::Gather ? entry : item)
                           : item * fromStep);
        if constexpr (!IsIrregular)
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

template<typename Operation, bool IsIrregular>
auto sheetLoop(Index lanes)
{
    if constexpr (!std::is_same_v<Operation, GeneralOperation>)
    {
        if (lanes == 1 || lanes == 3)
        {
            return lanes == 1 ? moveSheet<Operation, 1, IsIrregular>
                              : moveSheet<Operation, 3, IsIrregular>;
        }
    }
    return &moveSheet<Operation, 0, IsIrregular>;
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
    ElementOperations::visit(operation,
                             [&](auto tag)
                             {
                                 using Operation = typename decltype(tag)::Type;
                                 loop = isIrregular ? sheetLoop<Operation, true>(move.extents[b])
                                                    : sheetLoop<Operation, false>(move.extents[b]);
                             });
    bool fits = true;
    forEachSheet(move, a, b, [&](const Sheet& sheet) { fits = loop(move, a, b, sheet) && fits; });
    return fits;
}

} // namespace gmx::prim::detail
