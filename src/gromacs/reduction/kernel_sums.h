/*! \libinternal \file
 * \brief Exact sums across a warp or a block, for users' own CUDA kernels.
 *
 * The terms are float or double, or complex numbers, vectors or Quantities of them. Without a CUDA
 * compiler this header declares nothing.
 *
 * \inlibraryapi
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_KERNEL_SUMS_H
#define MDPRIM_REDUCTION_KERNEL_SUMS_H

#include "gromacs/reduction/sum_accumulator.h"

#if defined(__CUDACC__) || defined(DOXYGEN)
#    include "gromacs/reduction/exact/cuda/block_digits.h"

namespace gmx::prim
{
namespace detail
{

template<typename Scalar>
__device__ __noinline__ Scalar sumLanesOneByOne(Scalar term)
{
    ExactSum<Scalar> sum;
#    pragma unroll 1
    for (unsigned lane = 0; lane < c_warpLanes; ++lane)
    {
        sum += prim::shuffle(term, lane);
    }
    return sum.value();
}

template<typename Scalar>
__device__ __forceinline__ Scalar sumLanes(Scalar term)
{
    bool isExact = true;
    double high = strict::convert<double>(term);
    double low = 0;
#    pragma unroll
    for (int step = 1; step < static_cast<int>(c_warpLanes); step *= 2)
    {
        const double otherHigh = __shfl_xor_sync(c_allLanes, high, step);
        if constexpr (std::is_same_v<Scalar, float>)
        {
            isExact &= addExactly(high, otherHigh);
        }
        else
        {
            const DoubleDouble sum = twoSum(high, otherHigh);
            high = sum.high();
            isExact &= step == 1 || addExactly(low, __shfl_xor_sync(c_allLanes, low, step));
            isExact &= addExactly(low, sum.low());
        }
    }
    return __all_sync(c_allLanes, isExact) ? strict::convert<Scalar>(strict::add(high, low))
                                           : sumLanesOneByOne(term);
}

} // namespace detail

//! Returns to each lane the exact sum of all 32, rounded once. The whole warp calls it.
template<typename T>
__device__ T exactWarpSum(const T& term)
{
    auto terms = detail::readComponents<detail::QuantitiesOf<T>>(term);
#    pragma unroll
    for (auto& component : terms.values)
    {
        component = detail::sumLanes(component);
    }
    return detail::fromComponents<T>(terms);
}

/*! \libinternal
 * \brief One thread's part in the exact sum of a block of any shape.
 *
 * All the block's threads construct it together, each adds as many terms as it likes, and all end
 * with one call of value() or of addTo(). The storage is then free for another sum.
 */
template<typename T>
class BlockSum
{
    static_assert(detail::c_componentsOf<T> <= detail::c_maxQuantities,
                  "A BlockSum holds at most 32 quantities");

public:
    //! What the kernel declares as `__shared__`: 2 kB for a float, 10 kB for a double, 28 kB at
    //! most.
    using Storage =
            detail::BlockDigits<detail::RangeOf<detail::ComponentOf<T>>, detail::c_componentsOf<T>>;

    //! Starts from zero.
    __device__ explicit BlockSum(Storage& storage) :
        storage_(storage), sums_(storage.begin(detail::blockTeam()))
    {}

    //! Adds \p term. Threads need not call it together.
    __device__ __forceinline__ BlockSum& operator+=(const T& term)
    {
        sums_.addEach(detail::readComponents<detail::QuantitiesOf<T>>(term));
        return *this;
    }

    //! Returns to each thread the block's sum, rounded once.
    __device__ T value()
    {
        using Scalar = detail::ComponentOf<T>;
        const detail::Team block = detail::blockTeam();
        storage_.collect(block, sums_, [this](unsigned word, std::int64_t amount)
                         { storage_.setWord(word, amount); });
        __syncthreads();
        // Each rounded component goes to the other threads in the first word of its sum.
        for (unsigned c = block.rank; c < detail::c_componentsOf<T>; c += block.size)
        {
            const detail::SumRef sum = storage_.sum(c);
            sum.words[0] = static_cast<std::int64_t>(detail::bitsOf(sum.total().rounded<Scalar>()));
        }
        __syncthreads();
        detail::QuantitiesOf<T> components;
#    pragma unroll
        for (int c = 0; c < detail::c_componentsOf<T>; ++c)
        {
            components[c] = detail::fromBits<Scalar>(
                    static_cast<detail::Bits<Scalar>>(storage_.sum(c).words[0]));
        }
        return detail::fromComponents<T>(components);
    }

    //! Adds the block's sum, unrounded, to \p group of an accumulator.
    __device__ void addTo(const SumAdder<T>& adder, Index group = 0)
    {
        storage_.collect(detail::blockTeam(), sums_, [&](unsigned word, std::int64_t amount)
                         { adder.addToWord(group, word, amount); });
        __syncthreads();
    }

private:
    Storage& storage_;
    typename Storage::ThreadSums sums_;
};

} // namespace gmx::prim

#endif
#endif
