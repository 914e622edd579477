// A thread takes one lane of a few items straight from source to destination.
#include <algorithm>

#include "gromacs/gpu_utils/cuda/launch.h"
#include "gromacs/gpu_utils/transfer/cuda/signal.cuh"
#include "gromacs/gpu_utils/transfer/plan/element_operation.h"

namespace gmx::prim::detail
{
namespace
{

template<int Capacity>
struct ItemJobs
{
    Signal signal;
    ItemJob jobs[Capacity];
};

//! One thread's items: `item`, and those a multiple of `itemsPerPass` after it, up to `end`.
struct ItemCursor
{
    __device__ explicit ItemCursor(const ItemJob& job)
    {
        const int slot = job.perItem.divide(static_cast<int>(threadIdx.x));
        const int start = job.first + static_cast<int>(blockIdx.z) * job.pitch;
        const int begin = start + static_cast<int>(blockIdx.y) * job.itemsPerBlock;
        lane = static_cast<int>(threadIdx.x) - slot * job.lanes;
        item = begin + slot;
        end = slot < job.itemsPerPass
                      ? min(min(begin + job.itemsPerBlock, start + job.count), job.items)
                      : 0;
    }

    int lane;
    int item;
    int end;
};

//! Runs this thread's part of \p job, and returns its faults.
template<typename Operation, bool IsMapped>
__device__ unsigned copyItems(const ItemJob& job, const ItemCursor& cursor)
{
    using From = typename Operation::From;
    using To = typename Operation::To;
    const Conversion& conversion = job.conversion;
    const Operation operation(conversion);
    const int component = job.hasLaneValues ? cursor.lane : 0;
    const auto parameter = parameterOf<Operation>(job.parameters[component]);
    const char* const from = job.from.data + Index{ cursor.lane } * job.from.laneStride;
    char* const to = job.to.data + Index{ cursor.lane } * job.to.laneStride;
    const bool gathers = IsMapped && job.mapRole == MapRole::Gather;
    const bool scatters = IsMapped && job.mapRole == MapRole::Scatter;
    const int step = job.itemsPerPass;
    unsigned faults = 0;
    bool fits = true;
#pragma unroll 1
    for (int first = cursor.item; first < cursor.end; first += c_itemsInFlight * step)
    {
        int entries[c_itemsInFlight];
        bool hasValue[c_itemsInFlight];
        bool skips = false;
#pragma unroll
        for (int i = 0; i < c_itemsInFlight; ++i)
        {
            const bool exists = first + i * step < cursor.end;
            entries[i] = IsMapped && exists ? job.map[first + i * step] : 0;
            hasValue[i] = exists && (!IsMapped || static_cast<unsigned>(entries[i]) < job.bound);
            skips = skips || exists != hasValue[i];
        }
        const auto target = [&](int i)
        { return to + Index{ scatters ? entries[i] : first + i * step } * job.to.itemStride; };
        From values[c_itemsInFlight] = {};
        To olds[c_itemsInFlight] = {};
#pragma unroll
        for (int i = 0; i < c_itemsInFlight; ++i)
        {
            if (operation.readsSource() && hasValue[i])
            {
                values[i] =
                        loadScalar<From>(from
                                                 + Index{ gathers ? entries[i] : first + i * step }
                                                           * job.from.itemStride,
                                         conversion.from, job.fromLowOffset);
            }
            if (operation.readsDestination() && hasValue[i])
            {
                olds[i] = loadScalar<To>(target(i), conversion.to, job.toLowOffset);
            }
        }
#pragma unroll
        for (int i = 0; i < c_itemsInFlight; ++i)
        {
            if (hasValue[i])
            {
                storeScalar(target(i), operation(values[i], olds[i], parameter, &fits),
                            conversion.to, job.toLowOffset);
            }
        }
#pragma unroll
        for (int i = 0; i < c_itemsInFlight; ++i)
        {
            if (skips && !hasValue[i] && first + i * step < cursor.end)
            {
                faults |= faultsOfSkipping(entries[i], job.holes);
                if (job.holes != Holes::Kept)
                {
                    storeScalar(target(i), AnyScalar{ job.fills[component] }.as<To>(),
                                conversion.to, job.toLowOffset);
                }
            }
        }
    }
    return faults | (fits ? 0 : faultBit(Fault::ValueRange));
}

template<typename Operations>
__device__ void runBlock(const ItemJob& job, int operation, const Signal& signal)
{
    const ItemCursor cursor(job);
    awaitSources(signal);
    admitNextKernel(signal);
    unsigned faults = 0;
    Operations::visit(operation,
                      [&](auto tag)
                      {
                          using Operation = typename decltype(tag)::Type;
                          faults = job.map != nullptr ? copyItems<Operation, true>(job, cursor)
                                                      : copyItems<Operation, false>(job, cursor);
                      });
    report(signal.mailbox, faults);
    finishBlock(signal);
}

//! A kernel per operation is short, which saves a small task the misses in the instruction cache.
template<typename Operation>
__global__
__launch_bounds__(c_itemThreads) void itemKernel(const __grid_constant__ ItemJobs<1> list)
{
    runBlock<OperationList<Operation>>(list.jobs[0], 0, list.signal);
}

//! Jobs take turns from block to block, so that xyz and q of the same items meet in the cache.
template<typename Operations>
__global__ __launch_bounds__(c_itemThreads) void itemBatchKernel(
        const __grid_constant__ ItemJobs<c_tasksPerLaunch> list)
{
    const ItemJob& job = list.jobs[blockIdx.x];
    runBlock<Operations>(job, job.operation, list.signal);
}

struct KernelPicker
{
    void (**kernel)(ItemJobs<1>);

    template<typename Operation>
    __host__ __device__ void operator()(TypeTag<Operation> /*tag*/) const
    {
        *kernel = itemKernel<Operation>;
    }
};

} // namespace

void launchItems(const GpuStream& stream, const ItemJob* jobs, int count, unsigned blocks,
                 unsigned repeats, const Signal& signal)
{
    const LaunchShape shape = { dim3(count, blocks, repeats), c_itemThreads, 0, true };
    if (count > 1)
    {
        ItemJobs<c_tasksPerLaunch> list = { signal, {} };
        std::copy_n(jobs, count, list.jobs);
        launch(stream, itemBatchKernel<TypedOperations>, shape, list);
        return;
    }
    void (*kernel)(ItemJobs<1>) = nullptr;
    ElementOperations::visit(jobs->operation, KernelPicker{ &kernel });
    launch(stream, kernel, shape, ItemJobs<1>{ signal, { *jobs } });
}

} // namespace gmx::prim::detail
