/*! \libinternal \file
 * \brief Reducers for reduce(): a product, a minimum and a maximum.
 *
 * A reducer is a small class with `identity()` and an associative `join(a, b)`,
 * where `a` stands for lower indices than `b`.
 *
 * \inlibraryapi
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_REDUCERS_H
#define MDPRIM_REDUCTION_REDUCERS_H

#include <limits>
#include <type_traits>

#include "gromacs/gpu_utils/layout.h"
#include "gromacs/math/float_format.h"

namespace gmx::prim
{

//! \libinternal \brief A value and where it was found.
template<typename T>
struct Indexed
{
    T value;     //!< The value.
    Index index; //!< Its index, or -1 if there were no values.
};

//! \libinternal \brief Multiplies the values.
template<typename T>
struct Product
{
    //! Returns the product of no factors.
    MDPRIM_HOST_DEVICE T identity() const { return T(1); }
    //! Returns the product of two.
    MDPRIM_HOST_DEVICE T join(const T& a, const T& b) const { return a * b; }
};

/*! \libinternal
 * \brief Finds the least or greatest value, and the lowest index at which it stands.
 *
 * A NaN beats every number. The functor returns a plain \p T, and reduce() adds the index.
 */
template<typename T, bool IsMaximum>
struct Extremum
{
    static_assert(std::is_arithmetic_v<T>, "Only real numbers have a minimum and a maximum");

    //! Returns the result for no values: the far end of the type's range, and the index -1.
    MDPRIM_HOST_DEVICE Indexed<T> identity() const { return { c_worst, -1 }; }

    //! Returns the better of two, in either order.
    MDPRIM_HOST_DEVICE Indexed<T> join(const Indexed<T>& a, const Indexed<T>& b) const
    {
        const bool isFirst =
                static_cast<std::uint64_t>(b.index) < static_cast<std::uint64_t>(a.index);
        return (isFirst ? !beats(a.value, b.value) : beats(b.value, a.value)) ? b : a;
    }

private:
    using Limits = std::numeric_limits<T>;
    static constexpr T c_highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
    static constexpr T c_lowest = Limits::has_infinity ? -c_highest : Limits::lowest();
    static constexpr T c_worst = IsMaximum ? c_lowest : c_highest;

    MDPRIM_HOST_DEVICE static bool beats(T a, T b)
    {
        if constexpr (std::is_floating_point_v<T>)
        {
            return !strict::isNan(b)
                   && (strict::isNan(a) || (IsMaximum ? strict::less(b, a) : strict::less(a, b)));
        }
        else
        {
            return IsMaximum ? b < a : a < b;
        }
    }
};

//! Finds the least value and its index.
template<typename T>
using Minimum = Extremum<T, false>;
//! Finds the greatest value and its index.
template<typename T>
using Maximum = Extremum<T, true>;

} // namespace gmx::prim

#endif
