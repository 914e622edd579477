#include "gromacs/linearalgebra/cpu/sum_kernels.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "gromacs/reduction/cpu/exact_terms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gromacs/linearalgebra/cpu/sum_kernels.cpp"
#include <hwy/foreach_target.h> // Must come first.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gmx::prim::detail::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

//! Returns the address of the buffer after that at \p values, which need not exist.
template<typename Real>
HWY_INLINE const void* nextBuffer(const Real* values)
{
    return reinterpret_cast<const void*>(
            reinterpret_cast<std::uintptr_t>(values)
            + c_termsPerBuffer * sizeof(Real)); // NOLINT(performance-no-int-to-ptr)
}

//! A product of floats is a double.
HWY_NOINLINE void addProducts(SumRef sum, const float* x, const float* y, int count,
                              Upcoming upcoming)
{
    HWY_ALIGN double terms[c_termsPerBuffer];
#pragma omp simd
    for (int i = 0; i < count; ++i)
    {
        terms[i] = static_cast<double>(x[i]) * static_cast<double>(y[i]);
    }
    addTerms(sum, terms, count, upcoming);
}

//! A product of doubles is two, unless it overflows or its error underflows.
HWY_NOINLINE void addProducts(SumRef sum, const double* x, const double* y, int count,
                              [[maybe_unused]] Upcoming upcoming)
{
    int done = 0;
#if HWY_NATIVE_FMA
    const hn::ScalableTag<double> lanes;
    const int width = static_cast<int>(hn::Lanes(lanes));
    const auto zero = hn::Zero(lanes);
    const auto least = hn::Set(lanes, 0x1p-960);
    const auto infinity = hn::Set(lanes, std::numeric_limits<double>::infinity());
    HWY_ALIGN double products[c_termsPerBuffer];
    HWY_ALIGN double errors[c_termsPerBuffer];
    for (; done + width <= count; done += width)
    {
        const auto a = hn::LoadU(lanes, x + done);
        const auto b = hn::LoadU(lanes, y + done);
        const auto product = hn::Mul(a, b);
        const auto magnitude = hn::Abs(product);
        const auto isOrdinary = hn::And(hn::Ge(magnitude, least), hn::Lt(magnitude, infinity));
        hn::Store(hn::IfThenElseZero(isOrdinary, product), lanes, products + done);
        hn::Store(hn::IfThenElseZero(isOrdinary, hn::MulSub(a, b, product)), lanes, errors + done);
        if (HWY_UNLIKELY(!hn::AllTrue(lanes, isOrdinary)))
        {
            const auto isZero =
                    hn::And(hn::Eq(product, zero), hn::Or(hn::Eq(a, zero), hn::Eq(b, zero)));
            for (int i = done; i < done + width && !hn::AllTrue(lanes, hn::Or(isOrdinary, isZero));
                 ++i)
            {
                if (products[i] == 0)
                {
                    sum.addProduct(x[i], y[i]);
                }
            }
        }
    }
    addTerms(sum, products, done, { upcoming.first, nullptr, upcoming.bytesPerTerm });
    addTerms(sum, errors, done, { upcoming.second, nullptr, upcoming.bytesPerTerm });
#endif
    for (; done < count; ++done)
    {
        sum.addProduct(x[done], y[done]);
    }
}

//! Each part of a complex dot product is a real one, with the parts of y rearranged.
template<typename Real>
void addComplexProducts(SumArray& sums, bool conjugates, const Real* x, const Real* y, int count,
                        Upcoming upcoming)
{
    HWY_ALIGN Real forReal[c_termsPerBuffer];
    HWY_ALIGN Real forImag[c_termsPerBuffer];
    const Real sign = conjugates ? -1 : 1;
    for (int i = 0; i < count; i += 2)
    {
        forReal[i] = y[i];
        forReal[i + 1] = -sign * y[i + 1];
        forImag[i] = y[i + 1];
        forImag[i + 1] = sign * y[i];
    }
    addProducts(sums[0], x, forReal, count,
                { upcoming.first, upcoming.first, upcoming.bytesPerTerm });
    addProducts(sums[1], x, forImag, count,
                { upcoming.second, upcoming.second, upcoming.bytesPerTerm });
}

template<typename Real>
void addMagnitudes(SumRef sum, const Real* x, int count, Upcoming upcoming)
{
    HWY_ALIGN Real terms[c_termsPerBuffer];
#pragma omp simd
    for (int i = 0; i < count; ++i)
    {
        terms[i] = std::abs(x[i]);
    }
    addTerms(sum, terms, count, upcoming);
}

template<typename Real>
void addReals(SumArray& sums, Sum sum, bool areParts, const Real* x, const Real* y, Index count)
{
    for (Index done = 0; done < count; done += c_termsPerBuffer)
    {
        const int length = static_cast<int>(std::min<Index>(count - done, c_termsPerBuffer));
        const Upcoming upcoming = { nextBuffer(x + done), nextBuffer(y + done), sizeof(Real) };
        if (sum == Sum::Magnitudes)
        {
            addMagnitudes(sums[0], x + done, length, upcoming);
        }
        else if (areParts && (sum == Sum::Products || sum == Sum::ConjugateProducts))
        {
            addComplexProducts(sums, sum == Sum::ConjugateProducts, x + done, y + done, length,
                               upcoming);
        }
        else
        {
            addProducts(sums[0], x + done, y + done, length, upcoming);
        }
    }
}

void addAny(SumArray& sums, Sum sum, NumberType type, const void* x, const void* y, Index count)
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

void addContiguous(SumArray& sums, Sum sum, NumberType type, const void* x, const void* y,
                   Index count)
{
    HWY_DYNAMIC_DISPATCH(addAny)(sums, sum, type, x, y, count);
}

} // namespace gmx::prim::detail
#endif
