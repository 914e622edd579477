// A thread takes one lane of a few items straight from source to destination.
#include <algorithm>
#include <type_traits>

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

struct SumJob
{
    Signal signal;
    Addends addends;
    ItemJob job;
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

    __device__ char* at(const ItemSide& side, int index) const
    {
        return side.data + Index{ lane } * side.laneStride + Index{ index } * side.itemStride;
    }

    int lane;
    int item;
    int end;
};

//! The items that a thread has in flight.
struct ItemBatch
{
    __device__ ItemBatch(const ItemJob& job, const ItemCursor& cursor)
    {
#pragma unroll
        for (int i = 0; i < c_itemsInFlight; ++i)
        {
            items[i] = cursor.item + i * job.itemsPerPass;
            exists[i] = items[i] < cursor.end;
            entries[i] = job.map != nullptr && exists[i] ? job.map[items[i]] : 0;
        }
#pragma unroll
        for (int i = 0; i < c_itemsInFlight; ++i)
        {
            hasValue[i] = exists[i]
                          && (job.map == nullptr || static_cast<unsigned>(entries[i]) < job.bound);
        }
    }

    __device__ int indexOn(const ItemJob& job, MapRole role, int i) const
    {
        return job.mapRole == role ? entries[i] : items[i];
    }

    int items[c_itemsInFlight];
    int entries[c_itemsInFlight];
    bool exists[c_itemsInFlight];
    bool hasValue[c_itemsInFlight];
};

//! Runs this thread's part of \p job, and returns its faults.
template<typename Operation>
__device__ unsigned copyItems(const ItemJob& job, ItemCursor cursor)
{
    using From = typename Operation::From;
    using To = typename Operation::To;
    const Conversion& conversion = job.conversion;
    const Operation operation(conversion);
    const int component = job.hasLaneValues ? cursor.lane : 0;
    const auto parameter = parameterOf<Operation>(job.parameters[component]);
    unsigned faults = 0;
    bool fits = true;
#pragma unroll 1
    for (; cursor.item < cursor.end; cursor.item += c_itemsInFlight * job.itemsPerPass)
    {
        const ItemBatch batch(job, cursor);
        From values[c_itemsInFlight] = {};
        To olds[c_itemsInFlight] = {};
#pragma unroll
        for (int i = 0; i < c_itemsInFlight; ++i)
        {
            if (operation.readsSource() && batch.hasValue[i])
            {
                values[i] = loadScalar<From>(
                        cursor.at(job.from, batch.indexOn(job, MapRole::Gather, i)),
                        conversion.from, job.fromLowOffset);
            }
            if (operation.readsDestination() && batch.hasValue[i])
            {
                olds[i] = loadScalar<To>(cursor.at(job.to, batch.indexOn(job, MapRole::Scatter, i)),
                                         conversion.to, job.toLowOffset);
            }
        }
#pragma unroll
        for (int i = 0; i < c_itemsInFlight; ++i)
        {
            const bool isSkipped = batch.exists[i] && !batch.hasValue[i];
            faults |= isSkipped ? faultsOfSkipping(batch.entries[i], job.holes) : 0;
            if (batch.hasValue[i] || (isSkipped && job.holes != Holes::Kept))
            {
                storeScalar(cursor.at(job.to, batch.indexOn(job, MapRole::Scatter, i)),
                            isSkipped ? AnyScalar{ job.fills[component] }.as<To>()
                                      : operation(values[i], olds[i], parameter, &fits),
                            conversion.to, job.toLowOffset);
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
    Operations::visit(operation, [&](auto tag)
                      { report(signal, copyItems<typename decltype(tag)::Type>(job, cursor)); });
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

template<typename Real>
__global__ __launch_bounds__(c_itemThreads) void sumKernel(const __grid_constant__ SumJob sum)
{
    const ItemJob& job = sum.job;
    const Addends& addends = sum.addends;
    ItemCursor cursor(job);
    const auto at = [&](const ItemSide& side, int index) -> Real&
    { return *reinterpret_cast<Real*>(cursor.at(side, index)); };
    awaitEarlierWork();
    unsigned faults = 0;
#pragma unroll 1
    for (; cursor.item < cursor.end; cursor.item += c_itemsInFlight * job.itemsPerPass)
    {
        // Adding -0 changes no number. These loads do not wait for the map's.
        Real terms[c_itemsInFlight][1 + c_maxAddends];
#pragma unroll
        for (int i = 0; i < c_itemsInFlight; ++i)
        {
            const int item = cursor.item + i * job.itemsPerPass;
            terms[i][0] = addends.addsOld && item < cursor.end ? at(job.to, item) : -Real{ 0 };
#pragma unroll
            for (int k = 0; k < c_maxAddends; ++k)
            {
                terms[i][1 + k] = k < addends.count && item < cursor.end
                                          ? at(addends.sides[k], item)
                                          : -Real{ 0 };
            }
        }
        const ItemBatch batch(job, cursor);
        Real values[c_itemsInFlight];
#pragma unroll
        for (int i = 0; i < c_itemsInFlight; ++i)
        {
            values[i] = batch.hasValue[i] ? at(job.from, batch.indexOn(job, MapRole::Gather, i))
                                          : -Real{ 0 };
        }
#pragma unroll
        for (int i = 0; i < c_itemsInFlight; ++i)
        {
            if (!batch.exists[i])
            {
                break;
            }
            Real total = addends.addsOld ? terms[i][0] + values[i] : values[i];
            if (!batch.hasValue[i])
            {
                faults |= faultsOfSkipping(batch.entries[i], job.holes);
                total = job.holes != Holes::Kept
                                ? AnyScalar{ job.fills[job.hasLaneValues ? cursor.lane : 0] }
                                          .as<Real>()
                        : addends.addsOld ? total
                                          : at(job.to, batch.items[i]);
            }
            else if ((addends.clears & 1U) != 0)
            {
                at(job.from, batch.indexOn(job, MapRole::Gather, i)) = 0;
            }
#pragma unroll
            for (int k = 0; k < c_maxAddends; ++k)
            {
                total = k < addends.count ? total + terms[i][1 + k] : total;
                if ((addends.clears & 2U << k) != 0)
                {
                    at(addends.sides[k], batch.items[i]) = 0;
                }
            }
            at(job.to, batch.items[i]) = total;
        }
    }
    report(sum.signal, faults);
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

void launchSum(const GpuStream& stream, const ItemJob& job, const Addends& addends, unsigned blocks,
               const Signal& signal)
{
    launch(stream, job.conversion.to == ScalarType::Float ? sumKernel<float> : sumKernel<double>,
           { dim3(1, blocks), c_itemThreads, 0, true }, SumJob{ signal, addends, job });
}

} // namespace gmx::prim::detail
