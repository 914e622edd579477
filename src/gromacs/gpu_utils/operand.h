/*! \internal \file
 * \brief An array as the compiled library sees it: scalars and a layout, with no vector class.
 */
#ifndef MDPRIM_GPU_UTILS_OPERAND_H
#define MDPRIM_GPU_UTILS_OPERAND_H

#include <cstdint>
#include <type_traits>

#include "gromacs/gpu_utils/view.h"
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
    FixedPoint
};

//! Returns the type of an integer of 1, 2, 4 or 8 bytes.
constexpr ScalarType integerType(std::size_t bytes, bool isSigned)
{
    return static_cast<ScalarType>((isSigned ? 0 : 4) + (bytes == 8 ? 3 : bytes / 2));
}

struct Operand
{
    void* data = nullptr;
    //! Of elements, each of which is `components` x `parts` scalars.
    Layout layout;
    Device device = Device::cpu();
    ScalarType type = ScalarType::UInt8;
    int components = 1;
    //! Two for a complex number; the words of a type that is not a number.
    int parts = 1;
    bool isNumeric = true;
    //! The low words of double-single values, where they have an array of their own.
    void* low = nullptr;
    //! The integer that stands for 1 in fixed point.
    double scale = 1;
};

//! What is left of \p T without its vector and complex wrappers.
template<typename T, typename Component = typename ElementTraits<T>::Component>
struct Innermost : Innermost<Component>
{};
template<typename T>
struct Innermost<T, T>
{
    using Type = T;
};

template<typename T>
using InnermostScalar = typename Innermost<std::remove_cv_t<T>>::Type;

//! Whether transfers can convert \p Scalar. They copy any other type unchanged.
template<typename Scalar>
inline constexpr bool c_isNumeric =
        (std::is_integral_v<Scalar> && sizeof(Scalar) <= 8 && !std::is_same_v<Scalar, bool>)
        || std::is_same_v<Scalar, float> || std::is_same_v<Scalar, double>
        || std::is_same_v<Scalar, DoubleSingle>;

//! Describes each element of \p view as plain words, as wide as \p Word is aligned.
template<typename T, typename Word = T>
Operand wordsOf(const View<T>& view)
{
    static_assert(std::is_trivially_copyable_v<T>, "A transfer needs a trivially copyable type");
    constexpr std::size_t c_wordBytes = alignof(Word) < 8 ? alignof(Word) : 8;
    Operand operand;
    operand.data = const_cast<std::remove_cv_t<T>*>(view.data());
    operand.layout = view.layout();
    operand.device = view.device();
    operand.type = integerType(c_wordBytes, false);
    operand.parts = sizeof(T) / c_wordBytes;
    operand.isNumeric = false;
    return operand;
}

template<typename T>
Operand operandOf(const View<T>& view)
{
    using Scalar = InnermostScalar<T>;
    Operand operand = wordsOf<T, Scalar>(view);
    if constexpr (c_isNumeric<Scalar>)
    {
        operand.type = std::is_integral_v<Scalar>
                               ? integerType(sizeof(Scalar), std::is_signed_v<Scalar>)
                       : std::is_same_v<Scalar, float>  ? ScalarType::Float
                       : std::is_same_v<Scalar, double> ? ScalarType::Double
                                                        : ScalarType::DoubleSingle;
        constexpr std::size_t c_scalarBytes = sizeof(Scalar);
        operand.parts = sizeof(T) / c_scalarBytes;
        operand.isNumeric = true;
    }
    if constexpr (ElementTraits<T>::c_isVector)
    {
        operand.components = ElementTraits<T>::c_components;
        operand.parts /= operand.components;
    }
    return operand;
}

} // namespace gmx::prim::detail

#endif
