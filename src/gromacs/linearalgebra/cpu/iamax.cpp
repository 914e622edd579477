#include "gromacs/linearalgebra/detail/iamax.h"

#include <algorithm>
#include <cstdint>

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/cpu/prefetch.h"
#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/linearalgebra/cpu/lines.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gromacs/linearalgebra/cpu/iamax.cpp"
#include <hwy/foreach_target.h> // Must come first.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gmx::prim::detail::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

using Best = IamaxCandidate<std::uint64_t>;

//! Contiguous numbers, of which number i has the index `firstIndex + i * indexStep`.
template<typename Number>
struct Block
{
    const Number* numbers;
    Index count;
    Index firstIndex, indexStep;

    HWY_INLINE Index indexOf(Index i) const { return firstIndex + i * indexStep; }
};

template<typename Number>
HWY_NOINLINE void searchOneByOne(Best& best, const Block<Number>& block)
{
    Best own = best;
    for (Index i = 0; i < block.count; ++i)
    {
        own.consider(keyOf(block.numbers[i]), block.indexOf(i));
    }
    best = own;
}

#if HWY_TARGET != HWY_SCALAR
template<typename Number>
using Keys = hn::RebindToSigned<hn::ScalableTag<RealPart<Number>>>;

//! Returns the bits of the magnitudes, which are keys if finite. A complex one fills two lanes.
template<typename Number>
HWY_INLINE auto loadKeys(const Number* numbers)
{
    const hn::ScalableTag<RealPart<Number>> lanes;
    auto magnitudes = hn::Abs(hn::LoadU(lanes, reinterpret_cast<const RealPart<Number>*>(numbers)));
    if constexpr (c_isComplexPair<Number>)
    {
        magnitudes = hn::Add(magnitudes, hn::Reverse2(lanes, magnitudes));
    }
    return hn::BitCast(Keys<Number>(), magnitudes);
}

//! Finds the largest key of a block that fills a vector, and looks for its place only if it wins.
template<typename Number>
HWY_INLINE void searchVectors(Best& best, const Block<Number>& block, Index width, Prefetch order)
{
    const Keys<Number> lanes;
    const Number* const x = block.numbers;
    const Index last = block.count - width;
    // The vectors at the ends overlap those between, which start on a boundary.
    auto a = loadKeys(x);
    auto b = loadKeys(x + last);
    auto c = a;
    auto d = b;
    Index i = (0 - reinterpret_cast<std::uintptr_t>(x)) % (width * sizeof(Number)) / sizeof(Number);
    for (; i + 3 * width <= last; i += 4 * width)
    {
        prefetchAfter(order, x + i, 4 * width * Index{ sizeof(Number) });
        a = hn::Max(a, loadKeys(x + i));
        b = hn::Max(b, loadKeys(x + i + width));
        c = hn::Max(c, loadKeys(x + i + 2 * width));
        d = hn::Max(d, loadKeys(x + i + 3 * width));
    }
    for (; i < last; i += width)
    {
        a = hn::Max(a, loadKeys(x + i));
    }
    const auto largest = hn::MaxOfLanes(lanes, hn::Max(hn::Max(a, b), hn::Max(c, d)));
    const auto key = static_cast<std::uint64_t>(hn::GetLane(largest));
    if (key >= c_infiniteKey<RealPart<Number>>)
    {
        searchOneByOne(best, block);
        return;
    }
    const bool runsBackwards = block.indexStep < 0;
    if (!best.yieldsTo(key, block.indexOf(runsBackwards ? block.count - 1 : 0)))
    {
        return;
    }
    const auto holdsLargest = [&](auto keys) HWY_ATTR
    { return !hn::AllFalse(lanes, hn::Eq(keys, largest)); };
    for (i = runsBackwards ? last : 0; i + 4 * width <= last; i += 4 * width)
    {
        if (holdsLargest(
                    hn::Max(hn::Max(loadKeys(x + i), loadKeys(x + i + width)),
                            hn::Max(loadKeys(x + i + 2 * width), loadKeys(x + i + 3 * width)))))
        {
            break;
        }
    }
    while (!holdsLargest(loadKeys(x + i)))
    {
        i = runsBackwards ? std::max<Index>(i - width, 0) : std::min(i + width, last);
    }
    const auto keys = loadKeys(x + i);
    const Index lane =
            hn::FindFirstTrue(lanes,
                              hn::Eq(runsBackwards ? hn::Reverse(lanes, keys) : keys, largest))
            / (c_isComplexPair<Number> ? 2 : 1);
    best.consider(key, block.indexOf(i + (runsBackwards ? width - 1 - lane : lane)));
}
#endif

template<typename Number>
HWY_NOINLINE void searchContiguous(Best& best, const Block<Number>& all)
{
    // A block is still in L1 when its largest number is looked for.
    constexpr Index c_blockLength = 8192 / sizeof(Number);
    [[maybe_unused]] const Prefetch order = prefetchForArray(all.count * Index{ sizeof(Number) });
    for (Index done = 0; done < all.count; done += c_blockLength)
    {
        const Block<Number> block = { all.numbers + done, std::min(c_blockLength, all.count - done),
                                      all.indexOf(done), all.indexStep };
#if HWY_TARGET != HWY_SCALAR
        const Index width = hn::Lanes(Keys<Number>()) / (c_isComplexPair<Number> ? 2 : 1);
        if (block.count >= width)
        {
            searchVectors(best, block, width, order);
            continue;
        }
#endif
        searchOneByOne(best, block);
    }
}

template<typename Number>
HWY_NOINLINE void searchRunOf(Best& best, const Number* x, const Run& run)
{
    Index index = run.first[1];
    forEachBlock(run, x,
                 [&](const Number* numbers, Index count)
                 {
                     searchContiguous<Number>(best, { numbers, count, index, run.increment[1] });
                     index += count * run.increment[1];
                 });
}

void searchRun(Best& best, ScalarType type, const void* x, const Run& run)
{
    visitType<BlasTypes>(type, [&](auto number)
                         { searchRunOf(best, static_cast<const decltype(number)*>(x), run); });
}

} // namespace gmx::prim::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gmx::prim::detail
{

HWY_EXPORT(searchRun);

Index iamaxOnCpu(ScalarType type, const Line& x)
{
    const DefaultFloatMode mode;
    // A line that runs backwards is read in the order of memory.
    const Index first = x.increment < 0 ? x.count - 1 : 0;
    const Run run = { { first * x.increment, first },
                      { std::abs(x.increment), x.increment < 0 ? -1 : 1 },
                      x.count };
    IamaxCandidate<std::uint64_t> best;
    HWY_DYNAMIC_DISPATCH(searchRun)(best, type, x.data, run);
    return best.index;
}

Index iamaxOnCpu(const BlasPlan& plan)
{
    IamaxCandidate<std::uint64_t> best;
    // One thread searches contiguous numbers about three times as fast as it updates them.
    const Index speedup = plan.walk.runs.run.increment[0] == 1 ? 3 : 1;
    onThreads(isWorthThreads(plan.size() / speedup, plan.type),
              [&](int thread, int threads)
              {
                  const DefaultFloatMode mode;
                  IamaxCandidate<std::uint64_t> own;
                  forEachComponentRun(plan, thread, threads,
                                      [&](const Run& run, Index /*component*/)
                                      {
                                          HWY_DYNAMIC_DISPATCH(searchRun)(own, plan.type,
                                                                          plan.operands[0], run);
                                      });
#    pragma omp critical(mdprim_iamax)
                  best.consider(own.key, own.index);
              });
    return best.index;
}

} // namespace gmx::prim::detail
#endif
