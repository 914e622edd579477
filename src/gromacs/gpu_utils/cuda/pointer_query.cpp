#include "gromacs/gpu_utils/cuda/pointer_query.h"

#include <array>
#include <atomic>
#include <cstdint>

#include "gromacs/gpu_utils/cuda/driver.h"
#include "gromacs/gpu_utils/cuda/platform.h"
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

struct Residence
{
    cudaMemoryType type = cudaMemoryTypeUnregistered;
    int gpu = 0;
};

Residence residenceOf(const void* pointer)
{
    unsigned type = 0;
    unsigned isManaged = 0;
    int gpu = 0;
    CUpointer_attribute attributes[] = { CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                         CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                         CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL };
    void* values[] = { &type, &isManaged, &gpu };
    if (const Driver* const cuda = driver())
    {
        cuda->getPointerAttributes(3, attributes, values, reinterpret_cast<CUdeviceptr>(pointer));
    }
    return { isManaged != 0                 ? cudaMemoryTypeManaged
             : type == CU_MEMORYTYPE_DEVICE ? cudaMemoryTypeDevice
             : type == CU_MEMORYTYPE_HOST   ? cudaMemoryTypeHost
                                            : cudaMemoryTypeUnregistered,
             gpu };
}

bool hasPeerAccess(Device gpu, const void* pointer)
{
    const DeviceScope scope(gpu);
    return attributesOf(pointer).devicePointer != nullptr;
}

} // namespace

cudaMemoryType memoryTypeOf(const void* pointer) noexcept
{
    return residenceOf(pointer).type;
}

cudaMemoryType requireMemoryOf(Device device, const char* what, const void* pointer)
{
    if (pointer == nullptr)
    {
        return cudaMemoryTypeUnregistered;
    }
    const Residence residence = residenceOf(pointer);
    if (residence.type == cudaMemoryTypeDevice && residence.gpu != device.index()
        && !(device.isGpu() && hasPeerAccess(device, pointer)))
    {
        fail(what, " must be in the memory of ", device, ", but it points into GPU ",
             residence.gpu);
    }
    if (residence.type == cudaMemoryTypeUnregistered && device.isGpu())
    {
        fail(what, " must be in the memory of ", device,
             ", but it points into ordinary host memory");
    }
    return residence.type;
}

void requireAddressOn(Device device, const char* what, const void* pointer)
{
    // Asking the driver takes longer than a short call does. The host and a GPU do not share a
    // stretch of 2 MiB, so those that have passed are remembered.
    static std::array<std::atomic<std::uint64_t>, 1024> s_passed;
    const std::uint64_t stretch = reinterpret_cast<std::uintptr_t>(pointer) >> 21;
    const std::uint64_t key = stretch << 16 | static_cast<std::uint64_t>(device.index() + 2);
    std::atomic<std::uint64_t>& entry = s_passed[stretch % s_passed.size()];
    if (entry.load(std::memory_order_relaxed) != key)
    {
        const cudaMemoryType type = requireMemoryOf(device, what, pointer);
        if (!device.isGpu() || type == cudaMemoryTypeDevice)
        {
            entry.store(key, std::memory_order_relaxed);
        }
    }
}

char* mappedAddress(const ByteRange& range)
{
    const cudaPointerAttributes attributes = attributesOf(range.begin);
    if (attributes.type != cudaMemoryTypeHost || attributes.devicePointer == nullptr)
    {
        return nullptr;
    }
    const auto address = reinterpret_cast<CUdeviceptr>(attributes.devicePointer);
    CUdeviceptr base = 0;
    std::size_t bytes = 0;
    const bool isInside = driver()->getAddressRange(&base, &bytes, address) == CUDA_SUCCESS
                          && address + range.size() <= base + bytes;
    return isInside ? static_cast<char*>(attributes.devicePointer) : nullptr;
}

} // namespace gmx::prim::detail
