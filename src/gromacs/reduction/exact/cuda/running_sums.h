/*! \internal \file
 * \brief A thread's exact sums: in registers while they fit, with a long sum behind them.
 */
#ifndef MDPRIM_REDUCTION_EXACT_CUDA_RUNNING_SUMS_H
#define MDPRIM_REDUCTION_EXACT_CUDA_RUNNING_SUMS_H

#include <type_traits>

#include "gromacs/gpu_utils/cuda/team.h"
#include "gromacs/math/detail/exact_sum_words.h"
#include "gromacs/math/double_word_arithmetic.h"

namespace gmx::prim::detail
{

//! Adds \p term to \p sum. Returns whether that was exact, as it is if rounding up and down agree.
__device__ __forceinline__ bool addExactly(double& sum, double term)
{
    const double below = __dadd_rd(sum, term);
    sum = __dadd_ru(sum, term);
    return sum == below;
}

//! A sum in one double, or two if \p HasLow.
template<bool HasLow>
struct RunningSum
{
    double high = 0;
    double low = 0;

    //! Returns false if the sum is no longer exact.
    __device__ __forceinline__ bool add(double term)
    {
        if constexpr (HasLow)
        {
            // An overflow makes the error NaN, which is never exact.
            const DoubleDouble sum = twoSum(high, term);
            high = sum.high();
            return addExactly(low, sum.low());
        }
        else
        {
            return addExactly(high, term);
        }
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
    //! One double has 29 bits to spare for a sum of floats.
    static constexpr bool c_hasLow = !std::is_same_v<Range, RangeOf<float>>;
    static constexpr bool c_hasErrors = std::is_same_v<Range, ProductRangeOf<double>>;

public:
    using Sum = RunningSum<c_hasLow>;

    __device__ explicit RunningSums(Backing backing) : backing_(backing) {}

    /*! \brief Calls `addTerms()`, whose additions then share one check instead of having a branch
     * each.
     *
     * If one was inexact, all are undone, and it is called again to add to the backing.
     */
    template<typename AddTerms>
    __device__ __forceinline__ void batch(AddTerms addTerms)
    {
        if (pass_ != Pass::None)
        {
            addTerms();
            return;
        }
        const Registers before = registers_;
        pass_ = Pass::Hopeful;
        isExact_ = true;
        addTerms();
        if (!MDPRIM_LIKELY(isExact_))
        {
            registers_ = before;
            pass_ = Pass::Spilling;
            addTerms();
            drain(); // One stray term must not block all that follow.
        }

        pass_ = Pass::None;
    }

    /*! \brief Returns whether any lane \p hasWork. The whole warp calls it at each step of a loop.
     *
     * Lanes that use an atomic operation are not waited for, in case they spin. Unless it met here,
     * a warp would split further with each spill, and run each piece on its own.
     */
    __device__ __forceinline__ bool goesOn(bool hasWork) const
    {
        return __any_sync(c_allLanes, hasWork);
    }

    //! Runs a step of a loop: as one batch, if the registers can hold a second copy of the sums.
    template<typename AddTerms>
    __device__ __forceinline__ void step(AddTerms addTerms)
    {
        if constexpr (sizeof(Registers) <= 96)
        {
            batch(addTerms);
        }
        else
        {
            addTerms();
        }
    }

    template<typename T>
    __device__ __forceinline__ void add(int quantity, T term)
    {
        batch([&] { addInPass(quantity, strict::convert<double>(term)); });
    }

    //! Adds one of \p terms to each sum.
    template<typename Terms>
    __device__ __forceinline__ void addEach(const Terms& terms)
    {
        // A batch holds a copy of each sum that it changes, so a large one would run out of
        // registers.
        constexpr int c_perBatch = Count > 6 ? 5 : Count;
#pragma unroll
        for (int first = 0; first < Count; first += c_perBatch)
        {
            batch(
                    [&]
                    {
#pragma unroll
                        for (int quantity = first;
                             quantity < first + c_perBatch && quantity < Count; ++quantity)
                        {
                            add(quantity, terms[quantity]);
                        }
                    });
        }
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
            batch([&] { addProductInPass(quantity, a, b); });
        }
    }

    //! Moves registers from the lane \p step above to each that \p takes. The whole warp calls it.
    __device__ __forceinline__ void takeFromLane(unsigned step, bool takes)
    {
        const Registers other = prim::shuffle(registers_, threadIdx.x + step);
        registers_ = takes ? registers_ : Registers();
        batch(
                [&]
                {
                    other.forEachWord([&](int quantity, double word)
                                      { add(quantity, takes ? word : 0.0); });
                });
    }

    __device__ const Sum& inRegisters(int quantity) const { return registers_.sums[quantity]; }

    //! Moves everything to the backing.
    __device__ __forceinline__ void drain()
    {
        bool isEmpty = true;
        registers_.forEachWord([&](int /*quantity*/, double word) { isEmpty &= word == 0; });
        if (!isEmpty)
        {
            registers_.forEachWord([&](int quantity, double word)
                                   { backing_.add(quantity, word); });
        }
        registers_ = {};
    }

private:
    //! Everything is inlined, so the compiler knows the pass and keeps no trace of it.
    enum class Pass
    {
        None,
        Hopeful,
        Spilling
    };

    struct Registers
    {
        //! The rounding errors of products of doubles follow the sums.
        Sum sums[c_hasErrors ? 2 * Count : Count];

        template<typename Visit>
        __device__ __forceinline__ void forEachWord(Visit visit) const
        {
#pragma unroll
            for (int i = 0; i < static_cast<int>(sizeof(sums) / sizeof(Sum)); ++i)
            {
                visit(i % Count, sums[i].high);
                if constexpr (c_hasLow)
                {
                    visit(i % Count, sums[i].low);
                }
            }
        }
    };

    __device__ __forceinline__ void addInPass(int quantity, double term)
    {
        if (pass_ == Pass::Spilling)
        {
            backing_.add(quantity, term);
            return;
        }
        isExact_ &= registers_.sums[quantity].add(term);
    }

    __device__ __forceinline__ void addProductInPass(int quantity, double a, double b)
    {
        if (pass_ == Pass::Spilling)
        {
            backing_.addProduct(quantity, a, b);
            return;
        }
        // The error of a smaller product may be less than any double.
        const DoubleDouble product = twoProduct(a, b);
        isExact_ &= !isBelowPower<-960>(product.high()) | (a == 0) | (b == 0);
        isExact_ &= registers_.sums[quantity].add(product.high());
        isExact_ &= registers_.sums[Count + quantity].add(product.low());
    }

    Registers registers_;
    Backing backing_;
    Pass pass_ = Pass::None;
    bool isExact_ = true;
};

} // namespace gmx::prim::detail

#endif
