// The operators of DoubleWord take any operand, which costs a vectorised loop five times its speed.
// Here whole vectors take the operators' steps for ordinary numbers, and others go to the
// operators.
#include "gromacs/linearalgebra/detail/word_updates.h"

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/linearalgebra/cpu/lines.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gromacs/linearalgebra/cpu/word_updates.cpp"
#include <hwy/foreach_target.h> // Must come first.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gmx::prim::detail::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

template<typename Operation>
using WordLanes = hn::Rebind<float, hn::ScalableTag<typename Operation::Real>>;

//! Each of these returns false if the words that it leaves are not the operator's.
template<typename Words>
HWY_INLINE bool updateOrdinary(AddToWords operation, const float* x, Words& high, Words& low)
{
    const WordLanes<AddToWords> lanes;
    const Words term = hn::Mul(hn::Set(lanes, operation.alpha), hn::LoadU(lanes, x));
    const auto isOrdinary = hn::Lt(hn::Add(hn::Abs(high), hn::Abs(term)), hn::Set(lanes, 0x1p126F));
    const Words lead = hn::Add(high, term);
    const Words highPart = hn::Sub(lead, term);
    const Words termPart = hn::Sub(lead, highPart);
    const Words excess = hn::Sub(hn::Add(hn::Sub(highPart, high), hn::Sub(termPart, term)), low);
    high = hn::Sub(lead, excess);
    low = hn::Sub(hn::Sub(lead, high), excess);
    return hn::AllTrue(lanes, isOrdinary);
}

template<typename Words>
HWY_INLINE bool updateOrdinary(ScaleWords operation, const float* /*x*/, Words& high, Words& low)
{
    const WordLanes<ScaleWords> lanes;
    const hn::ScalableTag<double> wide;
    const auto upper = hn::PromoteTo(wide, high);
    const auto value = hn::CopySign(hn::Add(upper, hn::PromoteTo(wide, low)), upper);
    const auto product = hn::Mul(value, hn::Set(wide, operation.alpha));
    high = hn::DemoteTo(lanes, product);
    low = hn::DemoteTo(lanes, hn::Sub(product, hn::PromoteTo(wide, high)));
    return hn::AllTrue(lanes, hn::And(hn::Lt(hn::Abs(high), hn::Set(lanes, 0x1p126F)),
                                      hn::Eq(hn::Add(high, low), high)));
}

template<typename Operation>
HWY_NOINLINE void updateEach(Operation operation, DoubleSingle* y, Index yIncrement, const float* x,
                             Index xIncrement, Index count)
{
    for (Index i = 0; i < count; ++i)
    {
        y[i * yIncrement] =
                operation(Operation::c_readsX ? x[i * xIncrement] : 0, y[i * yIncrement]);
    }
}

template<typename Operation>
void updateRunAs(Operation operation, DoubleSingle* y, const float* x, const Run& run)
{
    const WordLanes<Operation> lanes;
    const auto width = static_cast<Index>(hn::Lanes(lanes));
    const Index whole =
            run.increment[0] == 1 && run.increment[1] == 1 ? run.length / width * width : 0;
    for (Index i = 0; i < whole; i += width)
    {
        auto* const words = reinterpret_cast<float*>(y + i);
        hn::Vec<WordLanes<Operation>> high, low;
        hn::LoadInterleaved2(lanes, words, high, low);
        if (HWY_LIKELY(updateOrdinary(operation, x + i, high, low)))
        {
            hn::StoreInterleaved2(high, low, lanes, words);
        }
        else
        {
            updateEach(operation, y + i, 1, x + i, 1, width);
        }
    }
    updateEach(operation, y + whole, run.increment[0], x + whole, run.increment[1],
               run.length - whole);
}

void updateWordRun(Update kind, const BlasPlan& plan, const FactorTable& alphas, const Run& run,
                   Index component)
{
    DoubleSingle* const y = static_cast<DoubleSingle*>(plan.operands[0]) + run.first[0];
    const float* const x = static_cast<const float*>(plan.operands[1]) + run.first[1];
    kind == Update::Add ? updateRunAs(wordOperation<AddToWords>(alphas, component), y, x, run)
                        : updateRunAs(wordOperation<ScaleWords>(alphas, component), y, x, run);
}

} // namespace gmx::prim::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gmx::prim::detail
{

HWY_EXPORT(updateWordRun);

void updateWordsOnCpu(Update kind, const BlasPlan& plan, const FactorTable& alpha)
{
    const auto updateRun = [&](const Run& run, Index component)
    { HWY_DYNAMIC_DISPATCH(updateWordRun)(kind, plan, alpha, run, component); };
    onThreads(isWorthThreads(plan.size(), plan.type),
              [&](int thread, int threads)
              {
                  const DefaultFloatMode mode;
                  forEachComponentRun(plan, thread, threads, updateRun);
              });
}

} // namespace gmx::prim::detail
#endif
