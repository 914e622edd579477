/*! \internal \file
 * \brief An array as the compiled BLAS sees it: real or complex numbers, with no vector class.
 */
#ifndef MDPRIM_LINEARALGEBRA_DETAIL_NUMBERS_H
#define MDPRIM_LINEARALGEBRA_DETAIL_NUMBERS_H

#include <string_view>
#include <type_traits>

#include "gromacs/gpu_utils/arrays/any_array.h"

namespace gmx::prim::detail
{

using BlasTypes = RealTypes::With<ComplexPair<float>, ComplexPair<double>>;

MDPRIM_HOST_DEVICE constexpr bool isComplex(ScalarType type)
{
    return type == ScalarType::ComplexFloat || type == ScalarType::ComplexDouble;
}

MDPRIM_HOST_DEVICE constexpr bool isDouble(ScalarType type)
{
    return type == ScalarType::Double || type == ScalarType::ComplexDouble;
}

/*! \brief Returns whether \p T is CUDA's float2 or double2, which cuBLAS calls complex.
 *
 * It goes by the name, as a declaration would clash with the aliases of engines that lack CUDA.
 */
template<typename T>
constexpr bool isCudaPair()
{
    const std::string_view name = __PRETTY_FUNCTION__;
    return name.find("T = float2]") != std::string_view::npos
           || name.find("T = double2]") != std::string_view::npos;
}

template<typename T>
inline constexpr bool c_isComplexNumber =
        ElementTraits<T>::c_isComplex || isCudaPair<std::remove_cv_t<T>>();

//! What an element of type \p T is made of.
template<typename T>
struct NumberTraits
{
    static constexpr bool c_isVector = ElementTraits<T>::c_isVector && !c_isComplexNumber<T>;
    using Number = std::conditional_t<c_isVector, typename ElementTraits<T>::Component,
                                      std::remove_cv_t<T>>;
    static constexpr bool c_isComplex = c_isComplexNumber<Number>;
    using Real = std::conditional_t<c_isComplex, typename ElementTraits<Number>::Component, Number>;

    static constexpr bool c_isSupported =
            std::is_same_v<Real, float> || std::is_same_v<Real, double>;
    static constexpr int c_components = c_isVector ? ElementTraits<T>::c_components : 1;
    //! What the compiled library sees. An integer factor is held as a double.
    using Seen = std::conditional_t<!c_isSupported, double,
                                    std::conditional_t<c_isComplex, ComplexPair<Real>, Real>>;
    static constexpr ScalarType c_type = c_typeOf<Seen>;
};

template<typename T>
AnyArray numbersOf(const View<T>& view)
{
    using Traits = NumberTraits<T>;
    static_assert(Traits::c_isSupported,
                  "BLAS takes float or double, complex numbers of them, or vectors of either");
    AnyArray numbers = arrayOf<typename Traits::Seen>(view);
    numbers.components = Traits::c_components;
    numbers.parts = 1;
    return numbers;
}

template<typename T>
AnyArray writtenNumbersOf(const View<T>& view)
{
    static_assert(!std::is_const_v<T>, "This BLAS routine writes to its view");
    return numbersOf(view);
}

template<typename X, typename Y>
constexpr void requireSameNumbers()
{
    static_assert(NumberTraits<X>::c_type == NumberTraits<Y>::c_type,
                  "Both views need the same precision, and both are real or both complex");
}

} // namespace gmx::prim::detail

#endif
