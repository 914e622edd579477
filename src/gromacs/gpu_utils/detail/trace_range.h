/*! \internal \file
 * \brief Shows an operation as a named range in a profiler.
 */
#ifndef MDPRIM_GPU_UTILS_DETAIL_TRACE_RANGE_H
#define MDPRIM_GPU_UTILS_DETAIL_TRACE_RANGE_H

namespace gmx::prim::detail
{

//! An NVTX range that lasts for a scope. It does nothing in a build without CUDA.
class TraceRange
{
public:
    explicit TraceRange(const char* name) noexcept;
    TraceRange(const TraceRange&) = delete;
    TraceRange& operator=(const TraceRange&) = delete;
    ~TraceRange(); // NOLINT(performance-trivially-destructible): it is only so without CUDA.
};

} // namespace gmx::prim::detail

#endif
