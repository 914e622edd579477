/*! \libinternal \file
 * \brief A vector of three numbers, for the host and for kernels.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_VEC3_H
#define MDPRIM_MATH_VEC3_H

#include <cstddef>
#include <ostream>
#include <type_traits>

#include "gromacs/math/detail/components.h"
#include "gromacs/math/detail/word_lanes.h"
#include "gromacs/math/double_word_arithmetic.h"
#include "gromacs/math/double_word_output.h"

namespace gmx::prim
{

namespace detail
{

template<typename V>
using IfTriple = std::enable_if_t<c_isVectorOf<V, 3>, int>;

//! Whether \p P is a raw array that has decayed to a pointer, with the components of the Vec3 \p V.
template<typename P, typename V>
inline constexpr bool c_isDecayed = false;
template<typename U, typename T>
inline constexpr bool c_isDecayed<U*, Vec3<T>> = std::is_same_v<const U, const T>;

//! Whether the Vec3 \p V takes a \p B on the other side of a sum.
template<typename V, typename B>
using IsTermFor =
        std::conjunction<std::bool_constant<c_isVec3<V>>,
                         std::disjunction<std::bool_constant<c_isDecayed<B, V>>, IsVectorOf<B, 3>>>;

template<typename A, typename B>
using IfVec3Operands = std::enable_if_t<std::disjunction_v<IsTermFor<A, B>, IsTermFor<B, A>>, int>;

//! Admits the factors of a Vec3<T>; a fraction would be cut off in a vector of integers.
template<typename T, typename S>
using IfFactor = std::enable_if_t<std::is_integral_v<T> ? std::is_integral_v<S> : c_isReal<S>, int>;

//! Copies by components, as clang vectorises no loop that passes a whole Vec3 from memory by value.
template<typename V>
MDPRIM_INLINE constexpr auto toVec3(const V& v)
{
    if constexpr (c_isVec3<V>)
    {
        return V(v[0], v[1], v[2]);
    }
    else if constexpr (std::is_pointer_v<V>)
    {
        return Vec3<Plain<decltype(*v)>>(v);
    }
    else
    {
        return readComponents<Vec3<typename ElementTraits<V>::Component>>(v);
    }
}

//! Does `a += b`, or `a -= b`, component by component.
template<bool Subtracts, typename A, typename B>
MDPRIM_INLINE constexpr Vec3<A> addedByComponents(const Vec3<A>& a, const Vec3<B>& b)
{
    return { addInto<Subtracts>(a[0], b[0]), addInto<Subtracts>(a[1], b[1]),
             addInto<Subtracts>(a[2], b[2]) };
}

template<bool Subtracts, typename A, typename B>
MDPRIM_OUT_OF_LINE Vec3<A> addedRarely(A a0, A a1, A a2, B b0, B b1, B b2)
{
    return addedByComponents<Subtracts>(Vec3<A>(a0, a1, a2), Vec3<B>(b0, b1, b2));
}

//! Does `a += b`, or `a -= b`.
template<bool Subtracts, typename A, typename B>
MDPRIM_INLINE constexpr Vec3<A>& addVector(Vec3<A>& a, const Vec3<B>& b)
{
#ifdef MDPRIM_HAVE_WORD_LANES
    if constexpr (std::is_same_v<A, DoubleSingle>
                  && (std::is_same_v<B, A> || std::is_same_v<B, float>))
    {
        if (!__builtin_is_constant_evaluated())
        {
            return sumInLanes<Subtracts>(a.as_vec(), b.as_vec(), a.as_vec())
                           ? a
                           : a = addedRarely<Subtracts>(a[0], a[1], a[2], b[0], b[1], b[2]);
        }
    }
#endif
    // Clang would store a returned Vec3 as a pair and a scalar, and then not vectorise the loop.
    const Vec3<A> sum = addedByComponents<Subtracts>(a, b);
    return a = { sum[0], sum[1], sum[2] };
}

//! Returns \p a + \p b, or \p a - \p b.
template<bool Subtracts, typename A, typename B, typename R = RealSum<A, B>>
MDPRIM_INLINE constexpr Vec3<R> sumOfVectors(Vec3<A> a, const Vec3<B>& b)
{
    if constexpr (std::is_same_v<R, A>)
    {
        return addVector<Subtracts>(a, b);
    }
    else
    {
        return { sumOfReals<Subtracts>(a[0], b[0]), sumOfReals<Subtracts>(a[1], b[1]),
                 sumOfReals<Subtracts>(a[2], b[2]) };
    }
}

//! Returns \p v scaled by a power of two, so that its components areOrdinary() if they can be.
template<typename T>
MDPRIM_OUT_OF_LINE Vec3<T> balanced(Vec3<T> v)
{
    const int exponent = balancingExponent(highOf(v[0]), highOf(v[1]), highOf(v[2]));
    return { scaleByPower(v[0], exponent), scaleByPower(v[1], exponent),
             scaleByPower(v[2], exponent) };
}

//! The type in which a \p T is divided by an \p S.
template<typename T, typename S>
using Dividend = std::conditional_t<std::is_integral_v<T>, RealSum<T, S>, T>;

} // namespace detail

/*! \libinternal
 * \brief Three numbers in a row, laid out as `T[3]`.
 *
 * \p T is an integer, a floating-point type or a DoubleWord. Sums take any vector of three on the
 * other side: float3, double3, an array or an engine's own class. As with a raw array,
 * `Vec3<float> v;` is uninitialised and `Vec3<float> v{};` is zero.
 */
