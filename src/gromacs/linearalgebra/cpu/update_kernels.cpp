#include "gromacs/linearalgebra/cpu/update_kernels.h"

#include <algorithm>
#include <cstdint>

#include "gromacs/gpu_utils/cpu/prefetch.h"
#include "gromacs/linearalgebra/detail/scalar_formulas.h"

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

#include "gromacs/linearalgebra/detail/update_formulas-inl.h"

//! A vector of real numbers, or of interleaved complex ones.
template<typename Number>
struct ManyNumbers
{
    using Real = RealPart<Number>;
    using Value = hn::Vec<Lanes<Real>>;
    static constexpr bool c_isComplex = c_isComplexPair<Number>;

    static HWY_INLINE Value all(Real real) { return hn::Set(Lanes<Real>(), real); }
    static HWY_INLINE Value multiply(Value a, Value b) { return hn::Mul(a, b); }
    static HWY_INLINE Value multiplyAdd(Value a, Value b, Value c) { return hn::MulAdd(a, b, c); }
#if HWY_TARGET != HWY_SCALAR
    static HWY_INLINE Value parts(Real real, Real imag)
    {
        return hn::OddEven(all(imag), all(real));
    }
    static HWY_INLINE Value crossed(Value a) { return hn::Reverse2(Lanes<Real>(), a); }
#endif
};

template<Update Kind, typename Number>
struct Updater
{
    static constexpr UpdateTraits c_traits = traitsOf(Kind);
    static constexpr bool c_readsX = c_traits.readsX;
    static constexpr bool c_writesX = c_traits.writesX;
    static constexpr bool c_fuses =
            c_traits.usesAlpha || (c_traits.usesBeta && c_isComplexPair<Number>);
    //! Without FMA, vectors would round once more than the other back ends do.
    static constexpr bool c_hasVectorForm =
            HWY_TARGET != HWY_SCALAR && (HWY_NATIVE_FMA || !c_fuses);

    Coefficient<RealPart<Number>> alpha, beta;

    template<typename Value>
    HWY_INLINE Value operator()(Value x, Value y) const
    {
        using Held = std::conditional_t<std::is_same_v<Value, Number>, OneNumber<Number>,
                                        ManyNumbers<Number>>;
        return UpdateFormulas<Held>::template newY<Kind>(alpha, x, beta, y);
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
    if (count < width)
    {
        updateFew(x, y, count, operation);
        return;
    }
    Index done = (0 - reinterpret_cast<std::uintptr_t>(y)) % vectorBytes / sizeof(Number);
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
    const Index bytes = count * Index{ sizeof(Number) };
    bytes <= c_alwaysCachedBytes || bytes <= cacheSizes().ownArray()
            ? updateFours(Prefetch::None)
            : updateFours(prefetchForArray(bytes));
    for (; done + width <= count; done += width)
    {
        updateVectors<1>(reinterpret_cast<Real*>(x + done), reinterpret_cast<Real*>(y + done),
                         operation);
    }
    updateFew(x + done, y + done, count - done, operation);
}

template<typename Number, typename Operation>
HWY_INLINE void updateLine(const Line& x, const Line& y, const Operation operation)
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
        if constexpr (!c_isComplexPair<Number>)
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

template<Update Kind, typename Number>
void updateLineAs([[maybe_unused]] const FactorTable* alpha, const Line& x,
                  [[maybe_unused]] const FactorTable* beta, const Line& y,
                  [[maybe_unused]] Index column)
{
    Updater<Kind, Number> updater = {};
    if constexpr (traitsOf(Kind).usesAlpha)
    {
        updater.alpha = coefficientAt<RealPart<Number>>(*alpha, 0, column);
    }
    if constexpr (traitsOf(Kind).usesBeta)
    {
        updater.beta = coefficientAt<RealPart<Number>>(*beta, 0, column);
    }
    updateLine<Number>(traitsOf(Kind).readsX ? x : y, y, updater);
}

LineUpdater pickUpdater(Update kind, ScalarType type)
{
    return visitUpdate(
            kind,
            [type](auto tag)
            {
                return visitType<BlasTypes>(
                        type, [](auto number) -> LineUpdater
                        { return updateLineAs<decltype(tag)::value, decltype(number)>; });
            });
}

} // namespace gmx::prim::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gmx::prim::detail
{

HWY_EXPORT(pickUpdater);

LineUpdater lineUpdater(Update kind, ScalarType type)
{
    return HWY_DYNAMIC_DISPATCH(pickUpdater)(kind, type);
}

} // namespace gmx::prim::detail
#endif
