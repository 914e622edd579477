/*! \internal \file
 * \brief Overloads that turn a natural mistake into one line of advice, not pages of candidates.
 *
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DETAIL_MISUSE_H
#define MDPRIM_MATH_DETAIL_MISUSE_H

#include <type_traits>

#include "gromacs/math/double_word_type.h"

namespace gmx::prim
{

template<typename T>
class __attribute__((may_alias)) Vec3;
template<typename T>
class Complex;

namespace detail
{

template<typename V>
inline constexpr bool c_isVec3 = false;
template<typename T>
inline constexpr bool c_isVec3<Vec3<T>> = true;

template<typename V>
inline constexpr bool c_isIntegerVec3 = false;
template<typename T>
inline constexpr bool c_isIntegerVec3<Vec3<T>> = std::is_integral_v<T>;

template<typename Z>
inline constexpr bool c_isOwnComplex = false;
template<typename T>
inline constexpr bool c_isOwnComplex<Complex<T>> = true;

template<typename T>
inline constexpr bool c_isFraction = c_isReal<T> && !std::is_integral_v<T>;

template<typename T>
inline constexpr bool c_isUnordered = c_isVec3<T> || c_isOwnComplex<T>;

template<typename A, typename B>
using VectorAmong = std::conditional_t<c_isVec3<A>, A, B>;

} // namespace detail

//! \cond
// Refuses `name(A, B)` where the condition that follows holds. It returns what the caller expects,
// so that no second error follows.
#define MDPRIM_REFUSE(Result, name, advice, ...)                                                   \
    template<typename A, typename B, std::enable_if_t<(__VA_ARGS__), char> = 0,                    \
             typename Vector = detail::VectorAmong<A, B>>                                          \
    MDPRIM_HOST_DEVICE Result name(const A&, const B&)                                             \
    {                                                                                              \
        static_assert(sizeof(A) == 0, advice);                                                     \
        return {};                                                                                 \
    }

#define MDPRIM_REFUSE_SUM(name)                                                                    \
    MDPRIM_REFUSE(Vector, name, "A Vec3 and a number do not add; write Vec3(s, s, s)",             \
                  (detail::c_isVec3<A> && detail::c_isReal<B>)                                     \
                          || (detail::c_isReal<A> && detail::c_isVec3<B>))
MDPRIM_REFUSE_SUM(operator+)
MDPRIM_REFUSE_SUM(operator-)
MDPRIM_REFUSE_SUM(operator+=)
MDPRIM_REFUSE_SUM(operator-=)

#define MDPRIM_REFUSE_SCALING(name, commutes)                                                      \
    MDPRIM_REFUSE(                                                                                 \
            Vector, name, "A Vec3 scales by a number; for two, use dot, cross or scaleByVector",   \
            detail::c_isVec3<B> && (detail::c_isVec3<A> || (!commutes && detail::c_isReal<A>)))    \
    MDPRIM_REFUSE(Vector, name,                                                                    \
                  "A fraction would be cut off in a Vec3 of integers; call to<float>() first",     \
                  (detail::c_isIntegerVec3<A> && detail::c_isFraction<B>)                          \
                          || (commutes && detail::c_isFraction<A> && detail::c_isIntegerVec3<B>))
MDPRIM_REFUSE_SCALING(operator*, true)
MDPRIM_REFUSE_SCALING(operator*=, false)
MDPRIM_REFUSE_SCALING(operator/, false)
MDPRIM_REFUSE_SCALING(operator/=, false)

#define MDPRIM_REFUSE_NARROWING(name, isRefused)                                                   \
    MDPRIM_REFUSE(A, name, "This would round the DoubleWord; convert it with static_cast first",   \
                  std::isRefused<A>&& detail::c_isDoubleWord<B>)
MDPRIM_REFUSE_NARROWING(operator+=, is_integral_v)
MDPRIM_REFUSE_NARROWING(operator-=, is_integral_v)
MDPRIM_REFUSE_NARROWING(operator*=, is_arithmetic_v)
MDPRIM_REFUSE_NARROWING(operator/=, is_arithmetic_v)

#define MDPRIM_REFUSE_ORDER(name)                                                                  \
    MDPRIM_REFUSE(bool, name, "A Vec3 or a Complex has no order; compare a norm or a part",        \
                  detail::c_isUnordered<A> ? detail::c_isUnordered<B> || detail::c_isReal<B>       \
                                           : detail::c_isReal<A>&& detail::c_isUnordered<B>)
MDPRIM_REFUSE_ORDER(operator<)
MDPRIM_REFUSE_ORDER(operator>)
MDPRIM_REFUSE_ORDER(operator<=)
MDPRIM_REFUSE_ORDER(operator>=)

#define MDPRIM_REFUSE_MIXTURE(Result, name)                                                        \
    MDPRIM_REFUSE(Result, name, "The two Vec3 differ in type; convert one with to<T>()",           \
                  detail::c_isVec3<A>&& detail::c_isVec3<B> && !std::is_same_v<A, B>)
MDPRIM_REFUSE_MIXTURE(typename A::value_type, dot)
MDPRIM_REFUSE_MIXTURE(A, cross)
MDPRIM_REFUSE_MIXTURE(A, scaleByVector)
MDPRIM_REFUSE_MIXTURE(A, elementWiseMin)
MDPRIM_REFUSE_MIXTURE(A, elementWiseMax)

#undef MDPRIM_REFUSE
#undef MDPRIM_REFUSE_SUM
#undef MDPRIM_REFUSE_SCALING
#undef MDPRIM_REFUSE_NARROWING
#undef MDPRIM_REFUSE_ORDER
#undef MDPRIM_REFUSE_MIXTURE
//! \endcond

} // namespace gmx::prim

#endif
