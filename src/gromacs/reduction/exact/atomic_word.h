/*! \internal \file
 * \brief Relaxed atomic operations on plain 64-bit words, on the host and in kernels.
 */
#ifndef MDPRIM_REDUCTION_EXACT_ATOMIC_WORD_H
#define MDPRIM_REDUCTION_EXACT_ATOMIC_WORD_H

#include <cstdint>

#include "gromacs/math/strict_arithmetic.h"

namespace gmx::prim::detail
{

//! Adds modulo 2^64, and returns the old value.
MDPRIM_INLINE std::int64_t addToWord(std::int64_t* word, std::int64_t amount)
{
#ifdef __CUDA_ARCH__
    __builtin_assume(__isGlobal(word));
    return static_cast<std::int64_t>(::atomicAdd(reinterpret_cast<unsigned long long*>(word),
                                                 static_cast<unsigned long long>(amount)));
#else
    return __atomic_fetch_add(word, amount, __ATOMIC_RELAXED);
#endif
}

MDPRIM_INLINE void setWordBits(std::int64_t* word, std::int64_t bits)
{
#ifdef __CUDA_ARCH__
    ::atomicOr(reinterpret_cast<unsigned long long*>(word), static_cast<unsigned long long>(bits));
#else
    __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
#endif
}

//! Returns \p a + \p b modulo the range of their signed type.
template<typename T>
MDPRIM_INLINE T wrappingSum(T a, T b)
{
    return static_cast<T>(static_cast<std::make_unsigned_t<T>>(a)
                          + static_cast<std::make_unsigned_t<T>>(b));
}

//! Returns whether \p a + \p b leaves the range of their signed type.
template<typename T>
MDPRIM_INLINE bool sumWraps(T a, T b)
{
    return ((wrappingSum(a, b) ^ a) & (wrappingSum(a, b) ^ b)) < 0;
}

} // namespace gmx::prim::detail

#endif
