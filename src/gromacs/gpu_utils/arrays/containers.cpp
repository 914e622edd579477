#include "gromacs/gpu_utils/arrays/containers.h"

#include <string_view>

#include "gromacs/gpu_utils/cuda/platform.h"
#include "gromacs/gpu_utils/detail/message.h"

namespace gmx::prim::detail
{

Device deviceOfKokkosSpace(const char* space, const void* data)
{
    const std::string_view name = space;
    if (name == "Host" || name == "CudaHostPinned")
    {
        return Device::cpu();
    }
    if (name == "Cuda" || name == "CudaUVM")
    {
        return Device::gpu(gpuHolding(data));
    }
    fail("a Kokkos::View must be in a memory space of the host or of CUDA, but this one is in ",
         space);
}

void failUnevenContainer()
{
    fail("a container's elements must lie evenly spaced from its data(), but these do not; copy "
         "them, or pass viewOf(data, layout)");
}

void failTemporaryOwner()
{
    fail("a view would outlive this temporary, which is the last owner of its elements; give it a "
         "name");
}

void failMdspanConversion(const Layout& layout, const char* reason)
{
    fail("a view of ", layout, " does not convert to this mdspan: ", reason);
}

} // namespace gmx::prim::detail
