/*! \libinternal \file
 * \brief Identities, warp shuffles and atomic sums, for reductions in users' own kernels.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_COLLECTIVES_H
#define MDPRIM_MATH_COLLECTIVES_H

#include <cstring>
#include <type_traits>

#include "gromacs/math/complex_arithmetic.h"
#include "gromacs/math/vec3.h"

namespace gmx::prim
{

//! Returns the value that a sum of \p T starts from.
template<typename T>
MDPRIM_INLINE constexpr T sumIdentity()
{
    return T{};
}

//! Returns the value that a product of real or complex numbers starts from.
template<typename T>
MDPRIM_INLINE constexpr T productIdentity()
{
    return T(1);
}

namespace detail
{

//! Makes a parameter take its type from another one.
template<typename T>
using Undeduced = std::enable_if_t<true, T>;

template<typename T>
MDPRIM_INLINE T loadRelaxed(const T* address)
{
#ifdef __CUDA_ARCH__
    return *static_cast<const volatile T*>(address);
#else
    return __atomic_load_n(address, __ATOMIC_RELAXED);
#endif
}

//! Adds to a value of 4 or 8 bytes by compare-and-swap, and returns the value before.
template<typename T, typename U>
MDPRIM_INLINE T addBySwapping(T* target, U term)
{
    using Word = std::conditional_t<sizeof(T) == 4, unsigned int, unsigned long long>;
    auto* word = reinterpret_cast<Word*>(target);
    Word seen = loadRelaxed(word);
    for (;;)
    {
        const Word expected = seen;
        const T before = bitCast<T>(expected);
        const auto after = bitCast<Word>(addInto(before, term));
#ifdef __CUDA_ARCH__
        seen = ::atomicCAS(word, expected, after);
#else
        seen = __sync_val_compare_and_swap(word, expected, after);
#endif
        if (seen == expected)
        {
            return before;
        }
    }
}

//! Adds to a double-double, holding it by a NaN in its low word, which no value has.
template<typename U>
MDPRIM_INLINE DoubleDouble addByLocking(DoubleDouble* target, U term)
{
    using Word = unsigned long long;
    constexpr Word c_held = ~Word(0) - 1;
    auto* words = reinterpret_cast<Word*>(target);
    for (;;)
    {
#ifdef __CUDA_ARCH__
        const Word low = ::atomicExch(words + 1, c_held);
#else
        const Word low = loadRelaxed(words + 1) == c_held
                                 ? c_held
                                 : __atomic_exchange_n(words + 1, c_held, __ATOMIC_SEQ_CST);
#endif
        if (low != c_held)
        {
#ifdef __CUDA_ARCH__
            __threadfence();
#endif
            const auto before = DoubleDouble::fromWords(bitCast<double>(loadRelaxed(words)),
                                                        bitCast<double>(low));
            const DoubleDouble after = addInto(before, term);
#ifdef __CUDA_ARCH__
            ::atomicExch(words, bitCast<Word>(after.high()));
            __threadfence();
            ::atomicExch(words + 1, bitCast<Word>(after.low()));
#else
            __atomic_store_n(words, bitCast<Word>(after.high()), __ATOMIC_RELAXED);
            __atomic_store_n(words + 1, bitCast<Word>(after.low()), __ATOMIC_RELEASE);
            __atomic_signal_fence(__ATOMIC_SEQ_CST);
#endif
            return before;
        }
    }
}

} // namespace detail

/*! \brief Adds \p term to a number of 4 or 8 bytes, atomically, and returns the value before.
 *
 * No term is lost among the host's threads, or among the threads of one device; the host and a
 * device must not add to one number at the same time. Nothing else is ordered by the call, and
 * a plain read is safe only once all adding is done. In a kernel this is CUDA's own atomicAdd(),
 * which flushes subnormal floats.
 */
template<typename T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
MDPRIM_INLINE T atomicAdd(T* target, detail::Undeduced<T> term)
{
    static_assert(sizeof(T) == 4 || sizeof(T) == 8, "Atomic sums need numbers of 4 or 8 bytes");
#ifdef __CUDA_ARCH__
    if constexpr (std::is_integral_v<T> && sizeof(T) == 8)
    {
        using Word = unsigned long long;
        return static_cast<T>(
                ::atomicAdd(reinterpret_cast<Word*>(target), static_cast<Word>(term)));
    }
    else
    {
        return ::atomicAdd(target, term);
    }
#else
    return detail::addBySwapping(target, term);
#endif
}

