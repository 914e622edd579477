/*! \internal \file
 * \brief Sums integers in 128 bits, which no array can overflow.
 *
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_EXACT_INTEGER_SUM_H
#define MDPRIM_REDUCTION_EXACT_INTEGER_SUM_H

#include "gromacs/gpu_utils/arrays/results.h"
#include "gromacs/gpu_utils/arrays/wide_integer.h"
#include "gromacs/gpu_utils/detail/faults.h"
#include "gromacs/math/detail/components.h"
#include "gromacs/reduction/quantities.h"

namespace gmx::prim::detail
{

//! A reducer.
template<int Count>
struct IntegerSum
{
    using Value = Quantities<WideInteger, Count>;
    static constexpr bool c_isOrderFree = true;

    MDPRIM_HOST_DEVICE Value identity() const { return {}; }
    MDPRIM_HOST_DEVICE Value join(const Value& a, const Value& b) const { return a + b; }
};

//! Gives IntegerSum what a functor returns.
struct WidenedTerms
{
    template<typename Functor>
    MDPRIM_HOST_DEVICE auto operator()(const Functor& functor, Index segment, Index index) const
    {
        using Terms = Plain<decltype(functor(segment, index))>;
        const auto terms = readComponents<QuantitiesOf<Terms>>(functor(segment, index));
        Quantities<WideInteger, c_componentsOf<Terms>> wide;
        for (int c = 0; c < c_componentsOf<Terms>; ++c)
        {
            wide[c] = terms[c];
        } // NOLINT(bugprone-signed-char-misuse)
        return wide;
    }
};

//! Writes sums to integers of any type, from \p firstPart on, and raises a fault for one that does
//! not fit.
struct IntegerWriter
{
    Faults* faults;

    template<int Count>
    MDPRIM_HOST_DEVICE void operator()(const Results& results, Index item,
                                       const Quantities<WideInteger, Count>& sums,
                                       Index firstPart = 0) const
    {
        bool fits = true;
        visitType<IntegerTypes>(results.type,
                                [&](auto type)
                                {
                                    using Stored __attribute__((may_alias)) = decltype(type);
                                    for (int c = 0; c < Count; ++c)
                                    {
                                        *reinterpret_cast<Stored*>(
                                                &results.at<char>(item, firstPart + c)) =
                                                saturated<decltype(type)>(sums[c], &fits);
                                    }
                                });
        if (!fits)
        {
            faults->raise(Fault::IntegerSum);
        }
    }
};

} // namespace gmx::prim::detail

#endif
