/*! \internal \file
 * \brief The strict operations in a kernel, as PTX, which no flag of nvcc's changes.
 *
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DETAIL_GPU_INSTRUCTIONS_H
#define MDPRIM_MATH_DETAIL_GPU_INSTRUCTIONS_H

#include <type_traits>

#include "gromacs/math/detail/barriers.h"

#ifdef __CUDA_ARCH__

// Sets `result`, of type T, by a PTX instruction whose operands are the variables that follow.
#    define MDPRIM_PTX1(name, a)                                                                   \
        if constexpr (std::is_same_v<T, float>)                                                    \
            asm(name ".f32 %0, %1;" : "=f"(result) : "f"(a));                                      \
        else if constexpr (std::is_same_v<T, double>)                                              \
        asm(name ".f64 %0, %1;" : "=d"(result) : "d"(a))
#    define MDPRIM_PTX2(name, a, b)                                                                \
        if constexpr (std::is_same_v<T, float>)                                                    \
            asm(name ".f32 %0, %1, %2;" : "=f"(result) : "f"(a), "f"(b));                          \
        else if constexpr (std::is_same_v<T, double>)                                              \
        asm(name ".f64 %0, %1, %2;" : "=d"(result) : "d"(a), "d"(b))

namespace gmx::prim::detail
{

template<typename T>
struct Instructions
{
    static_assert(std::is_floating_point_v<T>, "Strict operations take floating-point operands");

    static MDPRIM_INLINE T settled(T a) { return a; }
    static MDPRIM_INLINE T addSettled(T a, T b) { return add(a, b); }
    static MDPRIM_INLINE T subtractSettled(T a, T b) { return subtract(a, b); }
    static MDPRIM_INLINE T multiplyScalars(T a, T b) { return multiply(a, b); }
    static MDPRIM_INLINE T divideScalars(T a, T b) { return divide(a, b); }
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
};

} // namespace gmx::prim::detail

#    undef MDPRIM_PTX1
#    undef MDPRIM_PTX2

#endif

#endif
