/*! \libinternal \file
 * \brief Several numbers that are summed side by side.
 *
 * \inlibraryapi
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_QUANTITIES_H
#define MDPRIM_REDUCTION_QUANTITIES_H

#include <type_traits>

#include "gromacs/math/element_traits.h"
#include "gromacs/math/host_device.h"

namespace gmx::prim
{

//! \libinternal \brief \p N numbers, such as an energy and six virial terms, that kernels can
//! index.
template<typename T, int N>
struct Quantities
{
    //! The numbers.
    T values[N];

    //! Returns one of the numbers. Unchecked.
    MDPRIM_HOST_DEVICE constexpr T& operator[](int index) { return values[index]; }
    //! Returns one of the numbers. Unchecked.
    MDPRIM_HOST_DEVICE constexpr const T& operator[](int index) const { return values[index]; }
};

namespace detail
{

template<typename T>
using ComponentOf = typename ElementTraits<T>::Component;

template<typename T>
inline constexpr int c_componentsOf = ElementTraits<T>::c_components;

//! The most quantities that one pass sums.
constexpr int c_maxQuantities = 32;

template<typename T>
using QuantitiesOf = Quantities<ComponentOf<T>, c_componentsOf<T>>;

} // namespace detail

//! The type of a sum of \p T: \p T itself, or Quantities for a C array, which cannot be returned.
template<typename T>
using SumOf = std::conditional_t<std::is_array_v<T>, detail::QuantitiesOf<T>, std::remove_cv_t<T>>;

} // namespace gmx::prim

#endif
