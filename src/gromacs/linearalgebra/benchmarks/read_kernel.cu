#include "gromacs/linearalgebra/benchmarks/read_kernel.h"

#include "gromacs/gpu_utils/cuda/launch.h"

namespace gmx::prim::test
{
namespace
{

constexpr unsigned c_threads = 256;
constexpr unsigned c_loads = 4;

__global__ void readKernel(uint4* data, Index count)
{
    const Index first = Index{ blockIdx.x } * c_threads * c_loads + threadIdx.x;
    unsigned bits = ~0U;
#pragma unroll
    for (unsigned i = 0; i < c_loads; ++i)
    {
        const uint4 packet = data[min(first + i * c_threads, count - 1)];
        bits &= packet.x & packet.y & packet.z & packet.w;
    }
    // Only NaNs would pass, but the compiler must keep the loads.
    if (bits == ~0U)
    {
        data->x = bits;
    }
}

} // namespace

void readMemory(const Stream& stream, void* data, Index bytes)
{
    const Index count = bytes / static_cast<Index>(sizeof(uint4));
    const dim3 blocks(static_cast<unsigned>((count - 1) / (c_threads * c_loads) + 1));
    detail::launch(stream, readKernel, { blocks, dim3(c_threads) }, static_cast<uint4*>(data),
                   count);
}

} // namespace gmx::prim::test
