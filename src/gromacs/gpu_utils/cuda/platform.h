/*! \internal \file
 * \brief What the rest of the module needs from CUDA, with no CUDA header.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_PLATFORM_H
#define MDPRIM_GPU_UTILS_CUDA_PLATFORM_H

#include <cstddef>
#include <memory>
#include <string>

#include "gromacs/gpu_utils/detail/stream_backend.h"

namespace gmx::prim::detail
{

// platform.cpp defines these for a CUDA build, and platform_absent.cpp for any other.

int gpuCount();
//! Returns the calling thread's current CUDA device, or 0 if there is none.
int currentGpu();
//! Returns null if this build can run on GPU \p index.
const char* whyGpuIsUnusable(int index);
std::string describeGpu(int index);

//! Returns the GPU whose memory holds \p pointer, or the current one if none does.
int gpuHolding(const void* pointer);

//! Waits for every stream of \p gpu.
void synchronizeGpu(Device gpu);

std::shared_ptr<StreamBackend> createGpuStream(Device gpu);
std::shared_ptr<StreamBackend> borrowGpuStream(Device gpu, CUstream_st* stream);

NativeEvent createGpuEvent(Device gpu);
bool isGpuEventReady(const NativeEvent& event);
void synchronizeGpuEvent(const NativeEvent& event);

//! Throws std::invalid_argument if \p device cannot use the memory at \p pointer.
void requireAddressOn(Device device, const char* what, const void* pointer);

//! Returns whether the range is now pinned by this call. A refusal leaves no error pending.
bool pinHostMemory(void* memory, std::size_t bytes) noexcept;
//! Undoes pinHostMemory(), or does nothing if that failed.
void unpinHostMemory(void* memory) noexcept;

} // namespace gmx::prim::detail

#endif
