/*! \libinternal \file
 * \brief Reducers for reduce(): a product, a minimum and a maximum.
 *
 * A reducer is a small class with `identity()` and an associative `join(a, b)`,
 * where `a` stands for lower indices than `b`. If the order of its joins changes nothing, it may
 * say so with `static constexpr bool c_isOrderFree = true`, which is faster.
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

    //! Ties go by index, so any order of joins gives the same.
    static constexpr bool c_isOrderFree = true;

    //! Returns the result for no values: the far end of the type's range, and the index -1.
    MDPRIM_HOST_DEVICE Indexed<T> identity() const { return { c_worst, -1 }; }

    //! Returns the better of two, in either order.
    MDPRIM_HOST_DEVICE Indexed<T> join(const Indexed<T>& a, const Indexed<T>& b) const
    {
        if (MDPRIM_LIKELY(isBetterNumber(a.value, b.value)))
        {
            return a;
        }
        const bool isFirst =
                static_cast<std::uint64_t>(b.index) < static_cast<std::uint64_t>(a.index);
        return (isFirst ? !beats(a.value, b.value) : beats(b.value, a.value)) ? b : a;
    }

private:
    using Limits = std::numeric_limits<T>;
    static constexpr T c_highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
    static constexpr T c_lowest = Limits::has_infinity ? -c_highest : Limits::lowest();
    static constexpr T c_worst = IsMaximum ? c_lowest : c_highest;

    //! Returns whether \p a is better than \p b, and neither is a NaN.
    static MDPRIM_INLINE bool isBetterNumber(T a, T b)
    {
        if constexpr (std::is_floating_point_v<T>)
        {
            const bool isBetter = IsMaximum ? strict::less(b, a) : strict::less(a, b);
#ifdef __CUDA_ARCH__
            return isBetter;
#else
            return isBetter && !strict::isNan(a)
                   && !strict::isNan(b); // Fast-math may say anything of a NaN.
#endif
        }
        else
        {
            return IsMaximum ? b < a : a < b;
        }
    }

    static MDPRIM_INLINE bool beats(T a, T b)
    {
        if constexpr (std::is_floating_point_v<T>)
        {
            if (strict::isNan(a))
            {
                return !strict::isNan(b);
            }
        }
        return isBetterNumber(a, b);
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
