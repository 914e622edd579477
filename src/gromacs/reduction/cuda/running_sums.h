/*! \internal \file
 * \brief A thread's exact sums: in registers while they fit, with a long sum behind them.
 */
#ifndef MDPRIM_REDUCTION_CUDA_RUNNING_SUMS_H
#define MDPRIM_REDUCTION_CUDA_RUNNING_SUMS_H

#include <type_traits>

#include "gromacs/math/double_word_arithmetic.h"
#include "gromacs/math/exact_sum_words.h"

namespace gmx::prim::detail
{

//! Adds \p term to \p sum if that is exact, which it is if rounding up and down agree.
__device__ __forceinline__ bool addIfExact(double& sum, double term)
{
    const double above = __dadd_ru(sum, term);
    const bool isExact = above == __dadd_rd(sum, term);
    sum = isExact ? above : sum;
    return isExact;
}

//! One double, or two if \p HasLow. What they cannot hold exactly is passed to `spill(double)`.
template<bool HasLow>
struct RunningSum
{
    double high = 0;
    double low = 0;

    // What spills is the old contents, so that one stray term does not block all that follow.
    template<typename Spill>
    __device__ __forceinline__ void add(double term, Spill spill)
    {
        if constexpr (HasLow)
        {
            const DoubleDouble sum = twoSum(high, term);
            if (MDPRIM_LIKELY(addIfExact(low, sum.low())))
            {
                high = sum.high();
                return;
            }
            const bool isFinite = strict::isFinite(sum.low());
            const double spilled = isFinite ? low : term;
            high = isFinite ? sum.high() : high;
            low = isFinite ? sum.low() : low;
            spill(spilled);
        }
        else if (!MDPRIM_LIKELY(addIfExact(high, term)))
        {
            const double spilled = high;
            high = term;
            spill(spilled);
        }
    }

    template<typename Spill>
    __device__ __forceinline__ void drain(Spill spill)
    {
        if (high != 0)
        {
            spill(high);
        }
        if (low != 0)
        {
            spill(low);
        }
        high = low = 0;
    }
};

/*! \brief \p Count exact sums over \p Range. \p Backing has `add(quantity, double)` and
 * `addProduct(quantity, double, double)` for what the registers cannot take.
 *
 * The quantity must be known at compile time, or the registers become local memory.
 */
template<typename Range, int Count, typename Backing>
class RunningSums
{
public:
    //! One double has 29 bits to spare for a sum of floats.
    using Sum = RunningSum<!std::is_same_v<Range, RangeOf<float>>>;

    __device__ explicit RunningSums(Backing backing) : backing_(backing) {}

    template<typename T>
    __device__ __forceinline__ void add(int quantity, T term)
    {
        sums_[quantity].add(strict::convert<double>(term), spillTo(quantity));
    }

    //! Adds the exact product, whatever its size. The range must be ProductRangeOf<T>.
    template<typename T>
    __device__ __forceinline__ void addProduct(int quantity, T a, T b)
    {
        static_assert(std::is_same_v<Range, ProductRangeOf<T>>);
        if constexpr (std::is_same_v<T, float>)
        {
            add(quantity, strict::multiply(strict::convert<double>(a), strict::convert<double>(b)));
        }
        else
        {
            // Between these bounds the product is finite, and its error is a double.
            const DoubleDouble product = twoProduct(a, b);
            if (MDPRIM_LIKELY((isBetweenPowers<-960, 1023>(product.high()))))
            {
                add(quantity, product.high());
                errors_[quantity].add(product.low(), spillTo(quantity));
            }
            else if (product.high() != 0 || (a != 0 && b != 0))
            {
                backing_.addProduct(quantity, a, b);
            }
        }
    }

    __device__ const Sum& inRegisters(int quantity) const { return sums_[quantity]; }

    //! Moves everything to the backing.
    __device__ __forceinline__ void drain()
    {
#pragma unroll
        for (int quantity = 0; quantity < Count; ++quantity)
        {
            sums_[quantity].drain(spillTo(quantity));
            if constexpr (std::is_same_v<Range, ProductRangeOf<double>>)
            {
                errors_[quantity].drain(spillTo(quantity));
            }
        }
    }

private:
    __device__ auto spillTo(int quantity) const
    {
        return [backing = backing_, quantity](double value) { backing.add(quantity, value); };
    }

    Sum sums_[Count];
    Sum errors_[Count];
    Backing backing_;
};

} // namespace gmx::prim::detail

#endif
