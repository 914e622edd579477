#include "gromacs/linearalgebra/cpu/update_kernels.h"

#include <algorithm>
#include <cstdint>

#include "gromacs/gpu_utils/cpu/prefetch.h"
#include "gromacs/linearalgebra/arithmetic.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gromacs/linearalgebra/cpu/update_kernels.cpp"
#include <hwy/foreach_target.h> // Must come first.

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace gmx::prim::detail::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

template<typename Real>
using Lanes = hn::ScalableTag<Real>;

//! A Coefficient that also takes vectors of real numbers, or of interleaved complex ones.
template<typename Number>
struct Multiplier : Coefficient<RealPart<Number>>
{
    using Real = RealPart<Number>;
    using Coefficient<Real>::times;
    using Coefficient<Real>::timesPlus;

#if HWY_TARGET != HWY_SCALAR
    using Vector = hn::Vec<Lanes<Real>>;

    HWY_INLINE Vector times(Vector x) const
    {
        const Vector factor = hn::Set(Lanes<Real>(), this->real);
        return mixesParts() ? hn::MulAdd(factor, x,
                                         hn::Mul(signedImag(), hn::Reverse2(Lanes<Real>(), x)))
                            : hn::Mul(factor, x);
    }

    HWY_INLINE Vector timesPlus(Vector x, Vector y) const
    {
        return hn::MulAdd(hn::Set(Lanes<Real>(), this->real), x,
                          mixesParts() ? hn::MulAdd(signedImag(), hn::Reverse2(Lanes<Real>(), x), y)
                                       : y);
    }

private:
    HWY_INLINE bool mixesParts() const { return c_hasParts<Number> && this->isComplex; }
    HWY_INLINE Vector signedImag() const
    {
        return hn::OddEven(hn::Set(Lanes<Real>(), this->imag), hn::Set(Lanes<Real>(), -this->imag));
    }
#endif
};

template<typename Number>
struct Scale
{
    static constexpr bool c_readsX = false;
    static constexpr bool c_writesX = false;
    static constexpr bool c_hasVectorForm =
            HWY_TARGET != HWY_SCALAR && (HWY_NATIVE_FMA || !c_hasParts<Number>);

    Multiplier<Number> beta;

    template<typename Value>
    HWY_INLINE Value operator()(Value /*x*/, Value y) const
    {
        return beta.times(y);
    }
};

template<typename Number>
struct Combine
{
    static constexpr bool c_readsX = true;
    static constexpr bool c_writesX = false;
    //! Without FMA, vectors would round once more than the other back ends do.
    static constexpr bool c_hasVectorForm = HWY_NATIVE_FMA;

    Multiplier<Number> alpha, beta;

    template<typename Value>
    HWY_INLINE Value operator()(Value x, Value y) const
    {
        return alpha.timesPlus(x, beta.times(y));
    }
};

//! Combine, for a beta of 1.
template<typename Number>
struct Add
{
    static constexpr bool c_readsX = true;
    static constexpr bool c_writesX = false;
    static constexpr bool c_hasVectorForm = HWY_NATIVE_FMA;

    Multiplier<Number> alpha;

    template<typename Value>
    HWY_INLINE Value operator()(Value x, Value y) const
    {
        return alpha.timesPlus(x, y);
    }
};

struct Swap
{
    static constexpr bool c_readsX = true;
    static constexpr bool c_writesX = true;
    static constexpr bool c_hasVectorForm = HWY_TARGET != HWY_SCALAR;

    template<typename Value>
    HWY_INLINE Value operator()(Value x, Value /*y*/) const
    {
        return x;
    }
};

template<typename Number, typename Operation>
HWY_INLINE void updateOneByOne(Number* x, Index xIncrement, Number* y, Index yIncrement,
                               Index count, const Operation operation)
{
    const auto updateAt = [&](Index xOffset, Index yOffset) HWY_ATTR
    {
        const Number old = y[yOffset];
        y[yOffset] = operation(Operation::c_readsX ? x[xOffset] : old, old);
        if constexpr (Operation::c_writesX)
        {
            x[xOffset] = old;
        }
    };
    // One step for every four numbers: a chain of address additions would be the limit.
    for (; count > 4; count -= 4, x += 4 * xIncrement, y += 4 * yIncrement)
    {
        updateAt(0, 0);
        updateAt(xIncrement, yIncrement);
        updateAt(2 * xIncrement, 2 * yIncrement);
        updateAt(3 * xIncrement, 3 * yIncrement);
    }
    for (Index i = 0; i < count; ++i)
    {
        updateAt(i * xIncrement, i * yIncrement);
    }
}

