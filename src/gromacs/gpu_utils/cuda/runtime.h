/*! \internal \file
 * \brief Calls into the CUDA runtime that leave no error pending and no setting changed.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_RUNTIME_H
#define MDPRIM_GPU_UTILS_CUDA_RUNTIME_H

#include <cuda_runtime_api.h>

#include "gromacs/gpu_utils/device.h"

namespace gmx::prim::detail
{

//! Returns whether \p error is none. Otherwise it is cleared, so that the engine does not meet it.
inline bool succeeded(cudaError_t error) noexcept
{
    if (error != cudaSuccess)
    {
        cudaGetLastError();
    }
    return error == cudaSuccess;
}

//! Throws OutOfMemoryError or DeviceError for \p error, which came while \p doing something.
[[noreturn]] void failCuda(cudaError_t error, const char* doing);

inline void check(cudaError_t error, const char* doing)
{
    if (!succeeded(error))
    {
        failCuda(error, doing);
    }
}

//! Returns whether the work that gave \p status to a query is finished, or throws if it failed.
inline bool isFinished(cudaError_t status)
{
    if (status != cudaErrorNotReady)
    {
        check(status, "waiting for the GPU");
    }
    return status == cudaSuccess;
}

//! Returns the compute capability of GPU \p index, such as 90.
int capabilityOf(int index);

//! Makes a GPU current for a scope. A failure shows in the calls that follow.
class DeviceScope
{
public:
    explicit DeviceScope(Device gpu) noexcept
    {
        isSwitched_ = succeeded(cudaGetDevice(&previous_)) && previous_ != gpu.index()
                      && succeeded(cudaSetDevice(gpu.index()));
    }
    DeviceScope(const DeviceScope&) = delete;
    DeviceScope& operator=(const DeviceScope&) = delete;
    ~DeviceScope()
    {
        if (isSwitched_)
        {
            succeeded(cudaSetDevice(previous_));
        }
    }

private:
    int previous_ = 0;
    bool isSwitched_;
};

//! Lets this thread allocate for a scope, though a stream is being captured.
class OutsideCapture
{
public:
    OutsideCapture() noexcept { succeeded(cudaThreadExchangeStreamCaptureMode(&mode_)); }
    OutsideCapture(const OutsideCapture&) = delete;
    OutsideCapture& operator=(const OutsideCapture&) = delete;
    ~OutsideCapture() { succeeded(cudaThreadExchangeStreamCaptureMode(&mode_)); }

private:
    cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

} // namespace gmx::prim::detail

#endif
