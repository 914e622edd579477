/*! \libinternal \file
 * \brief Several numbers that are summed side by side.
 *
 * \inlibraryapi
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_QUANTITIES_H
#define MDPRIM_REDUCTION_QUANTITIES_H

#include <cstdint>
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

    //! Adds each number of \p other.
    MDPRIM_HOST_DEVICE constexpr Quantities& operator+=(const Quantities& other)
    {
        for (int i = 0; i < N; ++i)
        {
            values[i] += other.values[i];
        }
        return *this;
    }
    //! Returns the sum of each pair of numbers.
    friend MDPRIM_HOST_DEVICE constexpr Quantities operator+(Quantities a, const Quantities& b)
    {
        return a += b;
    }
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

template<typename T>
inline constexpr bool c_isMadeOfIntegers =
        std::is_integral_v<ComponentOf<T>> && sizeof(ComponentOf<T>) <= 8;

template<typename T, typename Wide = std::conditional_t<std::is_unsigned_v<ComponentOf<T>>
                                                                && sizeof(ComponentOf<T>) == 8,
                                                        std::uint64_t, std::int64_t>>
using IntegerSumOf =
        std::conditional_t<c_componentsOf<T> == 1, Wide, Quantities<Wide, c_componentsOf<T>>>;

} // namespace detail

/*! \brief The type of a sum of \p T: \p T itself, or Quantities for a C array, which cannot be
 * returned.
 *
 * Integers sum to `std::int64_t`, or to `std::uint64_t` if they are that, and vectors of them to
 * Quantities of those.
 */
template<typename T>
using SumOf = std::conditional_t<
        detail::c_isMadeOfIntegers<T>, detail::IntegerSumOf<T>,
        std::conditional_t<std::is_array_v<T>, detail::QuantitiesOf<T>, std::remove_cv_t<T>>>;

} // namespace gmx::prim

#endif