//! Updates \p Count whole vectors, and loads them all before it stores the first.
template<int Count, typename Real, typename Operation>
HWY_INLINE void updateVectors(Real* x, Real* y, const Operation& operation)
{
    const Lanes<Real> lanes;
    const auto old = hn::LoadU(lanes, y);
    const auto updated = operation(Operation::c_readsX ? hn::LoadU(lanes, x) : old, old);
    if constexpr (Count > 1)
    {
        updateVectors<Count - 1>(x + hn::Lanes(lanes), y + hn::Lanes(lanes), operation);
    }
    hn::StoreU(updated, lanes, y);
    if constexpr (Operation::c_writesX)
    {
        hn::StoreU(old, lanes, x);
    }
}

#if !HWY_MEM_OPS_MIGHT_FAULT
//! Updates the lanes in \p mask, and touches no other memory.
template<typename Real, typename Mask, typename Operation>
HWY_INLINE void updateMasked(Mask mask, Real* x, Real* y, const Operation& operation)
{
    const Lanes<Real> lanes;
    const auto old = hn::MaskedLoad(mask, lanes, y);
    hn::BlendedStore(operation(Operation::c_readsX ? hn::MaskedLoad(mask, lanes, x) : old, old),
                     mask, lanes, y);
    if constexpr (Operation::c_writesX)
    {
        hn::BlendedStore(old, mask, lanes, x);
    }
}

//! Updates real numbers that are close enough to share vectors, and returns how many.
template<typename Real, typename Operation>
HWY_INLINE Index updateSpaced(Real* x, Real* y, Index increment, Index count,
                              const Operation operation)
{
    const Lanes<Real> lanes;
    const Index width = hn::Lanes(lanes);
    if (increment < 2 || 3 * increment >= width || count < 4 * width)
    {
        return 0;
    }
    HWY_ALIGN Real isElement[hn::MaxLanes(lanes)] = {};
    Index step = 0;
    for (; step * increment < width; ++step)
    {
        isElement[step * increment] = 1;
    }
    const auto mask = hn::Gt(hn::Load(lanes, isElement), hn::Zero(lanes));
    Index done = 0;
    for (; done + step < count; done += step)
    {
        updateMasked(mask, x + done * increment, y + done * increment, operation);
    }
    return done;
}
#endif

//! Updates fewer numbers than fill a vector.
template<typename Number, typename Operation>
HWY_INLINE void updateFew(Number* x, Number* y, Index count, const Operation& operation)
{
#if HWY_MEM_OPS_MIGHT_FAULT
    updateOneByOne(x, 1, y, 1, count, operation);
#else
    using Real = RealPart<Number>;
    if (count > 0)
    {
        updateMasked(hn::FirstN(Lanes<Real>(), count * (sizeof(Number) / sizeof(Real))),
                     reinterpret_cast<Real*>(x), reinterpret_cast<Real*>(y), operation);
    }
#endif
}

template<typename Number, typename Operation>
HWY_INLINE void updateContiguous(Number* x, Number* y, Index count, const Operation operation)
{
    using Real = RealPart<Number>;
    const std::size_t vectorBytes = hn::Lanes(Lanes<Real>()) * sizeof(Real);
    const Index width = vectorBytes / sizeof(Number);
    Index done = std::min<Index>(count, (0 - reinterpret_cast<std::uintptr_t>(y)) % vectorBytes
                                                / sizeof(Number));
    updateFew(x, y, done, operation);
    const auto updateFours = [&](Prefetch order) HWY_ATTR __attribute__((always_inline))
    {
        for (; done + 4 * width <= count; done += 4 * width)
        {
            prefetchAfter(order, y + done, 4 * vectorBytes);
            prefetchAfter(Operation::c_readsX ? order : Prefetch::None, x + done, 4 * vectorBytes);
            updateVectors<4>(reinterpret_cast<Real*>(x + done), reinterpret_cast<Real*>(y + done),
                             operation);
        }
    };
    // Within a core's own caches prefetching gains nothing, and would reach into the next thread's
    // lines.
    constexpr Index c_bytesInOwnCaches = Index{ 1 } << 20;
    const Index bytes = count * Index{ sizeof(Number) };
    bytes <= c_bytesInOwnCaches ? updateFours(Prefetch::None)
                                : updateFours(prefetchForArray(bytes));
    for (; done + width <= count; done += width)
    {
        updateVectors<1>(reinterpret_cast<Real*>(x + done), reinterpret_cast<Real*>(y + done),
                         operation);
    }
    updateFew(x + done, y + done, count - done, operation);
}

