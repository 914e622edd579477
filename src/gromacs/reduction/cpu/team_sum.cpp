#include "gromacs/reduction/cpu/team_sum.h"

#include <algorithm>

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/cpu/threads.h"

namespace gmx::prim::detail
{

SumArray::SumArray(int wordCount, int lowestExponent, int count) :
    wordCount_(wordCount), lowestExponent_(lowestExponent), count_(count),
    parallelLevel_(omp_get_level())
{
    std::fill_n(words_, count * wordCount, 0);
}

void SumArray::contribute(Callback<SumArray&> add)
{
    if (omp_get_level() == parallelLevel_)
    {
        add(*this);
        return;
    }
    SumArray own(wordCount_, lowestExponent_, count_);
    add(own);
    const std::lock_guard<std::mutex> lock(mutex_);
    for (int index = 0; index < count_; ++index)
    {
        (*this)[index].add(own[index].words);
    }
}

void SumArray::addOnThreads(bool isWorthThreads, Callback<SumArray&, int, int> add)
{
    onThreads(isWorthThreads,
              [&](int thread, int threads)
              {
                  const DefaultFloatMode mode;
                  contribute([&](SumArray& sums) { add(sums, thread, threads); });
              });
}

} // namespace gmx::prim::detail
