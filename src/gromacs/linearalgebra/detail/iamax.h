/*! \internal \file
 * \brief The order in which iamax ranks numbers, and what each back end implements for it.
 */
#ifndef MDPRIM_LINEARALGEBRA_DETAIL_IAMAX_H
#define MDPRIM_LINEARALGEBRA_DETAIL_IAMAX_H

#include <cstdint>

#include "gromacs/gpu_utils/arrays/results.h"
#include "gromacs/linearalgebra/detail/coefficient.h"
#include "gromacs/linearalgebra/detail/plan.h"

namespace gmx::prim::detail
{

//! The bits of an infinity. Those of a finite magnitude are its key.
template<typename Real>
inline constexpr Bits<Real> c_infiniteKey =
        Bits<Real>{ Encoding<Real>::c_specialField } << Encoding<Real>::c_fractionBits;

//! Returns an integer that grows with the magnitude, and is largest, and the same, for every NaN.
template<typename Real>
MDPRIM_INLINE Bits<Real> keyOf(Real x)
{
    const Bits<Real> bits = bitsOf(x) & (~Bits<Real>{ 0 } >> 1);
    return bits > c_infiniteKey<Real> ? c_infiniteKey<Real> + 1 : bits;
}

template<typename Real>
MDPRIM_INLINE Bits<Real> keyOf(ComplexPair<Real> x)
{
    const Bits<Real> key = keyOf(std::abs(x.real) + std::abs(x.imag));
    if (MDPRIM_LIKELY(key < c_infiniteKey<Real>))
    {
        return key;
    }
    // Sums that only overflow keep their order in the exponent above the last.
    const Bits<Real> half = keyOf(Real(0.5) * std::abs(x.real) + Real(0.5) * std::abs(x.imag));
    return half + (Bits<Real>{ 1 } << Encoding<Real>::c_fractionBits);
}

//! The best number so far. Before the first its index is -1, which ranks after every other.
template<typename Key>
struct IamaxCandidate
{
    Key key = 0;
    Index index = -1;

    MDPRIM_INLINE bool yieldsTo(Key otherKey, Index otherIndex) const
    {
        return otherKey > key
               || (otherKey == key
                   && static_cast<std::uint64_t>(otherIndex) < static_cast<std::uint64_t>(index));
    }

    MDPRIM_INLINE void consider(Key otherKey, Index otherIndex)
    {
        if (yieldsTo(otherKey, otherIndex))
        {
            key = otherKey;
            index = otherIndex;
        }
    }
};

Index iamaxOnCpu(ScalarType type, const Line& x);
//! The plan is from indexedPlanOf().
Index iamaxOnCpu(const BlasPlan& plan);
void iamaxOnGpu(const Stream& stream, const BlasPlan& plan, const Results& result);

} // namespace gmx::prim::detail

#endif
