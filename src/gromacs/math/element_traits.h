/*! \libinternal \file
 * \brief Recognises any class that is laid out as N scalars, whoever wrote it.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_ELEMENT_TRAITS_H
#define MDPRIM_MATH_ELEMENT_TRAITS_H

#include <cstddef>
#include <type_traits>
#include <utility>

namespace gmx::prim
{
namespace detail
{

template<typename T>
using Plain = std::remove_cv_t<std::remove_reference_t<T>>;

template<typename From, typename To>
using LikeConst = std::conditional_t<std::is_const_v<From>, const To, To>;

//! Orders overloads: the highest rank that is well formed wins.
template<int N>
struct Rank : Rank<N - 1>
{};
template<>
struct Rank<0>
{};

//! What the members of a class say that it holds. A count of 0 leaves that to its size.
template<typename S, int N, bool IsComplex = false, bool IsInOrder = true>
struct Members
{
    using Type = Plain<S>;
    static constexpr int c_count = N;
    static constexpr bool c_isComplex = IsComplex;
    static constexpr bool c_isInOrder = IsInOrder;
};

//! Whether the members, given as their types and offsets, have one type and follow each other.
template<typename First, typename... Others, typename... Offsets>
constexpr bool areConsecutive(Offsets... offsets)
{
    std::size_t index = 0;
    return (std::is_same_v<First, Others> && ...) && ((offsets == sizeof(First) * index++) && ...);
}

template<typename T>
using IfStandardLayout = std::enable_if_t<std::is_standard_layout_v<T>, int>;

template<typename T, typename = decltype(std::declval<const T&>().imag())>
auto membersOf(Rank<5>) -> Members<typename T::value_type, 2, true>;

template<typename T, IfStandardLayout<T> = 0>
auto membersOf(Rank<4>)
        -> Members<decltype(T::x), 4, false,
                   areConsecutive<decltype(T::x), decltype(T::y), decltype(T::z), decltype(T::w)>(
                           offsetof(T, x), offsetof(T, y), offsetof(T, z), offsetof(T, w))>;

template<typename T, IfStandardLayout<T> = 0>
auto membersOf(Rank<3>) -> Members<decltype(T::x), 3, false,
                                   areConsecutive<decltype(T::x), decltype(T::y), decltype(T::z)>(
                                           offsetof(T, x), offsetof(T, y), offsetof(T, z))>;

template<typename T, IfStandardLayout<T> = 0>
auto membersOf(Rank<2>)
        -> Members<decltype(T::x), 2, false,
                   areConsecutive<decltype(T::x), decltype(T::y)>(offsetof(T, x), offsetof(T, y))>;

template<typename T>
auto membersOf(Rank<1>) -> Members<decltype(std::declval<const T&>()[0]), 0>;

template<typename T>
auto membersOf(Rank<0>) -> Members<T, 1>;

//! Whether a const \p T hands out writable elements, as a pointer or a span does.
template<typename T, typename = void>
inline constexpr bool c_refersElsewhere = std::is_pointer_v<T>;
template<typename T>
inline constexpr bool c_refersElsewhere<
        T, std::enable_if_t<std::is_class_v<T>
                            && std::is_same_v<decltype(std::declval<T&>()[0]),
                                              decltype(std::declval<const T&>()[0])>>> =
        std::is_reference_v<decltype(std::declval<T&>()[0])>;

} // namespace detail

/*! \libinternal
 * \brief Says how \p T is laid out.
 *
 * A vector is an array, a class with `operator[]`, or a class with the members x, y (z, w). A
 * complex number has `value_type` and `imag()`. Either must be trivially copyable, have standard
 * layout and hold nothing but its components. Any other type counts as one component of itself.
 */
template<typename T>
struct ElementTraits
{
private:
    using Value = std::remove_cv_t<T>;
    using Found = decltype(detail::membersOf<Value>(detail::Rank<5>{}));
    static constexpr std::size_t c_bytes = sizeof(typename Found::Type);
    static constexpr int c_fitting = static_cast<int>(sizeof(Value) / c_bytes);
    static constexpr bool c_isComposite =
            !std::is_same_v<typename Found::Type, Value> && !detail::c_refersElsewhere<Value>
            && std::is_trivially_copyable_v<Value> && std::is_standard_layout_v<Value>
            && Found::c_isInOrder && sizeof(Value) % c_bytes == 0
            && (Found::c_count == 0 || Found::c_count == c_fitting);

public:
    //! The type of one component, or of one part of a complex number.
    using Component = std::conditional_t<c_isComposite, typename Found::Type, Value>;
    //! How many components fill the type.
    static constexpr int c_components = c_isComposite ? c_fitting : 1;
    //! Whether the two components are a real and an imaginary part.
    static constexpr bool c_isComplex = c_isComposite && Found::c_isComplex;
    //! Whether the type is a vector.
    static constexpr bool c_isVector = c_isComposite && !Found::c_isComplex;
};

} // namespace gmx::prim

#endif
