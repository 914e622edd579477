#include "gromacs/gpu_utils/cuda/pointer_query.h"

#include <cuda.h>

#include "gromacs/gpu_utils/cuda/runtime.h"
#include "gromacs/gpu_utils/detail/message.h"

namespace gmx::prim::detail
{
namespace
{

cudaPointerAttributes attributesOf(const void* pointer)
{
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, pointer), "looking up a pointer");
    return attributes;
}

//! Only the driver knows where an allocation ends. Linking to it would need it on every machine.
decltype(&cuMemGetAddressRange) findAddressRangeQuery()
{
    void* function = nullptr;
#if CUDART_VERSION >= 12050
    const cudaError_t error = cudaGetDriverEntryPointByVersion("cuMemGetAddressRange", &function,
                                                               12000, cudaEnableDefault, nullptr);
#else
    const cudaError_t error =
            cudaGetDriverEntryPoint("cuMemGetAddressRange", &function, cudaEnableDefault, nullptr);
#endif
    check(error, "looking up a driver function");
    return reinterpret_cast<decltype(&cuMemGetAddressRange)>(function);
}

} // namespace

cudaMemoryType requireMemoryOf(Device device, const char* what, const void* pointer)
{
    if (pointer == nullptr)
    {
        return cudaMemoryTypeUnregistered;
    }
    const cudaPointerAttributes attributes = attributesOf(pointer);
    if (attributes.type == cudaMemoryTypeDevice && attributes.device != device.index())
    {
        fail(what, " must be in the memory of ", device, ", but it points into GPU ",
             attributes.device);
    }
    if (attributes.type == cudaMemoryTypeUnregistered && device.isGpu())
    {
        fail(what, " must be in the memory of ", device,
             ", but it points into ordinary host memory");
    }
    return attributes.type;
}

char* mappedAddress(const ByteRange& range)
{
    const cudaPointerAttributes attributes = attributesOf(range.begin);
    if (attributes.type != cudaMemoryTypeHost || attributes.devicePointer == nullptr)
    {
        return nullptr;
    }
    static const auto s_addressRange = findAddressRangeQuery();
    const auto address = reinterpret_cast<CUdeviceptr>(attributes.devicePointer);
    CUdeviceptr base = 0;
    std::size_t bytes = 0;
    const bool isInside = s_addressRange(&base, &bytes, address) == CUDA_SUCCESS
                          && address + range.size() <= base + bytes;
    return isInside ? static_cast<char*>(attributes.devicePointer) : nullptr;
}

} // namespace gmx::prim::detail
