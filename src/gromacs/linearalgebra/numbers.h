/*! \internal \file
 * \brief An array as the compiled BLAS sees it: real or complex numbers, with no vector class.
 */
#ifndef MDPRIM_LINEARALGEBRA_NUMBERS_H
#define MDPRIM_LINEARALGEBRA_NUMBERS_H

#include <type_traits>

#include "gromacs/gpu_utils/view.h"

namespace gmx::prim::detail
{

enum class NumberType
{
    Float,
    Double,
    ComplexFloat,
    ComplexDouble
};

MDPRIM_HOST_DEVICE constexpr bool isComplex(NumberType type)
{
    return type == NumberType::ComplexFloat || type == NumberType::ComplexDouble;
}

MDPRIM_HOST_DEVICE constexpr bool isDouble(NumberType type)
{
    return type == NumberType::Double || type == NumberType::ComplexDouble;
}

MDPRIM_HOST_DEVICE constexpr Index bytesOf(NumberType type)
{
    return Index{ isDouble(type) ? 8 : 4 } * (isComplex(type) ? 2 : 1);
}

//! What an element of type \p T is made of.
template<typename T>
struct NumberTraits
{
    using Element = ElementTraits<T>;
    using Number = std::conditional_t<Element::c_isVector, typename Element::Component,
                                      std::remove_cv_t<T>>;
    static constexpr bool c_isComplex = ElementTraits<Number>::c_isComplex;
    using Real = std::conditional_t<c_isComplex, typename ElementTraits<Number>::Component, Number>;

    static constexpr bool c_isSupported =
            std::is_same_v<Real, float> || std::is_same_v<Real, double>;
    static constexpr int c_components = Element::c_isVector ? Element::c_components : 1;
    static constexpr NumberType c_type =
            std::is_same_v<Real, float>
                    ? (c_isComplex ? NumberType::ComplexFloat : NumberType::Float)
                    : (c_isComplex ? NumberType::ComplexDouble : NumberType::Double);
};

//! Refers to a view, for the length of a call.
struct Numbers
{
    void* data;
    const Layout* layout;
    Device device;
    NumberType type;
    int components; //!< The numbers in each element of the layout.
};

template<typename T>
Numbers numbersOf(const View<T>& view)
{
    using Traits = NumberTraits<T>;
    static_assert(Traits::c_isSupported,
                  "BLAS takes float or double, complex numbers of them, or vectors of either");
    return { const_cast<std::remove_cv_t<T>*>(view.data()), &view.layout(), view.device(),
             Traits::c_type, Traits::c_components };
}

template<typename T>
Numbers writtenNumbersOf(const View<T>& view)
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
