/*! \libinternal \file
 * \brief A reciprocal for pair loops: the same bits everywhere, and no branch.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_RECIPROCAL_H
#define MDPRIM_MATH_RECIPROCAL_H

#include "gromacs/math/float_format.h"
#include "gromacs/math/strict_arithmetic.h"

namespace gmx::prim::strict
{

/*! \brief Returns 1 / \p x, rounded once. A subnormal operand or result counts as zero.
 *
 * On a GPU it takes four instructions, where a division takes twice as many and a branch.
 */
MDPRIM_INLINE float reciprocal(float x)
{
#ifdef __CUDA_ARCH__
    // One Newton step rounds the estimate rightly. At zero and infinity its error is no number.
    float result = 0;
    asm("{.reg .f32 r, e; rcp.approx.ftz.f32 r, %1; neg.f32 e, %1; fma.rn.ftz.f32 e, e, r, "
        "0f3F800000;"
        " min.f32 e, e, 0f3F000000; fma.rn.ftz.f32 %0, r, e, r;}"
        : "=f"(result)
        : "f"(x));
    return result;
#else
    const auto flushed = [](float value)
    {
        const std::uint32_t bits = detail::bitsOf(value);
        return detail::fromBits<float>(bits & ((bits & 0x7f800000U) == 0 ? 0x80000000U : ~0U));
    };
    return flushed(divide(1.0F, flushed(x)));
#endif
}

} // namespace gmx::prim::strict

#endif
