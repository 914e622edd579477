/*! \libinternal \file
 * \brief IEEE 754 operations that no compiler flag can reorder, fuse, approximate or flush.
 *
 * Each takes float or double, and long double on the host, and rounds once, to nearest. Kernels
 * keep subnormals even under `--use_fast_math`; the host follows the process's flush mode. Host
 * compilers do not vectorise a loop that calls them.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_STRICT_ARITHMETIC_H
#define MDPRIM_MATH_STRICT_ARITHMETIC_H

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

// Sets `result`, of type T, by a PTX instruction whose operands are the variables that follow.
#define MDPRIM_PTX1(name, a)                                                                       \
    if constexpr (std::is_same_v<T, float>)                                                        \
        asm(name ".f32 %0, %1;" : "=f"(result) : "f"(a));                                          \
    else if constexpr (std::is_same_v<T, double>)                                                  \
    asm(name ".f64 %0, %1;" : "=d"(result) : "d"(a))
#define MDPRIM_PTX2(name, a, b)                                                                    \
    if constexpr (std::is_same_v<T, float>)                                                        \
        asm(name ".f32 %0, %1, %2;" : "=f"(result) : "f"(a), "f"(b));                              \
    else if constexpr (std::is_same_v<T, double>)                                                  \
    asm(name ".f64 %0, %1, %2;" : "=d"(result) : "d"(a), "d"(b))

// An SSE instruction that combines operand 1 into operand 0, encoded as the code around it is.
#ifdef __AVX__
#    define MDPRIM_SSE(name) "v" name " {%1, %0, %0|%0, %0, %1}"
#else
#    define MDPRIM_SSE(name) name " {%1, %0|%0, %1}"
#endif
//! \endcond

namespace gmx::prim
{
namespace detail
{

//! Returns \p value, of which the host's optimiser then knows nothing.
template<typename T>
MDPRIM_INLINE T opaque(T value)
{
#ifndef __CUDA_ARCH__
    if constexpr (sizeof(T) > sizeof(double))
    {
        asm("" : "+m"(value));
    }
    else
    {
#    if defined(__x86_64__)
        asm("" : "+x"(value));
#    elif defined(__aarch64__)
        asm("" : "+w"(value));
#    else
        asm("" : "+m"(value));
#    endif
    }
#endif
    return value;
}

#ifndef __CUDA_ARCH__
float libraryFma(float, float, float) noexcept __asm__("fmaf");
double libraryFma(double, double, double) noexcept __asm__("fma");
long double libraryFma(long double, long double, long double) noexcept __asm__("fmal");

//! Calls the C library's fma by address: fast-math splits a direct call into two roundings.
template<typename T>
__attribute__((noinline, cold, const)) T softwareFma(T a, T b, T c) noexcept
{
    T (*volatile function)(T, T, T) = libraryFma;
    return function(a, b, c);
}
#endif

//! The strict operations at run time, where they may be assembly.
template<typename T>
struct Instructions
{
    static_assert(std::is_floating_point_v<T>, "Strict operations take floating-point operands");

#ifdef __CUDA_ARCH__
    static MDPRIM_INLINE T add(T a, T b)
    {
        T result{};
        MDPRIM_PTX2("add.rn", a, b);
        return result;
    }
    static MDPRIM_INLINE T subtract(T a, T b)
    {
        T result{};
        MDPRIM_PTX2("sub.rn", a, b);
        return result;
    }
    static MDPRIM_INLINE T multiply(T a, T b)
    {
        T result{};
        MDPRIM_PTX2("mul.rn", a, b);
        return result;
    }
    static MDPRIM_INLINE T divide(T a, T b)
    {
        T result{};
        MDPRIM_PTX2("div.rn", a, b);
        return result;
    }
    static MDPRIM_INLINE T sqrt(T a)
    {
        T result{};
        MDPRIM_PTX1("sqrt.rn", a);
        return result;
    }
    static MDPRIM_INLINE T negate(T a)
    {
        T result{};
        MDPRIM_PTX1("neg", a);
        return result;
    }
    static MDPRIM_INLINE T abs(T a)
    {
        T result{};
        MDPRIM_PTX1("abs", a);
        return result;
    }
    static MDPRIM_INLINE T fma(T a, T b, T c)
    {
        if constexpr (std::is_same_v<T, float>)
        {
            asm("fma.rn.f32 %0, %1, %2, %0;" : "+f"(c) : "f"(a), "f"(b));
        }
        else if constexpr (std::is_same_v<T, double>)
        {
            asm("fma.rn.f64 %0, %1, %2, %0;" : "+d"(c) : "d"(a), "d"(b));
        }
        return c;
    }
    static MDPRIM_INLINE bool less(T a, T b)
    {
        if constexpr (std::is_same_v<T, float>)
        {
            int result = 0;
            asm("{.reg .pred p; setp.lt.f32 p, %1, %2; selp.b32 %0, 1, 0, p;}"
                : "=r"(result)
                : "f"(a), "f"(b));
            return result != 0;
        }
        else
        {
            return a < b;
        }
    }
    static MDPRIM_INLINE bool equal(T a, T b)
    {
        if constexpr (std::is_same_v<T, float>)
        {
            int result = 0;
            asm("{.reg .pred p; setp.eq.f32 p, %1, %2; selp.b32 %0, 1, 0, p;}"
                : "=r"(result)
                : "f"(a), "f"(b));
            return result != 0;
        }
        else
        {
            return a == b;
        }
    }
    template<typename From>
    static MDPRIM_INLINE T convert(From a)
    {
        T result{};
        if constexpr (std::is_same_v<T, float> && std::is_same_v<From, double>)
        {
            asm("cvt.rn.f32.f64 %0, %1;" : "=f"(result) : "d"(a));
        }
        else if constexpr (std::is_same_v<T, double> && std::is_same_v<From, float>)
        {
            asm("cvt.f64.f32 %0, %1;" : "=d"(result) : "f"(a));
        }
        else
        {
            result = static_cast<T>(a);
        }
        return result;
    }
#else
    // Operands are hidden too: a known zero or one would otherwise be folded away, with its sign.
    static MDPRIM_INLINE T add(T a, T b) { return opaque(opaque(a) + opaque(b)); }
    static MDPRIM_INLINE T subtract(T a, T b) { return opaque(opaque(a) - opaque(b)); }
    static MDPRIM_INLINE T multiply(T a, T b) { return opaque(opaque(a) * opaque(b)); }
    static MDPRIM_INLINE T negate(T a) { return -opaque(a); }
    static MDPRIM_INLINE bool less(T a, T b) { return __builtin_isless(opaque(a), opaque(b)); }
    static MDPRIM_INLINE bool equal(T a, T b) { return opaque(a) == opaque(b); }
    template<typename From>
    static MDPRIM_INLINE T convert(From a)
    {
        return opaque(static_cast<T>(opaque(a)));
    }
    static MDPRIM_INLINE T abs(T a)
    {
        if constexpr (std::is_same_v<T, float>)
        {
            return __builtin_fabsf(a);
        }
        else if constexpr (std::is_same_v<T, double>)
        {
            return __builtin_fabs(a);
        }
        else
        {
            return __builtin_fabsl(a);
        }
    }

    // No barrier stops a compiler from choosing an estimate for these two. They are volatile so
    // that they never run ahead of the test that guards them, and trap.
    static MDPRIM_INLINE T divide(T a, T b)
    {
#    ifdef __x86_64__
        if constexpr (std::is_same_v<T, float>)
        {
            asm volatile(MDPRIM_SSE("divss") : "+x"(a) : "x"(b));
            return a;
        }
        if constexpr (std::is_same_v<T, double>)
        {
            asm volatile(MDPRIM_SSE("divsd") : "+x"(a) : "x"(b));
            return a;
        }
#    endif
        const volatile T unshared = b;
        return opaque(opaque(a) / unshared);
    }
    static MDPRIM_INLINE T sqrt(T a)
    {
#    ifdef __x86_64__
        if constexpr (std::is_same_v<T, float>)
        {
            asm volatile(MDPRIM_SSE("sqrtss") : "+x"(a) : "x"(a));
            return a;
        }
        if constexpr (std::is_same_v<T, double>)
        {
            asm volatile(MDPRIM_SSE("sqrtsd") : "+x"(a) : "x"(a));
            return a;
        }
#    endif
        if constexpr (sizeof(T) > sizeof(double))
        {
            return opaque(__builtin_sqrtl(opaque(a)));
        }
        else
        {
            return convert(__builtin_sqrt(opaque(static_cast<double>(a))));
        }
    }

    static MDPRIM_INLINE T fma(T a, T b, T c)
    {
#    if defined(__FMA__) || defined(__aarch64__)
        if constexpr (std::is_same_v<T, float>)
        {
            return opaque(__builtin_fmaf(opaque(a), opaque(b), opaque(c)));
        }
        if constexpr (std::is_same_v<T, double>)
        {
            return opaque(__builtin_fma(opaque(a), opaque(b), opaque(c)));
        }
#    elif defined(__x86_64__)
        // A build for baseline x86-64 nearly always runs on a processor that has the instruction.
        if (MDPRIM_LIKELY(__builtin_cpu_supports("fma")))
        {
            if constexpr (std::is_same_v<T, float>)
            {
                asm volatile("vfmadd231ss {%2, %1, %0|%0, %1, %2}" : "+x"(c) : "x"(a), "x"(b));
                return c;
            }
            if constexpr (std::is_same_v<T, double>)
            {
                asm volatile("vfmadd231sd {%2, %1, %0|%0, %1, %2}" : "+x"(c) : "x"(a), "x"(b));
                return c;
            }
        }
#    endif
        return softwareFma(a, b, c);
    }
#endif
};

} // namespace detail

//! Operations that keep their IEEE 754 meaning under every compiler flag.
namespace strict
{

//! Returns \p a + \p b.
template<typename T>
MDPRIM_INLINE constexpr T add(T a, T b)
{
    return __builtin_is_constant_evaluated() ? a + b : detail::Instructions<T>::add(a, b);
}

//! Returns \p a - \p b.
template<typename T>
MDPRIM_INLINE constexpr T subtract(T a, T b)
{
    return __builtin_is_constant_evaluated() ? a - b : detail::Instructions<T>::subtract(a, b);
}

//! Returns \p a * \p b.
template<typename T>
MDPRIM_INLINE constexpr T multiply(T a, T b)
{
    return __builtin_is_constant_evaluated() ? a * b : detail::Instructions<T>::multiply(a, b);
}

//! Returns \p a / \p b.
template<typename T>
MDPRIM_INLINE constexpr T divide(T a, T b)
{
    return __builtin_is_constant_evaluated() ? a / b : detail::Instructions<T>::divide(a, b);
}

//! Returns -\p a.
template<typename T>
MDPRIM_INLINE constexpr T negate(T a)
{
    return __builtin_is_constant_evaluated() ? -a : detail::Instructions<T>::negate(a);
}

//! Returns the magnitude of \p a.
template<typename T>
MDPRIM_INLINE constexpr T abs(T a)
{
    return __builtin_is_constant_evaluated() ? (a < 0 ? -a : a + 0)
                                             : detail::Instructions<T>::abs(a);
}

//! Returns the square root of \p a.
template<typename T>
MDPRIM_INLINE T sqrt(T a)
{
    return detail::Instructions<T>::sqrt(a);
}

/*! \brief Returns \p a * \p b + \p c, rounded once.
 *
 * A constant expression has no such operation. There the product is split exactly, so the result
 * is the same when it is exact, and may otherwise differ in a near tie.
 */
