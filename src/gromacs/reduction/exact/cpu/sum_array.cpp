#include "gromacs/reduction/exact/cpu/sum_array.h"

#include <algorithm>

#include "gromacs/gpu_utils/cpu/float_mode.h"
#include "gromacs/gpu_utils/cpu/threads.h"
#include "gromacs/reduction/exact/atomic_word.h"

namespace gmx::prim::detail
{

SumArray::SumArray(int wordCount, int lowestExponent, int count) :
    wordCount_(wordCount), lowestExponent_(lowestExponent), count_(count),
    parallelLevel_(omp_get_level())
{
    std::fill_n(words_, count * wordCount, 0);
    std::fill_n(cutPlans_, count, CutPlan{});
}

void SumArray::contribute(FunctionRef<void(SumArray&)> add)
{
    if (omp_get_level() == parallelLevel_)
    {
        add(*this);
        return;
    }
    SumArray own(wordCount_, lowestExponent_, count_);
    add(own);
    // Few words are not zero, and a thread that met a lock would sleep for longer than these take.
    for (int word = 0; word < count_ * wordCount_; ++word)
    {
        if (own.words_[word] != 0)
        {
            addToWord(words_ + word, own.words_[word]);
        }
    }
}

void SumArray::addOnThreads(bool isWorthThreads, FunctionRef<void(SumArray&, int, int)> add)
{
    if (!isWorthThreads)
    {
        const DefaultFloatMode mode;
        add(*this, 0, 1);
        return;
    }
    onThreads(true,
              [&](int thread, int threads)
              {
                  const DefaultFloatMode mode;
                  contribute([&](SumArray& sums) { add(sums, thread, threads); });
              });
}

} // namespace gmx::prim::detail