template<typename T>
class __attribute__((may_alias)) Vec3
{
public:
    //! The type of a component.
    using value_type = T;
    //! The array that engines call rvec, dvec or ivec.
    using RawArray = T[3];

    Vec3() = default;
    //! Takes the three components.
    MDPRIM_INLINE constexpr Vec3(T x, T y, T z) : components_{ x, y, z } {}
    //! Reads a raw array of three, which may have decayed to a pointer.
    template<typename U, std::enable_if_t<std::is_same_v<U, T>, int> = 0>
    MDPRIM_INLINE constexpr Vec3(const U* raw) : components_{ raw[0], raw[1], raw[2] }
    {}
    //! Converts any other vector of three, component by component.
    template<typename V, detail::IfTriple<V> = 0,
             std::enable_if_t<!std::is_same_v<V, RawArray>, int> = 0>
    MDPRIM_INLINE constexpr explicit Vec3(const V& other) :
        Vec3(detail::toVec3(other).template to<T>())
    {}

    //! Returns component 0, 1 or 2.
    MDPRIM_INLINE constexpr T& operator[](std::size_t index) { return components_[index]; }
    //! Returns component 0, 1 or 2.
    MDPRIM_INLINE constexpr const T& operator[](std::size_t index) const
    {
        return components_[index];
    }

    //! Returns the components as a raw array.
    MDPRIM_INLINE constexpr RawArray& as_vec() { return components_; }
    //! Returns the components as a raw array.
    MDPRIM_INLINE constexpr const RawArray& as_vec() const { return components_; }

    //! Passes for a raw array. As a template it lets no pointer arithmetic or comparison compile.
    template<typename U, std::enable_if_t<std::is_same_v<U, T> || std::is_same_v<U, void>, int> = 0>
    MDPRIM_INLINE constexpr operator U*()
    {
        return components_;
    }
    //! Passes for a constant raw array.
    template<typename U, std::enable_if_t<std::is_same_v<U, T> || std::is_same_v<U, void>, int> = 0>
    MDPRIM_INLINE constexpr operator const U*() const
    {
        return components_;
    }
    //! Binds to a reference to a raw array.
    template<typename A, std::enable_if_t<std::is_same_v<A, RawArray>, int> = 0>
    MDPRIM_INLINE constexpr operator A&()
    {
        return components_;
    }
    //! Binds to a reference to a constant raw array.
    template<typename A, std::enable_if_t<std::is_same_v<const A, const RawArray>, int> = 0>
    MDPRIM_INLINE constexpr operator const A&() const
    {
        return components_;
    }

    //! Converts to float3, double3 or an engine's class.
    template<typename V, std::enable_if_t<std::is_class_v<V> && !detail::c_isVec3<V>, int> = 0,
             detail::IfTriple<V> = 0>
    MDPRIM_INLINE explicit operator V() const
    {
        return detail::fromComponents<V>(to<typename ElementTraits<V>::Component>());
    }

    //! Converts each component to \p U.
    template<typename U>
    MDPRIM_INLINE constexpr Vec3<U> to() const
    {
        return { detail::convertReal<U>(components_[0]), detail::convertReal<U>(components_[1]),
                 detail::convertReal<U>(components_[2]) };
    }
    //! Converts to the engine's precision: double where GMX_DOUBLE is set, otherwise float.
#if defined(GMX_DOUBLE) && GMX_DOUBLE
    template<typename Real = double>
#else
    template<typename Real = float>
#endif
    MDPRIM_INLINE constexpr Vec3<Real> toRVec() const
    {
        return to<Real>();
    }
    //! Converts to double.
    MDPRIM_INLINE constexpr Vec3<double> toDVec() const { return to<double>(); }
    //! Converts to int, towards zero.
    MDPRIM_INLINE constexpr Vec3<int> toIVec() const { return to<int>(); }

