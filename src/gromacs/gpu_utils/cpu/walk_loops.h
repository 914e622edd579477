/*! \internal \file
 * \brief Carries a Walk out on the CPU.
 */
#ifndef MDPRIM_GPU_UTILS_CPU_WALK_LOOPS_H
#define MDPRIM_GPU_UTILS_CPU_WALK_LOOPS_H

#include <algorithm>
#include <type_traits>

#include "gromacs/gpu_utils/arrays/walk.h"
#include "gromacs/gpu_utils/detail/function_ref.h"

namespace gmx::prim::detail
{

//! Components that are interleaved take turns on this many items, which stay in the cache.
constexpr Index c_itemsPerTurn = 512;

//! Calls `visit(run)` for the runs of one of \p parts even shares of \p walk.
void forEachRun(const Walk& walk, int part, int parts, FunctionRef<void(const Run&)> visit);

//! A piece of a run as contiguous elements: where they are, or a copy that put() stores back.
template<typename T>
class Gathered
{
public:
    static constexpr Index c_capacity = 4096 / sizeof(T);

    T* get(T* first, Index increment, Index count)
    {
        if (increment == 1)
        {
            return first;
        }
#ifndef __CUDACC__
#    pragma GCC unroll 4
#endif
        for (Index i = 0; i < count; ++i)
        {
            copy_[i] = first[i * increment];
        }
        return copy_;
    }

    void put([[maybe_unused]] T* first, [[maybe_unused]] Index increment,
             [[maybe_unused]] Index count) const
    {
        if constexpr (!std::is_const_v<T>)
        {
            for (Index i = 0; i < (increment == 1 ? 0 : count); ++i)
            {
                first[i * increment] = copy_[i];
            }
        }
    }

private:
    alignas(64) std::remove_const_t<T> copy_[c_capacity];
};

//! Calls `visit(xs, count)` on contiguous blocks of \p run, which are copies if it has an
//! increment.
template<typename X, typename Visit>
void forEachBlock(const Run& run, X* x, const Visit& visit)
{
    Gathered<X> xs;
    const Index step = run.increment[0] == 1 ? run.length : xs.c_capacity;
    for (Index done = 0; done < run.length; done += step)
    {
        const Index count = std::min(step, run.length - done);
        X* const first = x + run.first[0] + done * run.increment[0];
        visit(xs.get(first, run.increment[0], count), count);
        xs.put(first, run.increment[0], count);
    }
}

//! Calls `visit(xs, ys, count)` likewise for two operands.
template<typename X, typename Y, typename Visit>
void forEachBlock(const Run& run, X* x, Y* y, const Visit& visit)
{
    Index done = 0;
    const auto visitBlock = [&](X* xs, Index count)
    {
        const Run part = { { run.first[1] + done * run.increment[1] },
                           { run.increment[1] },
                           count };
        forEachBlock(part, y,
                     [&](Y* ys, Index length)
                     {
                         visit(xs, ys, length);
                         xs += length;
                     });
        done += count;
    };
    forEachBlock(run, x, visitBlock);
}

} // namespace gmx::prim::detail

#endif
