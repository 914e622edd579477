/*! \libinternal \file
 * \brief Accumulates forces from many threads, with a result that does not depend on their order.
 *
 * \inlibraryapi
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_SCATTER_SUM_H
#define MDPRIM_REDUCTION_SCATTER_SUM_H

#include <algorithm>
#include <cstdint>

#include "gromacs/gpu_utils/cpu/ranges.h"
#include "gromacs/gpu_utils/detail/faults.h"
#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/for_each.h"
#include "gromacs/reduction/scatter_adder.h"

#ifdef __CUDACC__
#    include "gromacs/gpu_utils/cuda/gpu_call.h"
#endif

namespace gmx::prim
{

/*! \libinternal
 * \brief Items x components totals in fixed point, on a stream's device.
 *
 * Each term is rounded to the nearest multiple of the resolution, ties to even, and these add
 * exactly. A term may be as large as 2^96 times the resolution, and a total 2^123 times. Infinities
 * and NaN give what IEEE addition would.
 */
class ScatterSum
{
public:
    //! About 2.3e-10, which allows terms up to 1.8e19.
    static constexpr double c_defaultResolution = 0x1p-32;

    /*! \brief Creates totals of zero. The resolution is rounded down to a power of two.
     *
     * \throws std::invalid_argument unless \p resolution is from 2^-100 to 2^100.
     */
    ScatterSum(const Stream& stream, Index items, Index components = 3,
               double resolution = c_defaultResolution);

    //! Returns the number of items.
    Index items() const { return totals_.layout().extent(0); }
    //! Returns the number of totals for each item.
    Index components() const { return totals_.layout().extent(1); }
    //! Returns the spacing of the values that a total can take.
    double resolution() const { return resolution_; }
    //! Returns where the totals live.
    Device device() const { return words_.device(); }

    //! Sets all totals to zero.
    void clear(const Stream& stream) { words_.clear(stream); }
    //! Changes the number of items, and sets all totals to zero.
    void reset(const Stream& stream, Index items);

    //! Returns what a kernel or thread needs to add terms, each with an atomic operation.
    ScatterAdder adder();
    //! Makes \p stream wait for the last one that was given, and returns adder() for use there.
    ScatterAdder adder(const Stream& stream);

    /*! \brief Returns the totals as items x components doubles, for download() or copy().
     *
     * It waits for the stream. The view is valid until the next reading or reset().
     *
     * \throws std::range_error, naming an item, if a term or a total was too large.
     */
    View<const double> totals(const Stream& stream);

    //! Like totals(), but only queues work. A total that was too large reads as NaN, and nothing
    //! throws.
    View<const double> totalsAsync(const Stream& stream);

private:
    //! Queues the reading. \p faults learns of a total that is too large, unless it is null.
    View<const double> read(const Stream& stream, detail::Faults* faults);

    //! The low words, then the excesses.
    DeviceArray<std::int64_t> words_;
    DeviceArray<double> totals_;
    double resolution_;
};

namespace detail
{

template<typename Functor>
void scatterOnGpu(const Stream& stream, const ScatterAdder& adder, Index count,
                  const Functor& functor);

#ifdef __CUDACC__

template<typename Functor>
__global__ void __launch_bounds__(c_blockThreads)
        scatterKernel(Index count, unsigned perBlock, const __grid_constant__ ScatterAdder adder,
                      const __grid_constant__ Functor functor)
{
    __shared__ ScatterCache cache;
    for (Index first = Index{ blockIdx.x } * perBlock; first < count;
         first += Index{ gridDim.x } * perBlock)
    {
        const ScatterAdder cached = cache.open(adder);
        awaitEarlierWork();
        if (threadIdx.x < perBlock && first + threadIdx.x < count)
        {
            functor(first + threadIdx.x, cached);
        }
        cache.close(adder);
    }
}

template<typename Functor>
void scatterOnGpu(const Stream& stream, const ScatterAdder& adder, Index count,
                  const Functor& functor)
{
    if (count > 0)
    {
        // A few thousand heavy calls are spread over all multiprocessors, a warp or more for each.
        const Index warps = count / (GpuStream::of(stream).multiprocessors() * c_warpLanes) + 1;
        const auto perBlock =
                static_cast<unsigned>(std::min<Index>(warps * c_warpLanes, c_blockThreads));
        const Index blocks = std::min<Index>((count + perBlock - 1) / perBlock, INT32_MAX);
        GpuCall(stream).launch(scatterKernel<Functor>, static_cast<unsigned>(blocks), count,
                               perBlock, adder, functor);
    }
}
#endif

} // namespace detail

inline namespace MDPRIM_COMPILER_NAMESPACE
{

/*! \brief Queues `functor(i, adder)` for each i in [0, \p count), as forEach() does.
 *
 * Terms gather in a cache for each thread or block. That is several times faster than
 * ScatterSum::adder() where neighbouring indices add to the same items, as in a neighbour list.
 */
template<typename Functor>
void scatter(const Stream& stream, ScatterSum& sums, Index count, const Functor& functor)
{
    if constexpr (detail::requireFunctor<Functor, Index, const ScatterAdder&>())
    {
        const detail::TraceRange range("mdprim::scatter");
        detail::requireCount(count);
        const ScatterAdder adder = sums.adder(stream);
        const auto run = [&](Index begin, Index end)
        {
            detail::ThreadScatterCache cache(adder.cells());
            const ScatterAdder cached = adder.through(&cache);
            for (Index index = begin; index < end; ++index)
            {
                functor(index, cached);
            }
        };
        detail::onBackEnd<detail::c_callerHasCuda>(
                stream, [&] { detail::forEachRangeInDefaultMode(count, run); },
                [&](const auto& gpu) { detail::scatterOnGpu(gpu, adder, count, functor); });
    }
}

} // namespace MDPRIM_COMPILER_NAMESPACE
} // namespace gmx::prim

#endif
