/*! \internal \file
 * \brief What happens to one number, on either back end.
 *
 * Only the library's own sources include this, and they are compiled without contraction.
 */
#ifndef MDPRIM_LINEARALGEBRA_ARITHMETIC_H
#define MDPRIM_LINEARALGEBRA_ARITHMETIC_H

#include <cmath>
#include <cstdint>

#include "gromacs/gpu_utils/operand.h"
#include "gromacs/linearalgebra/factor.h"
#include "gromacs/math/float_format.h"

namespace gmx::prim::detail
{

//! Stands in for any complex class, and so asks for no more alignment than its parts.
template<typename Real>
struct __attribute__((may_alias)) Parts
{
    Real real, imag;
};

template<typename Number>
inline constexpr bool c_hasParts = std::is_class_v<Number>;

template<typename Number>
using RealPart = std::conditional_t<sizeof(Number) == (c_hasParts<Number> ? 8 : 4), float, double>;

template<typename Number>
inline constexpr NumberType c_typeOf = NumberTraits<Number>::c_type;
template<typename Real>
inline constexpr NumberType c_typeOf<Parts<Real>> =
        sizeof(Real) == 4 ? NumberType::ComplexFloat : NumberType::ComplexDouble;

//! Returns `visit(Number())` for the Number that \p type names.
template<typename Visit>
inline __attribute__((always_inline)) auto withNumberType(NumberType type, const Visit& visit)
{
    switch (type)
    {
        case NumberType::Float: return visit(float());
        case NumberType::Double: return visit(double());
        case NumberType::ComplexFloat: return visit(Parts<float>());
        default: return visit(Parts<double>());
    }
}

//! One factor. A real one never mixes the parts of a complex number, so an infinity stays one.
template<typename Real>
struct Coefficient
{
    Real real, imag;
    bool isComplex;

    MDPRIM_INLINE Real times(Real x) const { return real * x; }
    MDPRIM_INLINE Real timesPlus(Real x, Real y) const { return std::fma(real, x, y); }

    MDPRIM_INLINE Parts<Real> times(Parts<Real> x) const
    {
        return isComplex ? Parts<Real>{ timesPlus(x.real, -imag * x.imag),
                                        timesPlus(x.imag, imag * x.real) }
                         : Parts<Real>{ times(x.real), times(x.imag) };
    }

    MDPRIM_INLINE Parts<Real> timesPlus(Parts<Real> x, Parts<Real> y) const
    {
        if (isComplex)
        {
            y = { std::fma(-imag, x.imag, y.real), std::fma(imag, x.real, y.imag) };
        }
        return { timesPlus(x.real, y.real), timesPlus(x.imag, y.imag) };
    }
};

//! Returns the factor that lies \p offset numbers from \p first.
template<typename Real>
MDPRIM_INLINE Coefficient<Real> coefficientAt(const void* first, NumberType type, Index offset)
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

//! Returns `visit(Integer())` for the Integer that \p type names.
template<typename Visit>
MDPRIM_INLINE auto withIndexType(ScalarType type, const Visit& visit)
{
    switch (type)
    {
        case ScalarType::Int8: return visit(std::int8_t());
        case ScalarType::Int16: return visit(std::int16_t());
        case ScalarType::Int32: return visit(std::int32_t());
        case ScalarType::Int64: return visit(std::int64_t());
        case ScalarType::UInt8: return visit(std::uint8_t());
        case ScalarType::UInt16: return visit(std::uint16_t());
        case ScalarType::UInt32: return visit(std::uint32_t());
        default: return visit(std::uint64_t());
    }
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
