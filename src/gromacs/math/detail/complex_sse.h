/*! \internal \file
 * \brief Divides double complex numbers with both parts in one x86 register.
 *
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_DETAIL_COMPLEX_SSE_H
#define MDPRIM_MATH_DETAIL_COMPLEX_SSE_H

#if defined(__x86_64__) && !defined(__CUDA_ARCH__)
#    define MDPRIM_HAVE_SSE_DIVISION

#    include <emmintrin.h>

#    include "gromacs/math/complex_type.h"

namespace gmx::prim::detail
{

//! Returns \p c + \p a * \p b.
inline __m128d pairFma(__m128d a, __m128d b, __m128d c)
{
    asm volatile("vfmadd231pd {%2, %1, %0|%0, %1, %2}" : "+x"(c) : "x"(a), "x"(b));
    return c;
}

//! Returns \p c - \p a * \p b.
inline __m128d pairNegatedFma(__m128d a, __m128d b, __m128d c)
{
    asm volatile("vfnmadd231pd {%2, %1, %0|%0, %1, %2}" : "+x"(c) : "x"(a), "x"(b));
    return c;
}

/*! \brief Does what divideAfterLooking() does, to the bit.
 *
 * Returns false unless the processor has FMA, and each part is within 2^\p Limit of one.
 */
template<int Limit>
inline __attribute__((always_inline)) bool divideInPairs(Complex<double> z, Complex<double> w,
                                                         Complex<double>& result)
{
    const __m128d top = _mm_set_pd(z.imag(), z.real());
    const __m128d bottom = _mm_set_pd(w.imag(), w.real());
    const __m128i leading =
            _mm_castps_si128(_mm_shuffle_ps(_mm_castpd_ps(top), _mm_castpd_ps(bottom), 0xdd));
    // An unsigned comparison with both ends, as one signed comparison.
    constexpr auto c_shift = static_cast<int>(0x80000000U - 2 * leadingBitsOfPower<double>(-Limit));
    constexpr auto c_end = static_cast<int>(2 * leadingBitsOfPower<double>(Limit) + c_shift - 1);
    const __m128i shifted = _mm_add_epi32(_mm_add_epi32(leading, leading), _mm_set1_epi32(c_shift));
    if (!MDPRIM_LIKELY(_mm_movemask_epi8(_mm_cmpgt_epi32(shifted, _mm_set1_epi32(c_end))) == 0
                       && __builtin_cpu_supports("fma")))
    {
        return false;
    }
    const __m128d c = _mm_unpacklo_pd(bottom, bottom);
    const __m128d d = _mm_unpackhi_pd(bottom, bottom);
    const __m128d upperSign =
            _mm_castsi128_pd(_mm_set_epi32(static_cast<int>(0x80000000U), 0, 0, 0));
    const __m128d turned = _mm_xor_pd(_mm_shuffle_pd(top, top, 1), upperSign);
    const __m128d product = _mm_mul_pd(turned, d);
    const __m128d numerator =
            _mm_sub_pd(pairFma(top, c, product), pairNegatedFma(turned, d, product));
    const __m128d quotient = _mm_div_pd(numerator, pairFma(c, c, _mm_mul_pd(d, d)));
    result = { _mm_cvtsd_f64(quotient), _mm_cvtsd_f64(_mm_unpackhi_pd(quotient, quotient)) };
    return true;
}

} // namespace gmx::prim::detail

#endif

#endif