    //! Adds any vector of three.
    template<typename V = Vec3, detail::IfVec3Operands<Vec3, V> = 0>
    MDPRIM_INLINE constexpr Vec3& operator+=(const V& other)
    {
        return detail::addVector<false>(*this, detail::toVec3(other));
    }
    //! Subtracts any vector of three.
    template<typename V = Vec3, detail::IfVec3Operands<Vec3, V> = 0>
    MDPRIM_INLINE constexpr Vec3& operator-=(const V& other)
    {
        return detail::addVector<true>(*this, detail::toVec3(other));
    }
    //! Multiplies each component by \p factor, which may be one of them.
    template<typename S, detail::IfFactor<T, S> = 0>
    MDPRIM_INLINE constexpr Vec3& operator*=(S factor)
    {
        const auto s = detail::asOperandOf<T>(factor);
        return *this = { T(components_[0] * s), T(components_[1] * s), T(components_[2] * s) };
    }
    //! Divides each component by \p divisor, never by way of its reciprocal.
    template<typename S, detail::IfFactor<T, S> = 0>
    MDPRIM_INLINE constexpr Vec3& operator/=(S divisor)
    {
        using Common = detail::Dividend<T, S>;
        const auto s = detail::asOperandOf<Common>(divisor);
        return *this = { T(detail::divideReal(Common(components_[0]), s)),
                         T(detail::divideReal(Common(components_[1]), s)),
                         T(detail::divideReal(Common(components_[2]), s)) };
    }

    //! Returns the vector itself.
    MDPRIM_INLINE constexpr Vec3 operator+() const { return *this; }
    //! Returns the opposite vector.
    MDPRIM_INLINE constexpr Vec3 operator-() const
    {
        return { T(-components_[0]), T(-components_[1]), T(-components_[2]) };
    }

    //! Returns the scalar product with \p b.
    MDPRIM_INLINE constexpr T dot(const Vec3& b) const
    {
        return components_[0] * b[0] + components_[1] * b[1] + components_[2] * b[2];
    }
    //! Returns the vector product with \p b.
    MDPRIM_INLINE constexpr Vec3 cross(const Vec3& b) const
    {
        const Vec3& a = *this;
        return { a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0] };
    }
    //! Returns the squared length.
    MDPRIM_INLINE constexpr T norm2() const { return dot(*this); }
    //! Returns the length, even where its square is out of range; a double for integers.
    MDPRIM_INLINE auto norm() const
    {
        if constexpr (std::is_integral_v<T>)
        {
            return toDVec().norm();
        }
        else
        {
            return detail::lengthOf(components_[0], components_[1], components_[2]);
        }
    }
    //! Returns the vector of length one in this direction, however long or short this one is.
    MDPRIM_INLINE auto unitVector() const
    {
        auto v = to<decltype(norm())>();
        if (!MDPRIM_LIKELY(detail::areOrdinary(v[0], v[1], v[2])))
        {
            v = detail::balanced(v);
        }
        return v /= detail::lengthOfOrdinary(detail::apart(v[0]), detail::apart(v[1]),
                                             detail::apart(v[2]));
    }

private:
    T components_[3];
};

//! Adds, in the wider of the two component types; in 64 bits, signed, if just one is unsigned.
template<typename A, typename B, detail::IfVec3Operands<A, B> = 0>
MDPRIM_INLINE constexpr auto operator+(const A& a, const B& b)
{
    return detail::sumOfVectors<false>(detail::toVec3(a), detail::toVec3(b));
}

//! Subtracts, in the type of the sum.
template<typename A, typename B, detail::IfVec3Operands<A, B> = 0>
MDPRIM_INLINE constexpr auto operator-(const A& a, const B& b)
{
    return detail::sumOfVectors<true>(detail::toVec3(a), detail::toVec3(b));
}

//! Folds \p b into a double3, a raw array or an engine's vector.
template<typename V, typename T, std::enable_if_t<!detail::c_isVec3<V>, int> = 0,
         detail::IfTriple<V> = 0>
MDPRIM_INLINE V& operator+=(V& a, const Vec3<T>& b)
{
    detail::writeComponents(a, detail::toVec3(a) += b);
    return a;
}

//! Takes \p b from a double3, a raw array or an engine's vector.
template<typename V, typename T, std::enable_if_t<!detail::c_isVec3<V>, int> = 0,
         detail::IfTriple<V> = 0>
MDPRIM_INLINE V& operator-=(V& a, const Vec3<T>& b)
{
    detail::writeComponents(a, detail::toVec3(a) -= b);
    return a;
}

//! Scales a vector, keeping its type.
template<typename T, typename S, detail::IfFactor<T, S> = 0>
MDPRIM_INLINE constexpr Vec3<T> operator*(const Vec3<T>& v, S factor)
{
    return detail::toVec3(v) *= factor;
}

