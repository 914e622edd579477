#include "gromacs/gpu_utils/transfer/cuda/copy_kernel.h"

#include <algorithm>

#include "gromacs/gpu_utils/cuda/launch.h"
#include "gromacs/gpu_utils/cuda/launch_overlap.h"
#include "gromacs/gpu_utils/transfer/cuda/tile_copy.cuh"

namespace gmx::prim::detail
{
namespace
{

template<int Capacity>
struct JobList
{
    Signal signal;
    unsigned count;
    unsigned blocksPerJob;
    //! Each job's tiles per block, up to 1, in units of 2^-32.
    std::uint64_t paces[Capacity];
    Job jobs[Capacity];
};

//! Posts the ticket when the last block has finished with host memory.
__device__ void post(const Signal& signal)
{
    waitForEarlierKernel(); // Tickets are posted in order, and the counter is shared.
    if (signal.writesHost)
    {
        __threadfence();
    }
    if (gridDim.x == 1 || atomicInc(signal.finishedBlocks, gridDim.x - 1) == gridDim.x - 1)
    {
        if (signal.writesHost)
        {
            __threadfence_system();
        }
        *const_cast<volatile Ticket*>(&signal.mailbox->progress) = signal.ticket;
    }
}

//! Runs a block's tiles of \p job, from \p tile on, with one of \p Operations.
template<typename Operations, int Capacity>
__device__ void runBlock(const JobList<Capacity>& list, const Job& job, std::uint32_t tile,
                         int operation)
{
    extern __shared__ __align__(16) char shared[];
    const Signal& signal = list.signal;
    for (; tile < job.tiling.tiles; tile += list.blocksPerJob)
    {
        const TileCursors cursors = enterTile(job, tile);
        if (!signal.continuesTransfer)
        {
            waitForEarlierKernel();
        }
        Operations::visit(operation,
                          [&](auto tag)
                          {
                              readTile<typename decltype(tag)::Type, Capacity == 1>(
                                      job, cursors.read, shared);
                          });
        const bool isLast = tile + list.blocksPerJob >= job.tiling.tiles;
        if (isLast && !signal.writesHost)
        {
            letNextKernelStart();
        }
        __pipeline_wait_prior(0);
        __syncthreads();
        bool fits = true;
        Operations::visit(operation,
                          [&](auto tag)
                          {
                              fits = writeTile<typename decltype(tag)::Type, Capacity == 1>(
                                      job, cursors.write, shared);
                          });
        if (!fits)
        {
            signal.mailbox->faults.raise(Fault::ValueRange);
        }
        if (!isLast || signal.ticket != 0)
        {
            __syncthreads();
        }
    }
    if (signal.ticket != 0)
    {
        // A round of a download that started sooner would take the bus from the one before it.
        letNextKernelStart();
        if (threadIdx.x == 0)
        {
            post(signal);
        }
    }
}

//! A kernel per operation is short, which saves a small task the misses in the instruction cache.
template<typename Operation>
__global__ __launch_bounds__(c_tileThreads,
                             4) void copyKernel(const __grid_constant__ JobList<1> list)
{
    runBlock<OperationList<Operation>>(list, list.jobs[0], blockIdx.x, 0);
}

/*! \brief Jobs take turns from block to block, and each spreads its tiles over the whole grid.
 *
 * So xyz and q of the same items are written at about the same time, and meet in the cache.
 */
__global__
__launch_bounds__(c_tileThreads,
                  3) void copyBatchKernel(const __grid_constant__ JobList<c_tasksPerLaunch> list)
{
    const unsigned place = blockIdx.x % list.count;
    const std::uint64_t block = blockIdx.x / list.count;
    const Job& job = list.jobs[place];
    const auto tile = static_cast<std::uint32_t>(block * list.paces[place] >> 32);
    const bool isRepeat = block > 0 && (block - 1) * list.paces[place] >> 32 == tile;
    runBlock<ElementOperations>(list, job, isRepeat ? job.tiling.tiles : tile, job.operation);
}

template<int Capacity>
void launchList(const GpuStream& stream, void (*kernel)(JobList<Capacity>), const Job* jobs,
                int count, unsigned maxBlocks, const Signal& signal)
{
    static_assert(sizeof(JobList<Capacity>) <= 4096, "Older drivers take 4 KiB of parameters");
    JobList<Capacity> list = { signal, static_cast<unsigned>(count), 1, {}, {} };
    std::size_t sharedBytes = 0;
    for (int i = 0; i < count; ++i)
    {
        list.jobs[i] = jobs[i];
        list.blocksPerJob = std::max(list.blocksPerJob, std::min(jobs[i].tiling.tiles, maxBlocks));
        sharedBytes = std::max<std::size_t>(sharedBytes, jobs[i].tiling.sharedBytes);
    }
    for (int i = 0; i < count; ++i)
    {
        const std::uint64_t tiles = std::min(jobs[i].tiling.tiles, list.blocksPerJob);
        list.paces[i] = ((tiles << 32) + list.blocksPerJob - 1) / list.blocksPerJob;
    }
    launch(stream, kernel, { list.blocksPerJob * list.count, c_tileThreads, sharedBytes, true },
           list);
}

struct KernelPicker
{
    void (**kernel)(JobList<1>);

    template<typename Operation>
    __host__ __device__ void operator()(TypeTag<Operation> /*tag*/) const
    {
        *kernel = copyKernel<Operation>;
    }
};

} // namespace

void launchJobs(const GpuStream& stream, const Job* jobs, int count, unsigned maxBlocks,
                const Signal& signal)
{
    if (count > 1)
    {
        launchList(stream, copyBatchKernel, jobs, count, maxBlocks, signal);
        return;
    }
    void (*kernel)(JobList<1>) = nullptr;
    ElementOperations::visit(jobs[0].operation, KernelPicker{ &kernel });
    launchList(stream, kernel, jobs, 1, maxBlocks, signal);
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
