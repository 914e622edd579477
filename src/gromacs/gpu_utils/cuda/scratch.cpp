#include "gromacs/gpu_utils/cuda/scratch.h"

#include "gromacs/gpu_utils/cuda/runtime.h"

namespace gmx::prim::detail
{
namespace
{

void freeOnDevice(void* allocation)
{
    succeeded(cudaFree(allocation));
}

} // namespace

ScratchMemory allocateDeviceScratch(Device gpu, std::size_t bytes)
{
    const DeviceScope scope(gpu);
    const OutsideCapture outsideCapture;
    void* data = nullptr;
    check(cudaMalloc(&data, bytes), "allocating a stream's scratch memory");
    ScratchMemory memory(data, freeOnDevice);

    // The caller's stream may be stalled or capturing, so the zeroing gets one of its own.
    cudaStream_t side = nullptr;
    check(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking), "creating a stream");
    const std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)> owner(side,
                                                                            cudaStreamDestroy);
    check(cudaMemsetAsync(data, 0, bytes, side), "clearing scratch memory");
    check(cudaStreamSynchronize(side), "clearing scratch memory");
    return memory;
}

ScratchMemory allocateMappedScratch(Device gpu, std::size_t bytes)
{
    const DeviceScope scope(gpu);
    const OutsideCapture outsideCapture;
    void* data = nullptr;
    if (succeeded(cudaHostAlloc(&data, bytes, cudaHostAllocMapped)))
    {
        return { data, [](void* allocation) { succeeded(cudaFreeHost(allocation)); } };
    }
    check(cudaMallocManaged(&data, bytes, cudaMemAttachGlobal),
          "allocating a stream's staging memory");
    return { data, freeOnDevice };
}

} // namespace gmx::prim::detail