/*! \brief Adds any real \p term to a double word, atomically, and returns the value before.
 *
 * The two words change as one, so the total is that of `+=` in some order, with its full accuracy.
 * Threads that meet at one address take turns: sum within a warp first where many do.
 */
template<typename T, typename U>
MDPRIM_INLINE DoubleWord<T> atomicAdd(DoubleWord<T>* target, U term)
{
    if constexpr (std::is_same_v<T, float>)
    {
        return detail::addBySwapping(target, term);
    }
    else
    {
        return detail::addByLocking(target, term);
    }
}

//! Adds any vector of three. Each component is atomic on its own; the vector as a whole is not.
template<typename T, typename V = Vec3<T>, detail::IfTriple<V> = 0>
MDPRIM_INLINE void atomicAdd(Vec3<T>* target, const V& term)
{
    const auto components = detail::toVec3(term);
    static_assert(!std::is_integral_v<T>
                          || std::is_integral_v<typename ElementTraits<V>::Component>,
                  "Adding fractions to integers would cut them off; convert first");
    for (std::size_t i = 0; i < 3; ++i)
    {
        atomicAdd(&(*target)[i], detail::asOperandOf<T>(components[i]));
    }
}

//! Adds any complex number. Each part is atomic on its own; the number as a whole is not.
template<typename T, typename Z = Complex<T>, typename = detail::ComplexResult<Complex<T>, Z>>
MDPRIM_INLINE void atomicAdd(Complex<T>* target, const Z& term)
{
    T* parts = reinterpret_cast<T*>(target);
    atomicAdd(parts, detail::realOperand<T>(term));
    atomicAdd(parts + 1, detail::imagOperand<T>(term));
}

#if defined(__CUDACC__) || defined(DOXYGEN)

//! The mask of all lanes of a warp.
inline constexpr unsigned c_allLanes = 0xffffffffU;

namespace detail
{

template<typename T, typename Move>
__device__ __forceinline__ T shuffleWords(T value, Move move)
{
    static_assert(std::is_trivially_copyable_v<T>,
                  "Only trivially copyable values can be shuffled");
    unsigned words[(sizeof(T) + 3) / 4] = {};
    memcpy(words, &value, sizeof(T));
    for (unsigned& word : words)
    {
        word = move(word);
    }
    memcpy(static_cast<void*>(&value), words, sizeof(T));
    return value;
}

} // namespace detail

//! Returns the \p value of \p lane: `__shfl_sync` for any trivially copyable type.
template<typename T>
__device__ __forceinline__ T shuffle(T value, int lane, unsigned mask = c_allLanes, int width = 32)
{
    return detail::shuffleWords(value, [=](unsigned word)
                                { return __shfl_sync(mask, word, lane, width); });
}

//! Returns the \p value of the lane \p delta below this one, as `__shfl_up_sync` does.
template<typename T>
__device__ __forceinline__ T shuffleUp(T value, unsigned delta, unsigned mask = c_allLanes,
                                       int width = 32)
{
    return detail::shuffleWords(value, [=](unsigned word)
                                { return __shfl_up_sync(mask, word, delta, width); });
}

//! Returns the \p value of the lane \p delta above this one, as `__shfl_down_sync` does.
template<typename T>
__device__ __forceinline__ T shuffleDown(T value, unsigned delta, unsigned mask = c_allLanes,
                                         int width = 32)
{
    return detail::shuffleWords(value, [=](unsigned word)
                                { return __shfl_down_sync(mask, word, delta, width); });
}

//! Returns the \p value of the lane whose number differs in \p bits, as `__shfl_xor_sync` does.
template<typename T>
__device__ __forceinline__ T shuffleXor(T value, int bits, unsigned mask = c_allLanes,
                                        int width = 32)
{
    return detail::shuffleWords(value, [=](unsigned word)
                                { return __shfl_xor_sync(mask, word, bits, width); });
}

//! Returns the sum of \p value over the warp, by `+=`, to every lane. All 32 lanes must call it.
template<typename T>
__device__ __forceinline__ T plainWarpSum(T value)
{
    for (int bits = 16; bits > 0; bits /= 2)
    {
        value += shuffleXor(value, bits);
    }
    return value;
}

#endif

} // namespace gmx::prim

#endif
