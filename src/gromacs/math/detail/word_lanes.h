/*! \internal \file
 * \brief Adds vectors of double-singles with their three components in one x86 register.
 *
 * Compilers do not vectorise across an array of six interleaved words. This needs no help from
 * them, so it holds under any flags.
 *
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DETAIL_WORD_LANES_H
#define MDPRIM_MATH_DETAIL_WORD_LANES_H

#if defined(__x86_64__) && !defined(__CUDA_ARCH__)
#    define MDPRIM_HAVE_WORD_LANES

#    include <emmintrin.h>

#    include "gromacs/math/detail/word_operations.h"

namespace gmx::prim::detail
{

using FloatLanes = float __attribute__((vector_size(16)));

template<>
inline constexpr bool c_isLanes<FloatLanes> = true;

inline __attribute__((always_inline)) FloatLanes lanesOf(const float (&words)[3])
{
    // g++ would put a zero in the spare lane by way of memory.
    return opaque(FloatLanes{ words[0], words[1], words[2], words[2] });
}

inline __attribute__((always_inline)) DoubleWord<FloatLanes> lanesOf(const DoubleSingle (&words)[3])
{
    const __m128 xy = _mm_loadu_ps(reinterpret_cast<const float*>(words));
    const __m128 z = _mm_castsi128_ps(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(words + 2)));
    return DoubleWord<FloatLanes>::fromWords(_mm_shuffle_ps(xy, z, 0x88),
                                             _mm_shuffle_ps(xy, z, 0xdd));
}

//! Returns a bit for each lane that fails WordSum::isOrdinary().
inline __attribute__((always_inline)) int unusualLanes(FloatLanes x, FloatLanes y)
{
    // Doubled, a word has its exponent field in its top byte.
    const __m128i a = _mm_castps_si128(x);
    const __m128i b = _mm_castps_si128(y);
    constexpr int c_limit = leadingBitsOfPower<float>(Format<float>::c_maxExponent - 1) >> 23U;
    const __m128i larger = _mm_max_epu8(_mm_add_epi32(a, a), _mm_add_epi32(b, b));
    return _mm_movemask_ps(_mm_castsi128_ps(_mm_subs_epu8(larger, _mm_set1_epi8(c_limit - 128))));
}

//! Sets \p sum to \p x + \p y or \p x - \p y, to the bit, or returns false if they are not
//! ordinary.
template<bool Subtracts, typename Y>
inline __attribute__((always_inline)) bool sumInLanes(const DoubleSingle (&x)[3], const Y (&y)[3],
                                                      DoubleSingle (&sum)[3])
{
    const DoubleWord<FloatLanes> a = lanesOf(x);
    const auto b = Subtracts ? negated(lanesOf(y)) : lanesOf(y);
    if (!MDPRIM_LIKELY(unusualLanes(a.high(), highOf(b)) == 0))
    {
        return false;
    }
    const DoubleWord<FloatLanes> c = WordSum::refine(a, b, WordSum::lead(a.high(), highOf(b)));
    _mm_storeu_ps(reinterpret_cast<float*>(sum), _mm_unpacklo_ps(c.high(), c.low()));
    _mm_storel_epi64(reinterpret_cast<__m128i*>(sum + 2),
                     _mm_castps_si128(_mm_unpackhi_ps(c.high(), c.low())));
    return true;
}

} // namespace gmx::prim::detail

#endif

#endif