//! Scales a vector, keeping its type.
template<typename T, typename S, detail::IfFactor<T, S> = 0>
MDPRIM_INLINE constexpr Vec3<T> operator*(S factor, const Vec3<T>& v)
{
    return detail::toVec3(v) *= factor;
}

//! Divides each component, keeping the vector's type.
template<typename T, typename S, detail::IfFactor<T, S> = 0>
MDPRIM_INLINE constexpr Vec3<T> operator/(const Vec3<T>& v, S divisor)
{
    return detail::toVec3(v) /= divisor;
}

//! Returns whether all components are equal.
template<typename A, typename B, detail::IfVec3Operands<A, B> = 0>
MDPRIM_INLINE constexpr bool operator==(const A& a, const B& b)
{
    const auto x = detail::toVec3(a);
    const auto y = detail::toVec3(b);
    return detail::areEqual(x[0], y[0]) && detail::areEqual(x[1], y[1])
           && detail::areEqual(x[2], y[2]);
}

//! Returns whether any component differs.
template<typename A, typename B, detail::IfVec3Operands<A, B> = 0>
MDPRIM_INLINE constexpr bool operator!=(const A& a, const B& b)
{
    return !(a == b);
}

//! Returns the scalar product.
template<typename T>
MDPRIM_INLINE constexpr T dot(const Vec3<T>& a, const Vec3<T>& b)
{
    return a.dot(b);
}

//! Returns the vector product.
template<typename T>
MDPRIM_INLINE constexpr Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b)
{
    return a.cross(b);
}

//! Returns the squared length.
template<typename T>
MDPRIM_INLINE constexpr T norm2(const Vec3<T>& v)
{
    return v.norm2();
}

//! Returns the length.
template<typename T>
MDPRIM_INLINE auto norm(const Vec3<T>& v)
{
    return v.norm();
}

//! Returns the vector of length one in the direction of \p v.
template<typename T>
MDPRIM_INLINE auto unitVector(const Vec3<T>& v)
{
    return v.unitVector();
}

//! Multiplies component by component.
template<typename T>
MDPRIM_INLINE constexpr Vec3<T> scaleByVector(const Vec3<T>& a, const Vec3<T>& b)
{
    return { a[0] * b[0], a[1] * b[1], a[2] * b[2] };
}

//! Returns the smaller of each pair of components.
template<typename T>
MDPRIM_INLINE constexpr Vec3<T> elementWiseMin(const Vec3<T>& a, const Vec3<T>& b)
{
    return { b[0] < a[0] ? b[0] : a[0], b[1] < a[1] ? b[1] : a[1], b[2] < a[2] ? b[2] : a[2] };
}

//! Returns the larger of each pair of components.
template<typename T>
MDPRIM_INLINE constexpr Vec3<T> elementWiseMax(const Vec3<T>& a, const Vec3<T>& b)
{
    return { a[0] < b[0] ? b[0] : a[0], a[1] < b[1] ? b[1] : a[1], a[2] < b[2] ? b[2] : a[2] };
}

//! Returns the vector from position \p b to position \p a, in plain numbers, for pair kernels.
template<typename T>
MDPRIM_INLINE constexpr Vec3<T> difference(const Vec3<DoubleWord<T>>& a,
                                           const Vec3<DoubleWord<T>>& b)
{
    return { difference(a[0], b[0]), difference(a[1], b[1]), difference(a[2], b[2]) };
}

//! Views an array of vectors as an array of raw arrays. \p vectors may be null.
template<typename T>
MDPRIM_INLINE typename Vec3<T>::RawArray* as_rvec_array(Vec3<T>* vectors)
{
    return reinterpret_cast<typename Vec3<T>::RawArray*>(vectors);
}

//! Views an array of constant vectors as an array of raw arrays. \p vectors may be null.
template<typename T>
MDPRIM_INLINE const typename Vec3<T>::RawArray* as_rvec_array(const Vec3<T>* vectors)
{
    return reinterpret_cast<const typename Vec3<T>::RawArray*>(vectors);
}

//! Writes `(x,y,z)`.
template<typename Char, typename Traits, typename T>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& stream,
                                             const Vec3<T>& v)
{
    const auto width = stream.width(0);
    for (std::size_t i = 0; i < 3; ++i)
    {
        (stream << (i == 0 ? '(' : ',')).width(width);
        stream << v[i];
    }
    return stream << ')';
}

#ifdef _OPENMP
// clang-format off
#    pragma omp declare reduction(+ : Vec3<int>, Vec3<float>, Vec3<double>, Vec3<DoubleSingle>, Vec3<DoubleDouble> : omp_out += omp_in) initializer(omp_priv = { 0, 0, 0 })
// clang-format on
#endif

} // namespace gmx::prim

#endif
