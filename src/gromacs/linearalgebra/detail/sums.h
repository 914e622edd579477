/*! \internal \file
 * \brief What each back end implements for the exact sums: dot products and norms.
 */
#ifndef MDPRIM_LINEARALGEBRA_DETAIL_SUMS_H
#define MDPRIM_LINEARALGEBRA_DETAIL_SUMS_H

#include "gromacs/linearalgebra/detail/entry_points.h"
#include "gromacs/linearalgebra/detail/plan.h"
#include "gromacs/math/float_format.h"

namespace gmx::prim::detail
{

//! The last step of a sum: it rounds, after a square root for a norm.
struct BlasSumWriter
{
    Results results;
    bool takesRoot;

    MDPRIM_HOST_DEVICE void operator()(Index item, Index part, SumRef sum, const Total& total) const
    {
        if (!takesRoot)
        {
            SumWriter{ results }(item, part, sum, total);
            return;
        }
        // The sum is read between 1 and 4, where it neither overflows nor underflows.
        const int half = total.exponent() >> 1;
        const double root = scaleByPower(strict::sqrt(total.rounded<double>(-2 * half)), half);
        visitType<RealTypes>(
                results.type, [&](auto type)
                { results.at<decltype(type)>(item) = strict::convert<decltype(type)>(root); });
    }
};

//! Sums \p count contiguous numbers on the calling thread. For any but products, \p y is \p x.
void sumLineOnCpu(BlasSum sum, ScalarType type, const void* x, const void* y, Index count,
                  const Results& result);

//! Only BlasSum::ScaledSquares reads \p alpha.
void sumOnCpu(BlasSum sum, const BlasPlan& plan, const FactorTable* alpha, const Results& result);
void sumOnGpu(const Stream& stream, BlasSum sum, const BlasPlan& plan, const FactorTable* alpha,
              const Results& result);

} // namespace gmx::prim::detail

#endif