template<typename Number, typename Operation>
HWY_INLINE void update(const Line& x, const Line& y, const Operation operation)
{
    auto* const xs = static_cast<Number*>(x.data);
    auto* const ys = static_cast<Number*>(y.data);
    Index done = 0;
    if constexpr (Operation::c_hasVectorForm)
    {
        if (x.increment == y.increment && std::abs(y.increment) == 1)
        {
            const Index lowest = y.increment < 0 ? 1 - y.count : 0;
            updateContiguous(xs + lowest, ys + lowest, y.count, operation);
            return;
        }
#if !HWY_MEM_OPS_MIGHT_FAULT
        if constexpr (!c_hasParts<Number>)
        {
            done = x.increment == y.increment
                           ? updateSpaced(xs, ys, y.increment, y.count, operation)
                           : 0;
        }
#endif
    }
    updateOneByOne(xs + done * x.increment, x.increment, ys + done * y.increment, y.increment,
                   y.count - done, operation);
}

template<typename Number>
HWY_INLINE Multiplier<Number> multiplierOf(const FactorTable& table, Index column)
{
    return { coefficientAt<RealPart<Number>>(table, 0, column) };
}

template<typename Number>
HWY_NOINLINE void scaleAs(const FactorTable& alpha, Index column, const Line& x)
{
    update<Number>(x, x, Scale<Number>{ multiplierOf<Number>(alpha, column) });
}

template<typename Number>
HWY_NOINLINE void combineAs(const FactorTable& alphas, const FactorTable* betas, Index column,
                            const Line& x, const Line& y)
{
    const Multiplier<Number> alpha = multiplierOf<Number>(alphas, column);
    const Multiplier<Number> beta = betas != nullptr ? multiplierOf<Number>(*betas, column)
                                                     : Multiplier<Number>{ { 1, 0, false } };
    if (beta.real == 1 && !beta.isComplex)
    {
        update<Number>(x, y, Add<Number>{ alpha });
    }
    else
    {
        update<Number>(x, y, Combine<Number>{ alpha, beta });
    }
}

template<typename Number>
HWY_NOINLINE void swapAs(const Line& x, const Line& y)
{
    update<Number>(x, y, Swap());
}

void scaleAny(NumberType type, const FactorTable& alpha, Index column, const Line& x)
{
    withNumberType(type, [&](auto number) { scaleAs<decltype(number)>(alpha, column, x); });
}

void combineAny(NumberType type, const FactorTable& alpha, const FactorTable* beta, Index column,
                const Line& x, const Line& y)
{
    withNumberType(type,
                   [&](auto number) { combineAs<decltype(number)>(alpha, beta, column, x, y); });
}

void swapAny(NumberType type, const Line& x, const Line& y)
{
    withNumberType(type, [&](auto number) { swapAs<decltype(number)>(x, y); });
}

} // namespace gmx::prim::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gmx::prim::detail
{

HWY_EXPORT(scaleAny);
HWY_EXPORT(combineAny);
HWY_EXPORT(swapAny);

void scaleLine(NumberType type, const FactorTable& alpha, Index column, const Line& x)
{
    HWY_DYNAMIC_DISPATCH(scaleAny)(type, alpha, column, x);
}

void combineLines(NumberType type, const FactorTable& alpha, const FactorTable* beta, Index column,
                  const Line& x, const Line& y)
{
    HWY_DYNAMIC_DISPATCH(combineAny)(type, alpha, beta, column, x, y);
}

void swapLines(NumberType type, const Line& x, const Line& y)
{
    HWY_DYNAMIC_DISPATCH(swapAny)(type, x, y);
}

} // namespace gmx::prim::detail
#endif
