/*! \internal \file
 * \brief Shares indices or segments among threads, in the default floating-point mode.
 */
#ifndef MDPRIM_REDUCTION_CPU_RANGES_H
#define MDPRIM_REDUCTION_CPU_RANGES_H

#include "gromacs/reduction/segments.h"

namespace gmx::prim::detail
{

//! Refers to a callable that outlives it, so that a loop is compiled once for all callers.
template<typename... Arguments>
class Callback
{
public:
    template<typename Callable>
    Callback(const Callable& callable) :
        callable_(&callable), call_([](const void* erased, Arguments... arguments)
                                    { (*static_cast<const Callable*>(erased))(arguments...); })
    {}

    void operator()(Arguments... arguments) const { call_(callable_, arguments...); }

private:
    const void* callable_;
    void (*call_)(const void*, Arguments...);
};

//! Calls `run(begin, end)` on parts of [0, count), on threads if that takes long enough.
void forEachRangeInDefaultMode(Index count, Callback<Index, Index> run);

//! Calls `run(segment, mayUseThreads)`: on threads if they are many, or else one after another.
void forEachSegment(const SegmentTable& segments, Callback<Index, bool> run);

} // namespace gmx::prim::detail

#endif
