// A thread gathers or sums one row. An engine runs these at every step, so each instruction counts.
#include "gromacs/gpu_utils/cuda/launch.h"
#include "gromacs/gpu_utils/transfer/cuda/signal.cuh"

namespace gmx::prim::detail
{
namespace
{

constexpr int c_threads = 256;

template<typename Real, int Lanes>
struct Row
{
    Real lanes[Lanes];

    __device__ void add(const Row& other)
    {
#pragma unroll
        for (int lane = 0; lane < Lanes; ++lane)
        {
            lanes[lane] += other.lanes[lane];
        }
    }
};

//! Without \p Sums it does no arithmetic, and so moves any words. It has at most \p Addends.
template<typename Real, int Lanes, bool Sums, int Addends>
__global__ __launch_bounds__(c_threads) void rowKernel(const __grid_constant__ RowJob job,
                                                       Mailbox* mailbox)
{
    using Values = Row<Real, Lanes>;
    const auto at = [](const RowSide& side, unsigned index)
    { return reinterpret_cast<Values*>(side.data + index * side.stride); };
    const unsigned item = blockIdx.x * c_threads + threadIdx.x;
    Values* const target = at(job.to, item);
    awaitEarlierWork();
    if (item >= static_cast<unsigned>(job.items))
    {
        return;
    }
    const unsigned entry = job.map != nullptr ? job.map[item] : item;
    // These loads do not wait for the map's.
    Values old = {};
    Values terms[c_maxAddends] = {};
    if (Sums && job.addsOld)
    {
        old = *target;
    }
#pragma unroll
    for (int k = 0; k < Addends; ++k)
    {
        if (k < job.addendCount)
        {
            terms[k] = *at(job.addends[k], item);
        }
    }

    Values total;
    if (entry < job.bound)
    {
        total = *at(job.from, entry);
        if (Sums && job.addsOld)
        {
            total.add(old);
        }
    }
    else
    {
        report(mailbox, faultsOfSkipping(static_cast<int>(entry), job.holes));
        if (!Sums && job.holes == Holes::Kept)
        {
            return;
        }
#pragma unroll
        for (int lane = 0; lane < Lanes; ++lane)
        {
            total.lanes[lane] = job.holes == Holes::Kept ? target->lanes[lane]
                                                         : AnyScalar{ job.fills[lane] }.as<Real>();
        }
    }
#pragma unroll
    for (int k = 0; k < Addends; ++k)
    {
        if (k < job.addendCount)
        {
            total.add(terms[k]);
        }
    }
    *target = total;

    // That store has waited for the loads. A store to a line that is still on its way would stall.
    if (Sums && (job.clears & 1U) != 0 && entry < job.bound)
    {
        *at(job.from, entry) = {};
    }
#pragma unroll
    for (int k = 0; k < Addends; ++k)
    {
        if ((job.clears & 2U << k) != 0)
        {
            *at(job.addends[k], item) = {};
        }
    }
}

template<typename Real, int Lanes>
auto kernelFor(const RowJob& job)
{
    return job.addendCount > 1 ? rowKernel<Real, Lanes, true, c_maxAddends>
           : job.addendCount == 1 || job.addsOld || job.clears != 0
                   ? rowKernel<Real, Lanes, true, 1>
                   : rowKernel<Real, Lanes, false, 0>;
}

template<typename Real>
auto kernelOf(const RowJob& job)
{
    return job.lanes == 1   ? kernelFor<Real, 1>(job)
           : job.lanes == 2 ? kernelFor<Real, 2>(job)
           : job.lanes == 3 ? kernelFor<Real, 3>(job)
                            : kernelFor<Real, 4>(job);
}

} // namespace

void launchRows(const GpuStream& stream, const RowJob& job, Mailbox* mailbox)
{
    launch(stream, job.scalarBytes == 4 ? kernelOf<float>(job) : kernelOf<double>(job),
           { static_cast<unsigned>((job.items + c_threads - 1) / c_threads), c_threads, 0, true },
           job, mailbox);
}

} // namespace gmx::prim::detail
