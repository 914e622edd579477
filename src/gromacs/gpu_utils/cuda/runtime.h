/*! \internal \file
 * \brief Calls into the CUDA runtime that leave no error pending and no setting changed.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_RUNTIME_H
#define MDPRIM_GPU_UTILS_CUDA_RUNTIME_H

#include <optional>

#include <cuda_runtime_api.h>

#include "gromacs/gpu_utils/device.h"

struct CUctx_st;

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

/*! \brief Makes a GPU's primary context current for a scope, and then what was before, even none.
 *
 * Going back with `cudaSetDevice` would create a context on GPU 0 for a thread that had none.
 */
class ContextSwitch
{
public:
    explicit ContextSwitch(int gpu) noexcept;
    ContextSwitch(const ContextSwitch&) = delete;
    ContextSwitch& operator=(const ContextSwitch&) = delete;
    ~ContextSwitch();

private:
    int gpu_;
    CUctx_st* previous_ = nullptr;
    bool isSwitched_ = false;
};

//! Makes a GPU current for a scope. A failure shows in the calls that follow.
class DeviceScope
{
public:
    explicit DeviceScope(Device gpu) noexcept
    {
        if (int current = 0; succeeded(cudaGetDevice(&current)) && current != gpu.index())
        {
            switch_.emplace(gpu.index());
        }
    }

private:
    std::optional<ContextSwitch> switch_;
};

//! Lets this thread allocate, free and wait for a scope, though some stream is being captured.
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
