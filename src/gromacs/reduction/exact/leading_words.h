/*! \internal \file
 * \brief Rounds an exact sum to a double word.
 */
#ifndef MDPRIM_REDUCTION_EXACT_LEADING_WORDS_H
#define MDPRIM_REDUCTION_EXACT_LEADING_WORDS_H

#include "gromacs/math/detail/exact_sum_words.h"
#include "gromacs/math/double_word_arithmetic.h"

namespace gmx::prim::detail
{

//! Returns the rounded \p sum and what that lost, rounded. It changes \p sum.
template<typename Scalar>
MDPRIM_HOST_DEVICE DoubleWord<Scalar> takeLeadingWords(SumRef sum)
{
    const auto high = sum.total().rounded<Scalar>();
    if (!strict::isFinite(high))
    {
        return DoubleWord<Scalar>::fromWords(high, 0);
    }
    sum.add(termOf(-high));
    return DoubleWord<Scalar>(high, sum.total().rounded<Scalar>());
}

} // namespace gmx::prim::detail

#endif
