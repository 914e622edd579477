/*! \internal \file
 * \brief Brings a kernel's results to wherever the caller wants them.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_STAGED_RESULTS_H
#define MDPRIM_GPU_UTILS_CUDA_STAGED_RESULTS_H

#include <mutex>

#include "gromacs/gpu_utils/arrays/results.h"

namespace gmx::prim::detail
{

class GpuStream;

//! Launch a kernel that writes to table(), then call deliver().
class StagedResults
{
public:
    StagedResults(const Stream& stream, const Results& wanted);

    //! Returns the caller's own table if it is on the device, and otherwise one in pinned memory.
    const Results& table() const { return staged_; }

    //! Returns at once for results on the device, and otherwise when the host has them.
    void deliver() const;

private:
    GpuStream& stream_;
    std::unique_lock<std::recursive_mutex> turn_;
    Results wanted_, staged_;
};

} // namespace gmx::prim::detail

#endif