template<typename T>
MDPRIM_INLINE constexpr T fma(T a, T b, T c)
{
    if (!__builtin_is_constant_evaluated())
    {
        return detail::Instructions<T>::fma(a, b, c);
    }
    constexpr int c_digits = sizeof(T) == 4 ? 24 : (sizeof(T) == 8 ? 53 : __LDBL_MANT_DIG__);
    constexpr T c_splitter = static_cast<T>((1ULL << ((c_digits + 1) / 2)) + 1);
    const T aHigh = a * c_splitter - (a * c_splitter - a);
    const T bHigh = b * c_splitter - (b * c_splitter - b);
    const T product = a * b;
    const T productError = aHigh * bHigh - product + aHigh * (b - bHigh) + (a - aHigh) * bHigh
                           + (a - aHigh) * (b - bHigh);
    const T sum = product + c;
    const T error = (product - (sum - (sum - product))) + (c - (sum - product)) + productError;
    return error == 0 ? sum : sum + error;
}

//! Returns \p a, of any arithmetic type, rounded to \p To.
template<typename To, typename From>
MDPRIM_INLINE constexpr To convert(From a)
{
    if constexpr (std::is_floating_point_v<To> && std::is_floating_point_v<From>
                  && !std::is_same_v<To, From>)
    {
        return __builtin_is_constant_evaluated() ? static_cast<To>(a)
                                                 : detail::Instructions<To>::convert(a);
    }
    else
    {
        return static_cast<To>(a);
    }
}

//! Returns \p a < \p b. Fast-math leaves the answer for a NaN open on the host.
template<typename T>
MDPRIM_INLINE constexpr bool less(T a, T b)
{
    return __builtin_is_constant_evaluated() ? a < b : detail::Instructions<T>::less(a, b);
}

//! Returns \p a == \p b. Fast-math leaves the answer for a NaN open on the host.
template<typename T>
MDPRIM_INLINE constexpr bool equal(T a, T b)
{
    return __builtin_is_constant_evaluated() ? a == b : detail::Instructions<T>::equal(a, b);
}

} // namespace strict
} // namespace gmx::prim

#undef MDPRIM_PTX1
#undef MDPRIM_PTX2

#endif
