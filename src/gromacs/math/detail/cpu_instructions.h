/*! \internal \file
 * \brief The strict operations on the host.
 *
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DETAIL_CPU_INSTRUCTIONS_H
#define MDPRIM_MATH_DETAIL_CPU_INSTRUCTIONS_H

#include <limits>
#include <type_traits>

#include "gromacs/math/detail/barriers.h"

#ifndef __CUDA_ARCH__

// An SSE instruction that combines operand 1 into operand 0, encoded as the code around it is.
#    ifdef __AVX__
#        define MDPRIM_SSE(name) "v" name " {%1, %0, %0|%0, %0, %1}"
#    else
#        define MDPRIM_SSE(name) name " {%1, %0|%0, %1}"
#    endif

// Binds a declaration to the C library's function of this name, as the platform spells it.
#    define MDPRIM_TEXT(tokens) #tokens
#    define MDPRIM_TEXT_OF(macro) MDPRIM_TEXT(macro)
#    define MDPRIM_C_SYMBOL(name) __asm__(MDPRIM_TEXT_OF(__USER_LABEL_PREFIX__) name)

#    if defined(MDPRIM_VECTORISABLE) && defined(__clang__)
#        pragma float_control(precise, on, push)
#    endif

namespace gmx::prim::detail
{

float libraryFma(float, float, float) noexcept MDPRIM_C_SYMBOL("fmaf");
double libraryFma(double, double, double) noexcept MDPRIM_C_SYMBOL("fma");
long double libraryFma(long double, long double, long double) noexcept MDPRIM_C_SYMBOL("fmal");

//! Calls the C library's fma by address: fast-math splits a direct call into two roundings.
template<typename T>
__attribute__((noinline, cold, const)) T softwareFma(T a, T b, T c) noexcept
{
    T (*volatile function)(T, T, T) = libraryFma;
    return function(a, b, c);
}

// Operands are fenced too: a known zero or one would otherwise be folded away, with its sign.
template<typename T>
struct Instructions
{
    static_assert(!std::is_integral_v<T> && !std::is_class_v<T>,
                  "Strict operations take floating-point operands");

    static MDPRIM_INLINE T settled(T a)
    {
        if constexpr (c_isVectorisable<T>)
        {
            return isTransparent<T>() ? fenced(a) * unknownConstant(T(1)) : a;
        }
        else
        {
            return a;
        }
    }
    static MDPRIM_INLINE T addSettled(T a, T b) { return fenced(fenced(a) + fenced(b)); }
    static MDPRIM_INLINE T subtractSettled(T a, T b) { return fenced(fenced(a) - fenced(b)); }

    // An operation that is fused already can take in no other, and costs a single instruction.
    static MDPRIM_INLINE T add(T a, T b)
    {
        if constexpr (c_isVectorisable<T> && c_compilesFma)
        {
            return fma(a, unknownConstant(T(1)), b);
        }
        else
        {
            return addSettled(settled(a), settled(b));
        }
    }
    static MDPRIM_INLINE T subtract(T a, T b)
    {
        if constexpr (c_isVectorisable<T> && c_compilesFma)
        {
            return fma(b, unknownConstant(T(-1)), a);
        }
        else
        {
            return subtractSettled(settled(a), settled(b));
        }
    }
    static MDPRIM_INLINE T multiply(T a, T b)
    {
        if constexpr (c_isVectorisable<T> && c_compilesFma)
        {
            return fma(a, b, unknownConstant(bitCast<T>(~(~Bits<T>(0) >> 1U))));
        }
        else
        {
            return settled(fenced(fenced(a) * fenced(b)));
        }
    }

    static MDPRIM_INLINE T negate(T a) { return -fenced(a); }
    static MDPRIM_INLINE bool less(T a, T b)
    {
        return __builtin_isless(fenced(a), fenced(b)) && !hidesNan(a) && !hidesNan(b);
    }
    static MDPRIM_INLINE bool equal(T a, T b)
    {
        return fenced(a) == fenced(b) && !hidesNan(a) && !hidesNan(b);
    }
    template<typename From>
    static MDPRIM_INLINE T convert(From a)
    {
        return fenced(static_cast<T>(fenced(a)));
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

    static MDPRIM_INLINE T multiplyScalars(T a, T b) { return opaque(opaque(a) * opaque(b)); }
    static MDPRIM_INLINE T divide(T a, T b)
    {
        // Division by a power of two becomes a product, which could fuse.
        return isTransparent<T>() ? settled(fenced(a) / fenced(b)) : divideScalars(a, b);
    }

    // Under fast-math no barrier stops a compiler from choosing an estimate for these two. The
    // instructions are volatile so that they never run ahead of the test that guards them, and
    // trap.
    static MDPRIM_INLINE T divideScalars(T a, T b)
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
#    ifdef __NO_MATH_ERRNO__
        if (isTransparent<T>())
        {
            return fenced(sizeof(T) == 4 ? static_cast<T>(__builtin_sqrtf(static_cast<float>(a)))
                                         : static_cast<T>(__builtin_sqrt(static_cast<double>(a))));
        }
#    endif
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
        if constexpr (c_compilesFma && std::is_same_v<T, float>)
        {
            return fenced(__builtin_fmaf(fenced(a), fenced(b), fenced(c)));
        }
        if constexpr (c_compilesFma && std::is_same_v<T, double>)
        {
            return fenced(__builtin_fma(fenced(a), fenced(b), fenced(c)));
        }
#    ifdef __x86_64__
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

private:
    //! Whether \p a is a NaN that fast-math may have made a comparison overlook.
    static MDPRIM_INLINE bool hidesNan([[maybe_unused]] T a)
    {
        if constexpr (!__FINITE_MATH_ONLY__ && !c_isVectorisable<T>)
        {
            return false;
        }
        else if constexpr (c_isLongDouble<T>)
        {
            // The product is in a double's range.
            constexpr T c_least = __LDBL_MIN__;
            return hasNanBits(opaque(static_cast<double>(multiply(a, c_least))));
        }
        else
        {
            return !isTransparent<T>() && hasNanBits(opaque(a));
        }
    }
    template<typename U>
    static MDPRIM_INLINE bool hasNanBits(U a)
    {
        return bitCast<Bits<U>>(a) << 1U > ~Bits<U>(0) << std::numeric_limits<U>::digits;
    }
};

} // namespace gmx::prim::detail

#    if defined(MDPRIM_VECTORISABLE) && defined(__clang__)
#        pragma float_control(pop)
#    endif

#endif

#endif
