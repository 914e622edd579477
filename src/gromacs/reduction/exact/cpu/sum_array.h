/*! \internal \file
 * \brief Lets threads contribute to the same exact sums.
 */
#ifndef MDPRIM_REDUCTION_EXACT_CPU_SUM_ARRAY_H
#define MDPRIM_REDUCTION_EXACT_CPU_SUM_ARRAY_H

#include <cstdint>

#include "gromacs/gpu_utils/detail/function_ref.h"
#include "gromacs/gpu_utils/layout.h"
#include "gromacs/math/detail/exact_sum_words.h"
#include "gromacs/reduction/quantities.h"

namespace gmx::prim::detail
{

//! Where simd_sum-inl.h cut the last block of a sum's terms, which is its guess for the next.
struct CutPlan
{
    //! In place of a number of cuts: the terms needed bins.
    static constexpr int c_binned = -1;

    int exponent; //!< Of the first cut.
    int cuts;     //!< Zero if there is no guess.
    int blocksLeft;
};

//! Sums of one range that start at zero: up to 32 of doubles, or 16 of their products.
class SumArray
{
public:
    template<typename Range>
    SumArray(Range /*range*/, int count) : SumArray(Range::c_words, Range::c_lowestExponent, count)
    {}
    SumArray(const SumArray&) = delete;
    SumArray& operator=(const SumArray&) = delete;
    ~SumArray() = default;

    SumRef operator[](int index)
    {
        return { words_ + index * wordCount_, wordCount_, lowestExponent_ };
    }
    CutPlan& cutPlan(int index) { return cutPlans_[index]; }
    Total total(int index) const
    {
        return totalOf(words_ + index * wordCount_, wordCount_, lowestExponent_);
    }

    /*! \brief Calls `add(sums)` with sums whose terms end up in these.
     *
     * The thread that made the array may call it, or those of a parallel region that it then opens.
     */
    void contribute(FunctionRef<void(SumArray&)> add);

    //! Calls `add(sums, part, parts)` on each thread or on this one, in the default float mode.
    void addOnThreads(bool isWorthThreads, FunctionRef<void(SumArray&, int, int)> add);

private:
    SumArray(int wordCount, int lowestExponent, int count);

    int wordCount_, lowestExponent_, count_;
    int parallelLevel_;
    CutPlan cutPlans_[c_maxQuantities];

    alignas(64) std::int64_t words_[c_maxQuantities * RangeOf<double>::c_words];
};

} // namespace gmx::prim::detail

#endif
