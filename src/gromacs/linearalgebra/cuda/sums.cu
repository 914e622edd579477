#include "gromacs/linearalgebra/sums.h"

#include "gromacs/gpu_utils/tune.h"
#include "gromacs/linearalgebra/arithmetic.h"
#include "gromacs/linearalgebra/cuda/staged_factors.h"
#include "gromacs/reduction/cuda/exact_kernel.h"
#include "gromacs/reduction/cuda/walk_loops.h"

namespace gmx::prim::detail
{
namespace
{

//! Calls `use(part)` for a real number, or for each part of a complex one.
template<typename Number, typename Use>
__device__ __forceinline__ void forEachPart(Number x, Use use)
{
    if constexpr (c_hasParts<Number>)
    {
        use(x.real);
        use(x.imag);
    }
    else
    {
        use(x);
    }
}

template<typename Number>
struct Products
{
    using Range = ProductRangeOf<RealPart<Number>>;
    static constexpr int c_quantities = c_hasParts<Number> ? 2 : 1;

    Plan plan;
    bool conjugates;

    template<typename Sums>
    __device__ __forceinline__ void operator()(Sums& sums, Index /*segment*/, Team team) const
    {
        const auto add = [&](Number x, Number y, Index /*offset*/)
        {
            if constexpr (c_hasParts<Number>)
            {
                const auto imag = conjugates ? -x.imag : x.imag;
                sums.addProduct(0, x.real, y.real);
                sums.addProduct(1, x.real, y.imag);
                sums.addProduct(0, -imag, y.imag);
                sums.addProduct(1, imag, y.real);
            }
            else
            {
                sums.addProduct(0, x, y);
            }
        };
        for (Index component = 0; component < plan.components; ++component)
        {
            walkElements<2>(plan.walk, team, plan.start<const Number>(0, component),
                            plan.start<const Number>(1, component), add);
        }
    }
};

template<typename Number, Sum Kind>
struct Powers
{
    using Real = RealPart<Number>;
    using Range = std::conditional_t<Kind == Sum::Magnitudes, RangeOf<Real>, ProductRangeOf<Real>>;
    static constexpr int c_quantities = 1;

    Plan plan;
    FactorTable alphas;

    template<typename Sums>
    __device__ __forceinline__ void operator()(Sums& sums, Index /*segment*/, Team team) const
    {
        const auto addPart = [&](Real part)
        {
            if constexpr (Kind == Sum::Magnitudes)
            {
                sums.add(0, std::abs(part));
            }
            else
            {
                sums.addProduct(0, part, part);
            }
        };
        for (Index component = 0; component < plan.components; ++component)
        {
            if constexpr (Kind == Sum::ScaledSquares)
            {
                const Coefficient<Real> alpha = coefficientAt<Real>(alphas, 0, component);
                walkElements(plan.walk, team, plan.start<Number>(0, component),
                             [&](Number& x, Index /*offset*/)
                             {
                                 x = alpha.times(x);
                                 forEachPart(x, addPart);
                             });
            }
            else
            {
                walkElements(plan.walk, team, plan.start<const Number>(0, component),
                             [&](Number x, Index /*offset*/) { forEachPart(x, addPart); });
            }
        }
    }
};

template<typename Number>
void launchSum(const GpuCall& call, Sum sum, const Plan& plan, const FactorTable& alphas)
{
    const auto launch = [&](const auto& producer)
    {
        const Index steps = plan.walk.size() * bytesOf(plan.type) / tune("SUM_BYTES", 32);
        launchExactSums(call, producer, WriteSum{ call.results(), sum == Sum::Norm }, steps,
                        tune("SUM_STEPS", 2));
    };
    switch (sum)
    {
        case Sum::Products:
        case Sum::ConjugateProducts:
            return launch(Products<Number>{ plan, sum == Sum::ConjugateProducts });
        case Sum::Magnitudes: return launch(Powers<Number, Sum::Magnitudes>{ plan, alphas });
        case Sum::Squares:
        case Sum::Norm: return launch(Powers<Number, Sum::Squares>{ plan, alphas });
        case Sum::ScaledSquares: return launch(Powers<Number, Sum::ScaledSquares>{ plan, alphas });
    }
}

} // namespace

void sumOnGpu(const Stream& stream, Sum sum, const Plan& plan, const FactorTable* alpha,
              const Results& result)
{
    const GpuCall call(stream, result);
    const StagedFactors alphas(stream, alpha != nullptr ? *alpha : Factor(1).table());
    withNumberType(plan.type, [&](auto number)
                   { launchSum<decltype(number)>(call, sum, plan, alphas.table()); });
    call.finish();
}

} // namespace gmx::prim::detail
