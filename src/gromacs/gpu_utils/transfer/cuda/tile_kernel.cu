// Blocks move tiles of any layout through shared memory.
#include <algorithm>

#include "gromacs/gpu_utils/cuda/launch.h"
#include "gromacs/gpu_utils/transfer/cuda/signal.cuh"
#include "gromacs/gpu_utils/transfer/cuda/tile_copy.cuh"

namespace gmx::prim::detail
{
namespace
{

template<typename Operation>
__global__ __launch_bounds__(c_tileThreads,
                             4) void tileKernel(const __grid_constant__ Signal signal,
                                                const __grid_constant__ TileJob job)
{
    extern __shared__ __align__(16) char shared[];
    for (std::uint32_t tile = blockIdx.x; tile < job.tiling.tiles; tile += gridDim.x)
    {
        const TileCursors cursors = enterTile(job, tile);
        awaitSources(signal);
        readTile<Operation>(job, cursors.read, shared);
        const bool isLast = tile + gridDim.x >= job.tiling.tiles;
        if (isLast)
        {
            admitNextKernel(signal);
        }
        __pipeline_wait_prior(0);
        __syncthreads();
        report(signal.mailbox, writeTile<Operation>(job, cursors.write, shared));
        if (!isLast)
        {
            __syncthreads();
        }
    }
    finishBlock(signal);
}

struct KernelPicker
{
    void (**kernel)(Signal, TileJob);

    template<typename Operation>
    __host__ __device__ void operator()(TypeTag<Operation> /*tag*/) const
    {
        *kernel = tileKernel<Operation>;
    }
};

} // namespace

void launchTiles(const GpuStream& stream, const TileJob& job, unsigned blocks, const Signal& signal)
{
    void (*kernel)(Signal, TileJob) = nullptr;
    ElementOperations::visit(ElementOperations::find(job.conversion), KernelPicker{ &kernel });
    launch(stream, kernel,
           { blocks, c_tileThreads, static_cast<std::size_t>(job.tiling.sharedBytes), true },
           signal, job);
}

int compiledArchitecture(int capability)
{
    int best = 0;
    for (const int architecture : { __CUDA_ARCH_LIST__ })
    {
        best = architecture / 10 <= capability ? std::max(best, architecture / 10) : best;
    }
    return best;
}

} // namespace gmx::prim::detail
