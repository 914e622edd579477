/*! \internal \file
 * \brief What each back end implements for the exact sums: dot products and norms.
 */
#ifndef MDPRIM_LINEARALGEBRA_SUMS_H
#define MDPRIM_LINEARALGEBRA_SUMS_H

#include "gromacs/linearalgebra/entry_points.h"
#include "gromacs/linearalgebra/plan.h"
#include "gromacs/math/float_format.h"

namespace gmx::prim::detail
{

//! The last step of a sum: it rounds, after a square root for a norm.
struct WriteSum
{
    Results results;
    bool takesRoot;

    MDPRIM_HOST_DEVICE void operator()(Index item, Index part, SumRef sum, const Total& total) const
    {
        if (!takesRoot)
        {
            results(item, part, sum, total);
            return;
        }
        // The sum is read between 1 and 4, where it neither overflows nor underflows.
        const int half = total.exponent() >> 1;
        const double root = scaleByPower(strict::sqrt(total.rounded<double>(-2 * half)), half);
        if (results.form == ResultForm::Float)
        {
            results.at<float>(item) = strict::convert<float>(root);
        }
        else
        {
            results.at<double>(item) = root;
        }
    }
};

//! Only Sum::ScaledSquares reads \p alpha.
void sumOnCpu(Sum sum, const Plan& plan, const FactorTable* alpha, const Results& result);
void sumOnGpu(const Stream& stream, Sum sum, const Plan& plan, const FactorTable* alpha,
              const Results& result);

} // namespace gmx::prim::detail

#endif
