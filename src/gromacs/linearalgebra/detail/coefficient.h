/*! \internal \file
 * \brief Reads factors and group indices, on either back end.

 */
#ifndef MDPRIM_LINEARALGEBRA_DETAIL_COEFFICIENT_H
#define MDPRIM_LINEARALGEBRA_DETAIL_COEFFICIENT_H

#include <cmath>
#include <cstdint>

#include "gromacs/gpu_utils/arrays/any_array.h"
#include "gromacs/linearalgebra/factor.h"
#include "gromacs/math/float_format.h"

namespace gmx::prim::detail
{

template<typename Number>
inline constexpr bool c_isComplexPair = std::is_class_v<Number>;

template<typename Number>
using RealPart =
        std::conditional_t<sizeof(Number) == (c_isComplexPair<Number> ? 8 : 4), float, double>;

//! One factor. A real one never mixes the parts of a complex number, so an infinity stays one.
template<typename Real>
struct Coefficient
{
    Real real, imag;
    bool isComplex;
};

//! Returns the factor that lies \p offset numbers from \p first.
template<typename Real>
MDPRIM_INLINE Coefficient<Real> coefficientAt(const void* first, ScalarType type, Index offset)
{
    const auto part = [&](Index index)
    {
        using Float __attribute__((may_alias)) = float;
        using Double __attribute__((may_alias)) = double;
        return isDouble(type) ? static_cast<Real>(static_cast<const Double*>(first)[index])
                              : static_cast<Real>(static_cast<const Float*>(first)[index]);
    };
    return isComplex(type) ? Coefficient<Real>{ part(2 * offset), part(2 * offset + 1), true }
                           : Coefficient<Real>{ part(offset), 0, false };
}

template<typename Real>
MDPRIM_INLINE Coefficient<Real> coefficientAt(const FactorTable& table, Index row, Index column)
{
    return coefficientAt<Real>(table.first(), table.type,
                               row * table.rowStride + column * table.columnStride);
}

//! Returns the group index at \p offset, or the largest Index for one that is larger still.
template<typename Integer>
MDPRIM_INLINE Index groupAt(const void* indices, Index offset)
{
    using Stored __attribute__((may_alias)) = Integer;
    const auto group = static_cast<Index>(
            static_cast<const Stored*>(indices)[offset]); // NOLINT(bugprone-signed-char-misuse)
    return std::is_unsigned_v<Integer> && group < 0 ? INT64_MAX : group;
}

} // namespace gmx::prim::detail

#endif
