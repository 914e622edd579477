/*! \internal \file
 * \brief Lets a benchmark choose its number of threads.
 */
#ifndef MDPRIM_TESTUTILS_THREAD_COUNT_H
#define MDPRIM_TESTUTILS_THREAD_COUNT_H

#include <omp.h>

namespace gmx::prim::test
{

//! Sets the number of OpenMP threads for a scope. 0 leaves them all.
class ThreadCount
{
public:
    explicit ThreadCount(int threads) { omp_set_num_threads(threads > 0 ? threads : before_); }
    ThreadCount(const ThreadCount&) = delete;
    ThreadCount& operator=(const ThreadCount&) = delete;
    ~ThreadCount() { omp_set_num_threads(before_); }

private:
    int before_ = omp_get_max_threads();
};

} // namespace gmx::prim::test

#endif
