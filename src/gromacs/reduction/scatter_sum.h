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

#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/for_each.h"
#include "gromacs/reduction/cpu/ranges.h"
#include "gromacs/reduction/scatter_adder.h"

#ifdef __CUDACC__
#    include "gromacs/reduction/cuda/gpu_call.h"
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

    //! Like totals(), but only queues work. A total that was too large reads as NaN.
    View<const double> totalsAsync(const Stream& stream);

private:
    //! The low words, the excesses, and one more than the index of a cell that was too large.
    DeviceArray<std::int64_t> words_;
    DeviceArray<double> totals_;
    double resolution_;
};

#ifdef __CUDACC__
namespace detail
{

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

} // namespace detail
#endif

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
    const detail::TraceRange range("mdprim::scatter");
    detail::requireCount(count);
    const ScatterAdder adder = sums.adder(stream);
    if (!stream.device().isGpu())
    {
        detail::forEachRangeInDefaultMode(count,
                                          [&](Index begin, Index end)
                                          {
                                              detail::ThreadScatterCache cache(adder.cells());
                                              const ScatterAdder cached = adder.through(&cache);
                                              for (Index index = begin; index < end; ++index)
                                              {
                                                  functor(index, cached);
                                              }
                                          });
        return;
    }
#ifdef __CUDACC__
    if (count > 0)
    {
        // A few thousand heavy calls are spread over all multiprocessors, a warp or more for each.
        const Index warps =
                count / (detail::GpuStream::of(stream).multiprocessors() * detail::c_warpLanes) + 1;
        const auto perBlock = static_cast<unsigned>(
                std::min<Index>(warps * detail::c_warpLanes, detail::c_blockThreads));
        const Index blocks = std::min<Index>((count + perBlock - 1) / perBlock, INT32_MAX);
        detail::GpuCall(stream).launch(detail::scatterKernel<Functor>,
                                       static_cast<unsigned>(blocks), count, perBlock, adder,
                                       functor);
    }
#else
    detail::failWithoutNvcc("scatter");
#endif
}

} // namespace MDPRIM_COMPILER_NAMESPACE
} // namespace gmx::prim

#endif
