#include "gromacs/gpu_utils/cuda/scratch.h"

#include "gromacs/gpu_utils/cuda/gpu_context.h"

namespace gmx::prim::detail
{

ScratchMemory allocateDeviceScratch(Device gpu, std::size_t bytes)
{
    return GpuContext::of(gpu).memory().allocateNew(Purpose::Scratch, bytes);
}

ScratchMemory allocateMappedScratch(Device gpu, std::size_t bytes)
{
    return GpuContext::of(gpu).memory().allocateNew(Purpose::MappedScratch, bytes);
}

} // namespace gmx::prim::detail
