#include "gromacs/reduction/exact/integer_sum.h"

#include <algorithm>

#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/gpu_utils/cpu/tuning.h"
#include "gromacs/gpu_utils/cpu/walk_loops.h"
#include "gromacs/reduction/exact/view_sum.h"

namespace gmx::prim::detail
{

namespace
{

//! Sums the upper and the lower 32 bits apart, in loops that the compiler vectorises.
template<typename Integer>
WideInteger sumOf(const Integer* terms, Index count)
{
    using Stored __attribute__((may_alias)) = Integer;
    constexpr Index c_safeTerms = Index{ 1 } << 30;
    WideInteger total = 0;
    for (Index first = 0; first < count; first += c_safeTerms)
    {
        std::int64_t lows = 0;
        std::int64_t highs = 0;
        for (Index i = first; i < std::min(count, first + c_safeTerms); ++i)
        {
            const Integer term = reinterpret_cast<const Stored*>(terms)[i];
            if constexpr (sizeof(Integer) == 8)
            {
                lows += static_cast<std::uint32_t>(term);
                highs += static_cast<std::int64_t>(term >> 32);
            }
            else
            {
                lows += term;
            }
        }
        total += WideInteger{ highs } * (Index{ 1 } << 32) + lows;
    }
    return total;
}

} // namespace

void sumIntegersOnCpu(const WalkedItems& items, const Results& results)
{
    Faults faults;
    for (Index component = 0; component < items.components; ++component)
    {
        IntegerSum<1>::Value total = {};
        onThreads(items.walk.size() >= c_termsWorthThreads,
                  [&](int thread, int threads)
                  {
                      WideInteger own = 0;
                      const auto addRun = [&](const Run& run)
                      {
                          visitType<IntegerTypes>(
                                  items.type,
                                  [&](auto type)
                                  {
                                      forEachBlock(run, items.start<decltype(type)>(component),
                                                   [&](const auto* terms, Index count)
                                                   { own += sumOf(terms, count); });
                                  });
                      };
                      forEachRun(items.walk, thread, threads, addRun);
#pragma omp critical(mdprim_integer_sum)
                      total[0] += own;
                  });
        IntegerWriter{ &faults }(results, 0, total, component);
    }
    faults.report();
}

} // namespace gmx::prim::detail
