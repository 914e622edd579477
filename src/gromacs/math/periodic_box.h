/*! \libinternal \file
 * \brief Differences of double-word positions across the faces of a rectangular box.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_PERIODIC_BOX_H
#define MDPRIM_MATH_PERIODIC_BOX_H

#include <type_traits>

#include "gromacs/math/vec3.h"

namespace gmx::prim
{

/*! \libinternal
 * \brief A rectangular periodic box, for positions that are double words of \p T.
 *
 * It may lie anywhere, and positions need not be wrapped into it.
 */
template<typename T>
class PeriodicBox
{
    static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>,
                  "A PeriodicBox takes the type of a word: float or double");

public:
    //! Is periodic in no direction.
    PeriodicBox() = default;

    //! Takes the three edges, of any real type. An edge of zero or infinity is not periodic.
    template<typename V = Vec3<double>, detail::IfTriple<V> = 0>
    MDPRIM_HOST_DEVICE constexpr explicit PeriodicBox(const V& edges) : edges_(edges)
    {
        for (std::size_t i = 0; i < 3; ++i)
        {
            const T edge = edges_[i].high();
            const bool isPeriodic = !strict::isZero(edge) && !strict::isInfinite(edge);
            edges_[i] = isPeriodic ? edges_[i] : 0;
            inverses_[i] = isPeriodic ? strict::divide(T(1), detail::apart(edge)) : T(0);
        }
    }

    //! Returns the edges, with zero for a direction that is not periodic.
    MDPRIM_INLINE constexpr const Vec3<DoubleWord<T>>& edges() const { return edges_; }

    /*! \brief Returns the vector to position \p a from the nearest image of position \p b.
     *
     * A component's error is at most 2 u of itself plus 12 u^2 of the larger position. It has the
     * same bits on every device and under any flags, and swapping the positions negates it exactly.
     * They must be finite and fewer than 2^21 edges apart. Within 4 u of that distance from half
     * an edge, either image may be the one taken.
     */
    MDPRIM_INLINE Vec3<T> difference(const Vec3<DoubleWord<T>>& a,
                                     const Vec3<DoubleWord<T>>& b) const
    {
        return { along(0, a[0], b[0]), along(1, a[1], b[1]), along(2, a[2], b[2]) };
    }

private:
    MDPRIM_INLINE T along(std::size_t axis, const DoubleWord<T>& a, const DoubleWord<T>& b) const
    {
        using namespace detail;
        // Adding this rounds to a whole number, alike for both signs.
        constexpr T c_shifter = 3 * c_powerOfTwo<T, Format<T>::c_digits - 2>;
        const DoubleWord<T> highs = twoSum(a.high(), negated(b.high()));
        const T images = subtractSettled(
                addSettled(strict::multiply(highs.high(), inverses_[axis]), c_shifter), c_shifter);
        const T lows = subtractSettled(addSettled(highs.low(), strict::subtract(a.low(), b.low())),
                                       strict::multiply(images, edges_[axis].low()));
        return addSettled(lessMultiple(highs.high(), images, edges_[axis].high()), lows);
    }

    //! Returns \p x - \p count * \p edge, rounded once.
    static MDPRIM_INLINE T lessMultiple(T x, T count, T edge)
    {
        if constexpr (detail::c_isVectorisable<T> && !detail::c_compilesFma && sizeof(T) == 4)
        {
            // Both steps are exact in double, fused or not, and these instructions vectorise.
            const double product =
                    detail::fenced(strict::convert<double>(count) * strict::convert<double>(edge));
            return strict::convert<T>(detail::subtractSettled(strict::convert<double>(x), product));
        }
        else
        {
            return strict::fma(strict::negate(count), edge, x);
        }
    }

    Vec3<DoubleWord<T>> edges_{};
    Vec3<T> inverses_{};
};

} // namespace gmx::prim

#endif
