#include "gromacs/linearalgebra/cpu/sum_kernels.h"

#include <cmath>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gromacs/linearalgebra/cpu/sum_kernels.cpp"
#include <hwy/foreach_target.h> // Must come first.

#include "gromacs/reduction/exact/cpu/simd_sum-inl.h"

HWY_BEFORE_NAMESPACE();
namespace gmx::prim::detail::HWY_NAMESPACE
{

enum class Pairing
{
    Squares,
    Reals,
    //! Even positions give the real part of a complex product, and odd ones the imaginary.
    Complex
};

//! The source of exact products: one double for floats, and two for doubles.
template<typename Real, Pairing Pairs>
struct Products : PlainSource
{
    static constexpr int c_digits = 2 * Format<Real>::c_digits;
    static constexpr Index c_bytesPerPosition = (Pairs == Pairing::Squares ? 1 : 2) * sizeof(Real);
    static constexpr int c_termsPerLoad = Pairs == Pairing::Complex ? 2 : 1;
    static constexpr bool c_hasErrors = std::is_same_v<Real, double>;
    static constexpr bool c_hasVectorForm =
            (HWY_NATIVE_FMA || !c_hasErrors) && (HWY_TARGET != HWY_SCALAR || c_termsPerLoad == 1);
    //! The error of a smaller product may be less than any double.
    static constexpr double c_leastProduct = 0x1p-960;

    const Real* x;
    const Real* y;
    //! Multiplies the imaginary parts of x.
    Real imagSign = 1;

    template<typename Add>
    HWY_INLINE void load(Index position, const Add& add)
    {
        loadFactors(position, [&](Terms a, Terms b) HWY_ATTR { multiply(a, b, add); });
    }

    template<typename Use>
    HWY_INLINE void loadFactors(Index position, const Use& use) const
    {
        const Terms a = loadAsDoubles(x + position);
        const Terms b = Pairs == Pairing::Squares ? a : loadAsDoubles(y + position);
        if constexpr (Pairs != Pairing::Complex)
        {
            use(a, b);
        }
#if HWY_TARGET != HWY_SCALAR
        else
        {
            const Doubles lanes;
            const Terms signs = hn::OddEven(hn::Set(lanes, imagSign), hn::Set(lanes, -imagSign));
            use(hn::DupEven(a), b);
            use(hn::Mul(hn::DupOdd(a), signs), hn::Reverse2(lanes, b));
        }
#endif
    }

    HWY_INLINE void prefetch(Prefetch order, Index position) const
    {
        prefetchNumbers(order, x, position);
        if constexpr (Pairs != Pairing::Squares)
        {
            prefetchNumbers(order, y, position);
        }
    }

    void addOne(SumRef sum, Index position) const
    {
        if constexpr (Pairs == Pairing::Complex)
        {
            sum.addProduct(x[position & ~1], y[position]);
            sum.addProduct((position % 2 == 0 ? -imagSign : imagSign) * x[position | 1],
                           y[position ^ 1]);
        }
        else
        {
            sum.addProduct(x[position], y[position]);
        }
    }

private:
    template<typename Add>
    HWY_INLINE void multiply(Terms a, Terms b, const Add& add)
    {
        const Terms product = hn::Mul(a, b);
        if constexpr (c_hasErrors)
        {
            const Doubles lanes;
            const auto isTiny = hn::Lt(hn::Abs(product), hn::Set(lanes, c_leastProduct));
            if (HWY_UNLIKELY(!hn::AllFalse(lanes, isTiny)))
            {
                const auto hasZero = hn::Or(hn::Eq(a, hn::Zero(lanes)), hn::Eq(b, hn::Zero(lanes)));
                hasUnderflow |= !hn::AllFalse(lanes, hn::AndNot(hasZero, isTiny));
            }
            add(hn::MulSub(a, b, product), Error());
        }
        add(product, Rounded());
    }
};

template<typename Real, Pairing Pairs>
void addProducts(SumArray& array, const Products<Real, Pairs>& products, Index count)
{
    const SumsInTurn sums = { array, 0, Pairs == Pairing::Complex ? 2 : 1 };
    if constexpr (Products<Real, Pairs>::c_hasVectorForm)
    {
        addAll(sums, products, count);
    }
    else
    {
        for (Index position = 0; position < count; ++position)
        {
            products.addOne(sums.at(position), position);
        }
    }
}

template<typename Real>
void addReals(SumArray& sums, BlasSum sum, bool areParts, const Real* x, const Real* y, Index count)
{
    if (sum == BlasSum::Magnitudes)
    {
        addAll({ sums, 0, 1 }, Values<Real, true>{ {}, x }, count);
    }
    else if (areParts && (sum == BlasSum::Products || sum == BlasSum::ConjugateProducts))
    {
        const Real imagSign = sum == BlasSum::ConjugateProducts ? -1 : 1;
        addProducts<Real, Pairing::Complex>(sums, { {}, x, y, imagSign }, count);
    }
    else if (x == y)
    {
        addProducts<Real, Pairing::Squares>(sums, { {}, x, x }, count);
    }
    else
    {
        addProducts<Real, Pairing::Reals>(sums, { {}, x, y }, count);
    }
}

void addAny(SumArray& sums, BlasSum sum, ScalarType type, const void* x, const void* y, Index count)
{
    const Index reals = isComplex(type) ? 2 * count : count;
    if (isDouble(type))
    {
        addReals(sums, sum, isComplex(type), static_cast<const double*>(x),
                 static_cast<const double*>(y), reals);
    }
    else
    {
        addReals(sums, sum, isComplex(type), static_cast<const float*>(x),
                 static_cast<const float*>(y), reals);
    }
}

} // namespace gmx::prim::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gmx::prim::detail
{

HWY_EXPORT(addAny);

void addContiguous(SumArray& sums, BlasSum sum, ScalarType type, const void* x, const void* y,
                   Index count)
{
    HWY_DYNAMIC_DISPATCH(addAny)(sums, sum, type, x, y, count);
}

} // namespace gmx::prim::detail
#endif
