/*! \libinternal \file
 * \brief A sum that never rounds until it is read.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_EXACT_SUM_H
#define MDPRIM_MATH_EXACT_SUM_H

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "gromacs/math/detail/components.h"
#include "gromacs/math/detail/exact_sum_words.h"
#include "gromacs/math/host_device.h"

namespace gmx::prim
{

/*! \libinternal
 * \brief The exact sum of up to 2^62 values, on the host or in a kernel.
 *
 * \p T is float, double, or a complex number or vector of them, which is summed per component.
 * The order of the additions, the compiler's flags and the floating-point mode change nothing.
 *
 * The object is c_words signed 64-bit integers and nothing else. Adding those of up to 2^20 sums
 * element by element, as MPI or NCCL do, gives their sum; call normalize() on the result before it
 * is added in that way again.
 */
template<typename T>
class ExactSum
{
public:
    //! The type of a term and of the rounded sum.
    using value_type = T;
    //! The type of one component.
    using Component = typename ElementTraits<T>::Component;
    static_assert(std::is_same_v<Component, float> || std::is_same_v<Component, double>,
                  "An exact sum takes float or double, or complex numbers or vectors of them");
    //! How many independent sums this holds.
    static constexpr int c_components = ElementTraits<T>::c_components;
    //! How many integers words() points to: 15 for each float and 72 for each double.
    static constexpr int c_words = c_components * detail::RangeOf<Component>::c_words;

    //! Adds \p term.
    MDPRIM_HOST_DEVICE ExactSum& operator+=(const T& term)
    {
        Component components[c_components];
        memcpy(components, &term, sizeof(T));
        for (int c = 0; c < c_components; ++c)
        {
            part(c).add(detail::termOf(components[c]));
        }
        return *this;
    }

    //! Adds all the terms of \p other.
    MDPRIM_HOST_DEVICE ExactSum& operator+=(const ExactSum& other)
    {
        for (int c = 0; c < c_components; ++c)
        {
            part(c).add(other.words_ + c * Range::c_words);
        }
        return *this;
    }

    /*! \brief Returns the sum, rounded once to nearest with ties to even.
     *
     * It is NaN if a term was, or if there were infinities of both signs. An exact zero is +0.
     */
    MDPRIM_HOST_DEVICE T value() const
    {
        Component components[c_components];
        for (int c = 0; c < c_components; ++c)
        {
            components[c] = rounded<Component>(c);
        }
        return detail::fromComponents<T>(components);
    }

    //! Returns one component of the sum, rounded once to \p Scalar, which is float or double.
    template<typename Scalar>
    MDPRIM_HOST_DEVICE Scalar rounded(int component = 0) const
    {
        return detail::totalOf(words_ + component * Range::c_words, Range::c_words,
                               Range::c_lowestExponent)
                .template rounded<Scalar>();
    }

    //! Returns the integers, to be sent or added.
    MDPRIM_HOST_DEVICE std::int64_t* words() { return words_; }
    //! Returns the integers.
    MDPRIM_HOST_DEVICE const std::int64_t* words() const { return words_; }
    //! Makes the integers as small as they can be, without changing the sum.
    MDPRIM_HOST_DEVICE void normalize()
    {
        for (int c = 0; c < c_components; ++c)
        {
            part(c).normalize();
        }
    }

private:
    using Range = detail::RangeOf<Component>;

    MDPRIM_HOST_DEVICE detail::SumRef part(int component)
    {
        return { words_ + component * Range::c_words, Range::c_words, Range::c_lowestExponent };
    }

    std::int64_t words_[c_words] = {};
};

} // namespace gmx::prim

#endif
