/*! \internal \file
 * \brief Keeps host compilers from rewriting arithmetic, at the least cost that their flags allow.
 *
 * Where the flags let a compiler reorder or approximate, every value passes through an empty asm
 * statement, and no loop vectorises. Otherwise its one liberty is to fuse a product into a sum. A
 * factor of one that it cannot see stops that, and vectorises like any other factor.
 *
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DETAIL_BARRIERS_H
#define MDPRIM_MATH_DETAIL_BARRIERS_H

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "gromacs/math/host_device.h"

//! \cond
#define MDPRIM_INLINE MDPRIM_HOST_DEVICE inline __attribute__((always_inline))
#ifdef __CUDACC__
#    define MDPRIM_OUT_OF_LINE MDPRIM_HOST_DEVICE __noinline__
#else
#    define MDPRIM_OUT_OF_LINE __attribute__((noinline))
#endif
#define MDPRIM_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), true)

// Set where strict arithmetic is left in the vectoriser's sight. g++ reports every unsafe flag.
// Clang hides some, against which it has a fence and a pragma.
#if defined(__x86_64__) && defined(__OPTIMIZE__) && !defined(__CUDA_ARCH__)
#    if !defined(__clang__) && __GCC_IEC_559 > 0
#        define MDPRIM_VECTORISABLE
#    elif __clang_major__ >= 14 && !__FINITE_MATH_ONLY__ && !defined(__CUDACC__)                   \
            && !defined(__INTEL_LLVM_COMPILER)
#        define MDPRIM_VECTORISABLE
#    endif
#endif
//! \endcond

namespace gmx::prim::detail
{

template<typename T>
inline constexpr bool c_isLongDouble = std::is_same_v<T, long double>;

//! Whether loops of strict operations on \p T can vectorise in this file.
template<typename T>
#ifdef MDPRIM_VECTORISABLE
constexpr bool c_isVectorisable = std::is_same_v<T, float> || std::is_same_v<T, double>;
#else
constexpr bool c_isVectorisable = false;
#endif

//! Whether the host compiler may emit fused multiply-adds in this file.
#if defined(__FMA__) || defined(__aarch64__)
constexpr bool c_compilesFma = true;
#else
constexpr bool c_compilesFma = false;
#endif

//! The unsigned integer that is as wide as a float or a double.
template<typename T>
using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template<typename To, typename From>
MDPRIM_INLINE To bitCast(const From& from)
{
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(static_cast<void*>(&to), &from, sizeof(To));
    return to;
}

#if defined(__x86_64__)
#    define MDPRIM_FLOAT_PLACE "+x"
#elif defined(__aarch64__)
#    define MDPRIM_FLOAT_PLACE "+w"
#else
#    define MDPRIM_FLOAT_PLACE "+m"
#endif

//! Returns \p value, of which the host's optimiser then knows nothing.
template<typename T>
MDPRIM_INLINE T opaque(T value)
{
#ifndef __CUDA_ARCH__
    if constexpr (c_isLongDouble<T>)
    {
        asm("" : "+m"(value));
    }
    else
    {
        asm("" : MDPRIM_FLOAT_PLACE(value));
    }
#endif
    return value;
}

//! Like opaque(), but no earlier call can stand in for this one.
template<typename T>
MDPRIM_INLINE T pinned(T value)
{
#if defined(__clang__) && !defined(__CUDA_ARCH__)
    // Only clang would compute ahead of a test what can trap.
    if constexpr (!c_isLongDouble<T>)
    {
        asm volatile("" : MDPRIM_FLOAT_PLACE(value));
        return value;
    }
#endif
    return opaque(value);
}

#undef MDPRIM_FLOAT_PLACE

inline constexpr char c_anyObject = 0;

//! Returns \p value, as a loop invariant that the optimiser cannot fold where loops vectorise.
template<typename T>
MDPRIM_INLINE T unknownConstant(T value)
{
#ifdef MDPRIM_VECTORISABLE
    if constexpr (c_isVectorisable<T>)
    {
#    if !defined(__clang__) && __GNUC__ <= 14
        // These versions see through it only after they have fused, so scalar code pays nothing.
        const auto zero =
                static_cast<const char*>(__builtin_assume_aligned(&c_anyObject, 1)) - &c_anyObject;
#    else
        const auto zero = reinterpret_cast<std::uintptr_t>(&c_anyObject) >> 63U;
#    endif
        value = bitCast<T>(bitCast<Bits<T>>(value) ^ static_cast<Bits<T>>(zero));
    }
#endif
    return value;
}

//! Whether the calling function may show its operations on \p T to the optimiser.
template<typename T>
MDPRIM_INLINE bool isTransparent()
{
#if defined(MDPRIM_VECTORISABLE) && !defined(__clang__)
    // A pragma or an attribute can turn on fast-math for one function, and then this folds.
    const float one = unknownConstant(1.0F);
    return c_isVectorisable<T> && !__builtin_constant_p((one + 2) - one);
#else
    return c_isVectorisable<T>;
#endif
}

//! Returns \p value, which is opaque() wherever the flags let the compiler reorder.
template<typename T>
MDPRIM_INLINE T fenced(T value)
{
    if constexpr (c_isVectorisable<T>)
    {
#if defined(MDPRIM_VECTORISABLE) && defined(__clang__)
        return __arithmetic_fence(value);
#else
        return isTransparent<T>() ? value : opaque(value);
#endif
    }
    else
    {
        return opaque(value);
    }
}

} // namespace gmx::prim::detail

#endif
