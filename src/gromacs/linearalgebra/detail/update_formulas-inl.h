/*! \internal \file
 * \brief The arithmetic of the updates, for one number or for a vector of them.
 *
 * A function that takes a SIMD level's vectors must be compiled for that level. So this file has no
 * guard and no namespace: scalar_formulas.h includes it, and the CPU's kernels do for each level.
 *
 * \ingroup module_linearalgebra
 */

/*! \brief \p Lanes says how values are held.
 *
 * It has the types `Real` and `Value`, `c_isComplex`, `multiply`, `multiplyAdd`, which rounds once,
 * and `all(real)`. For complex numbers `parts(real, imag)` fills each, and `crossed` exchanges its
 * parts.
 */
template<typename Lanes>
struct UpdateFormulas
{
    using Value = typename Lanes::Value;
    using Multiplier = Coefficient<typename Lanes::Real>;

    static MDPRIM_INLINE Value times(Multiplier a, Value x)
    {
        if constexpr (Lanes::c_isComplex)
        {
            if (a.isComplex)
            {
                return Lanes::multiplyAdd(
                        Lanes::all(a.real), x,
                        Lanes::multiply(Lanes::parts(-a.imag, a.imag), Lanes::crossed(x)));
            }
        }
        return Lanes::multiply(Lanes::all(a.real), x);
    }

    static MDPRIM_INLINE Value timesPlus(Multiplier a, Value x, Value y)
    {
        if constexpr (Lanes::c_isComplex)
        {
            if (a.isComplex)
            {
                y = Lanes::multiplyAdd(Lanes::parts(-a.imag, a.imag), Lanes::crossed(x), y);
            }
        }
        return Lanes::multiplyAdd(Lanes::all(a.real), x, y);
    }

    template<Update Kind>
    static MDPRIM_INLINE Value newY([[maybe_unused]] Multiplier alpha, [[maybe_unused]] Value x,
                                    [[maybe_unused]] Multiplier beta, [[maybe_unused]] Value y)
    {
        if constexpr (Kind == Update::Scale)
        {
            return times(beta, y);
        }
        else if constexpr (Kind == Update::Add)
        {
            return timesPlus(alpha, x, y);
        }
        else if constexpr (Kind == Update::Combine)
        {
            return timesPlus(alpha, x, times(beta, y));
        }
        else
        {
            static_assert(Kind == Update::Swap, "This update needs a formula");
            return x;
        }
    }
};
