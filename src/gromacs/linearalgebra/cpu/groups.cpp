#include <algorithm>

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/gpu_utils/cpu/walk_loops.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/linearalgebra/cpu/lines.h"
#include "gromacs/linearalgebra/detail/scalar_formulas.h"
#include "gromacs/linearalgebra/detail/updates.h"

namespace gmx::prim::detail
{
namespace
{

//! So many items stay in the cache while their components take turns.
constexpr Index c_pieceItems = 256;

//! Calls `visit(run, groups)` on all threads for pieces of the plan's runs, with their indices.
void forEachPiece(const BlasPlan& plan, ScalarType indexType,
                  FunctionRef<void(const Run&, const Index*)> visit)
{
    const auto visitRun = [&](const Run& run)
    {
        Index groups[c_pieceItems];
        for (Index done = 0; done < run.length; done += c_pieceItems)
        {
            const Run piece = { { run.first[0] + done * run.increment[0] },
                                { run.increment[0] },
                                std::min(c_pieceItems, run.length - done) };
            visitType<IntegerTypes>(indexType,
                                    [&](auto index)
                                    {
                                        for (Index i = 0; i < piece.length; ++i)
                                        {
                                            groups[i] = groupAt<decltype(index)>(
                                                    plan.operands[1],
                                                    run.first[1] + (done + i) * run.increment[1]);
                                        }
                                    });
            visit(piece, groups);
        }
    };
    onThreads(isWorthThreads(plan.size(), plan.type),
              [&](int thread, int threads)
              {
                  const DefaultFloatMode mode;
                  forEachRun(plan.walk, thread, threads, visitRun);
              });
}

template<typename Number, ScalarType FactorType>
void scalePiece(const BlasPlan& plan, const FactorTable& alphas, const Run& run,
                const Index* groups)
{
    for (Index component = 0; component < plan.components; ++component)
    {
        Number* x = plan.start<Number>(0, component) + run.first[0];
        const void* const column = static_cast<const char*>(alphas.data)
                                   + component * alphas.columnStride * sizeOf(FactorType);
        const Index increment = run.increment[0];
        const Index rowStride = alphas.rowStride;
        for (Index i = 0, count = run.length; i < count; ++i)
        {
            if (groups[i] >= 0)
            {
                x[i * increment] = ScalarFormulas<Number>::times(
                        coefficientAt<RealPart<Number>>(column, FactorType, groups[i] * rowStride),
                        x[i * increment]);
            }
        }
    }
}

} // namespace

void scaleItemsOnCpu(const GroupedItems& items, const FactorTable& alphas)
{
    const Layout& layout = items.layout;
    const ScalarType indexType = items.groupType;
    const Walk walk =
            planWalk(layout.rank() > 1 ? layout.withoutLastAxis() : layout, items.groupLayout);
    const BlasPlan plan = {
        { items.data, items.groups }, { layout.stride(1), 0 }, layout.extent(1), walk, items.type
    };
    forEachPiece(plan, indexType,
                 [&](const Run& run, const Index* groups)
                 {
                     const Index* const end = groups + run.length;
                     const Index* const stray = std::find_if(groups, end, [&](Index group)
                                                             { return group >= alphas.rows; });
                     if (stray != end)
                     {
                         fail<std::out_of_range>("there are factors for ", alphas.rows,
                                                 " groups, but a group index is ", *stray);
                     }
                 });
    const auto scale = visitType<BlasTypes>(
            plan.type,
            [&](auto number)
            {
                return visitType<BlasTypes>(
                        alphas.type, [](auto factor)
                        { return &scalePiece<decltype(number), c_typeOf<decltype(factor)>>; });
            });
    forEachPiece(plan, indexType,
                 [&](const Run& run, const Index* groups) { scale(plan, alphas, run, groups); });
}

} // namespace gmx::prim::detail
