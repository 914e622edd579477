/*! \internal \file
 * \brief The one tag for the types that the compiled library knows, and the visitor that undoes it.
 *
 * \ingroup module_gpu_utils
 */
#ifndef MDPRIM_GPU_UTILS_ARRAYS_SCALAR_TYPE_H
#define MDPRIM_GPU_UTILS_ARRAYS_SCALAR_TYPE_H

#include <cstdint>
#include <type_traits>
#include <utility>

#include "gromacs/math/detail/exact_sum_words.h"
#include "gromacs/math/double_word_arithmetic.h"

namespace gmx::prim::detail
{

//! The integers come first, signed before unsigned, each group by size.
enum class ScalarType : std::uint8_t
{
    Int8,
    Int16,
    Int32,
    Int64,
    UInt8,
    UInt16,
    UInt32,
    UInt64,
    Float,
    Double,
    DoubleSingle,
    DoubleDouble,
    FixedPoint,
    ComplexFloat,
    ComplexDouble,
    ExactFloat,
    ExactDouble
};

struct FixedPoint
{
    std::int64_t units;
};

//! Stands in for any complex class, and so asks for no more alignment than its parts.
template<typename Real>
struct __attribute__((may_alias)) ComplexPair
{
    Real real, imag;
};

//! Stands in for one component of an ExactSum.
template<typename Real>
using ExactWords = LongSum<RangeOf<Real>>;

//! The types that one operation takes.
template<typename FirstType, typename... Others>
struct TypeList
{
    using First = FirstType;
    template<typename... More>
    using With = TypeList<First, Others..., More...>;
    template<typename T>
    static constexpr bool c_has = (std::is_same_v<T, First> || ... || std::is_same_v<T, Others>);
};

struct EveryType
{
    using First = float;
    template<typename T>
    static constexpr bool c_has = true;
};

using RealTypes = TypeList<float, double>;
using IntegerTypes = TypeList<std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t,
                              std::uint16_t, std::uint32_t, std::uint64_t>;
//! What transfers convert. They copy any other type unchanged.
using ConvertibleTypes = IntegerTypes::With<float, double, DoubleSingle, FixedPoint>;

template<typename Among, typename Visitor>
using VisitorResult = decltype(std::declval<const Visitor&>()(typename Among::First{}));

#ifdef __NVCC__
#    pragma nv_exec_check_disable // Each back end passes lambdas that only it can call.
#endif
template<typename Among, typename T, typename Visitor>
MDPRIM_INLINE constexpr VisitorResult<Among, Visitor>
visitAs([[maybe_unused]] const Visitor& visitor)
{
    if constexpr (Among::template c_has<T>)
    {
        return visitor(T{});
    }
    else
    {
        __builtin_unreachable();
    }
}

/*! \brief Returns `visitor(T{})` for the type that \p type names.
 *
 * That must be \p Among a list: the one against which its array was checked when it was erased.
 */
template<typename Among, typename Visitor>
MDPRIM_INLINE constexpr VisitorResult<Among, Visitor> visitType(ScalarType type,
                                                                const Visitor& visitor)
{
    switch (type)
    {
        case ScalarType::Int8: return visitAs<Among, std::int8_t>(visitor);
        case ScalarType::Int16: return visitAs<Among, std::int16_t>(visitor);
        case ScalarType::Int32: return visitAs<Among, std::int32_t>(visitor);
        case ScalarType::Int64: return visitAs<Among, std::int64_t>(visitor);
        case ScalarType::UInt8: return visitAs<Among, std::uint8_t>(visitor);
        case ScalarType::UInt16: return visitAs<Among, std::uint16_t>(visitor);
        case ScalarType::UInt32: return visitAs<Among, std::uint32_t>(visitor);
        case ScalarType::UInt64: return visitAs<Among, std::uint64_t>(visitor);
        case ScalarType::Float: return visitAs<Among, float>(visitor);
        case ScalarType::Double: return visitAs<Among, double>(visitor);
        case ScalarType::DoubleSingle: return visitAs<Among, DoubleSingle>(visitor);
        case ScalarType::DoubleDouble: return visitAs<Among, DoubleDouble>(visitor);
        case ScalarType::FixedPoint: return visitAs<Among, FixedPoint>(visitor);
        case ScalarType::ComplexFloat: return visitAs<Among, ComplexPair<float>>(visitor);
        case ScalarType::ComplexDouble: return visitAs<Among, ComplexPair<double>>(visitor);
        case ScalarType::ExactFloat: return visitAs<Among, ExactWords<float>>(visitor);
        case ScalarType::ExactDouble: return visitAs<Among, ExactWords<double>>(visitor);
    }
    __builtin_unreachable();
}

struct SizeOfVisited
{
    template<typename T>
    MDPRIM_INLINE constexpr int operator()(const T& /*value*/) const
    {
        return sizeof(T);
    }
};

MDPRIM_INLINE constexpr int sizeOf(ScalarType type)
{
    return visitType<EveryType>(type, SizeOfVisited());
}

MDPRIM_INLINE constexpr bool isInteger(ScalarType type)
{
    return type <= ScalarType::UInt64;
}

//! Returns the type of an integer of 1, 2, 4 or 8 bytes.
constexpr ScalarType integerType(std::size_t bytes, bool isSigned)
{
    return static_cast<ScalarType>((isSigned ? 0 : 4) + (bytes == 8 ? 3 : bytes / 2));
}

//! Whether \p T has one of the integers' tags, whichever name it goes by.
template<typename T>
inline constexpr bool c_isTaggedInteger =
        std::is_integral_v<T> && sizeof(T) <= 8 && !std::is_same_v<std::remove_cv_t<T>, bool>;

template<typename Wanted>
struct IsVisited
{
    template<typename T>
    MDPRIM_INLINE constexpr bool operator()(const T& /*value*/) const
    {
        return std::is_same_v<T, Wanted>;
    }
};

template<typename T>
constexpr ScalarType findType()
{
    if constexpr (c_isTaggedInteger<T>)
    {
        return integerType(sizeof(T), std::is_signed_v<T>);
    }
    else
    {
        int tag = 0;
        while (!visitType<EveryType>(static_cast<ScalarType>(tag), IsVisited<T>()))
        {
            ++tag;
        }
        return static_cast<ScalarType>(tag);
    }
}

//! The tag of \p T. It does not compile for a type that has none.
template<typename T>
inline constexpr ScalarType c_typeOf = findType<std::remove_cv_t<T>>();

} // namespace gmx::prim::detail

#endif
