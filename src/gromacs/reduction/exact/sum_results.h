/*! \internal \file
 * \brief Writes exact sums to their results, rounded or not.
 *
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_EXACT_SUM_RESULTS_H
#define MDPRIM_REDUCTION_EXACT_SUM_RESULTS_H

#include "gromacs/gpu_utils/arrays/results.h"
#include "gromacs/math/exact_sum.h"
#include "gromacs/reduction/quantities.h"

namespace gmx::prim::detail
{

template<typename T>
inline constexpr bool c_isExactSum = false;
template<typename T>
inline constexpr bool c_isExactSum<ExactSum<T>> = true;

using SumResultTypes = RealTypes::With<ExactWords<float>, ExactWords<double>>;

//! Returns the table for exact sums of terms whose components are of type \p Scalar.
template<typename Scalar, typename R>
Results sumResults(const Stream& stream, const View<R>& view, Index items, Index parts)
{
    if constexpr (std::is_integral_v<Scalar>)
    {
        static_assert(c_isTaggedInteger<ComponentOf<R>>, "A sum of integers goes to integers");
        return resultsOf<ComponentOf<R>>(stream, view, items, parts);
    }
    else if constexpr (c_isExactSum<R>)
    {
        static_assert(std::is_same_v<typename R::Component, Scalar>,
                      "An unrounded result has the precision of its terms");
        return resultsOf<ExactWords<Scalar>>(stream, view, items, parts);
    }
    else
    {
        static_assert(RealTypes::c_has<ComponentOf<R>>,
                      "A sum's result is made of float or double, or is an ExactSum");
        return resultsOf<std::conditional_t<std::is_same_v<ComponentOf<R>, float>, float, double>>(
                stream, view, items, parts);
    }
}

//! The last step of an exact sum.
struct SumWriter
{
    Results results;

    //! It may normalise \p sum.
    MDPRIM_HOST_DEVICE void operator()(Index item, Index part, SumRef sum, const Total& total) const
    {
        const bool isRounded =
                visitType<SumResultTypes>(results.type,
                                          [&](const auto& type)
                                          {
                                              using Result = Plain<decltype(type)>;
                                              if constexpr (std::is_floating_point_v<Result>)
                                              {
                                                  results.at<Result>(item, part) =
                                                          total.rounded<Result>();
                                              }
                                              return std::is_floating_point_v<Result>;
                                          });
        if (!isRounded)
        {
            sum.normalize();
            MDPRIM_KEEP_LOOP
            for (int word = 0; word < sum.wordCount; ++word)
            {
                (&results.at<std::int64_t>(item, part))[word] = sum.words[word];
            }
        }
    }
};

} // namespace gmx::prim::detail

#endif
