/*! \internal \file
 * \brief An array as the compiled BLAS sees it: real or complex numbers, with no vector class.
 */
#ifndef MDPRIM_LINEARALGEBRA_DETAIL_NUMBERS_H
#define MDPRIM_LINEARALGEBRA_DETAIL_NUMBERS_H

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
    return arrayOf<typename Traits::Seen>(view);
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
