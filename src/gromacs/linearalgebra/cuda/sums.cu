#include "gromacs/linearalgebra/detail/sums.h"

#include "gromacs/gpu_utils/cuda/staged_results.h"
#include "gromacs/linearalgebra/cuda/lines.h"
#include "gromacs/linearalgebra/cuda/staged_factors.h"
#include "gromacs/linearalgebra/detail/scalar_formulas.h"
#include "gromacs/reduction/exact/cuda/exact_kernel.h"

namespace gmx::prim::detail
{
namespace
{

//! Calls `use(part)` for a real number, or for each part of a complex one.
template<typename Number, typename Use>
__device__ __forceinline__ void forEachPart(Number x, Use use)
{
    if constexpr (c_isComplexPair<Number>)
    {
        use(x.real);
        use(x.imag);
    }
    else
    {
        use(x);
    }
}

//! Makes the terms of a sum of \p Kind from \p Source, which is Lines or any BlasPlan.
template<BlasSum Kind, typename Number, typename Source>
struct BlasTerms
{
    using Real = RealPart<Number>;
    using X = std::conditional_t<Kind == BlasSum::ScaledSquares, Number, const Number>;
    using Range =
            std::conditional_t<Kind == BlasSum::Magnitudes, RangeOf<Real>, ProductRangeOf<Real>>;
    static constexpr bool c_isDot = Kind == BlasSum::Products;
    static constexpr int c_quantities = c_isDot && c_isComplexPair<Number> ? 2 : 1;

    Source source;
    FactorTable alphas;
    bool conjugates;

    template<typename Sums>
    __device__ __forceinline__ void operator()(Sums& sums, Index /*segment*/,
                                               [[maybe_unused]] Team team) const
    {
        if constexpr (std::is_same_v<Source, Lines>)
        {
            walkLines<c_isDot ? 2 : 4, c_isDot, X, const Number>(source, adder(sums, 0), sums);
        }
        else
        {
            for (Index component = 0; component < source.components; ++component)
            {
                walkElements<c_isComplexPair<Number> ? 2 : 4>(
                        source.walk, team, source.template start<X>(0, component),
                        source.template start<const Number>(1, component), adder(sums, component),
                        sums);
            }
        }
    }

    template<typename Sums>
    __device__ __forceinline__ auto adder(Sums& sums, Index component) const
    {
        const Coefficient<Real> alpha = coefficientAt<Real>(alphas, 0, component);
        return [this, &sums, alpha](Number& x, const Number& y, Index /*offset*/)
                       __attribute__((always_inline)) { add(sums, alpha, x, y); };
    }

    template<typename Sums>
    __device__ __forceinline__ void add(Sums& sums, [[maybe_unused]] Coefficient<Real> alpha,
                                        Number& x, [[maybe_unused]] const Number& y) const
    {
        if constexpr (c_quantities == 2)
        {
            const Real imag = conjugates ? -x.imag : x.imag;
            sums.addProduct(0, x.real, y.real);
            sums.addProduct(1, x.real, y.imag);
            sums.addProduct(0, -imag, y.imag);
            sums.addProduct(1, imag, y.real);
        }
        else if constexpr (c_isDot)
        {
            sums.addProduct(0, x, y);
        }
        else if constexpr (Kind == BlasSum::Magnitudes)
        {
            forEachPart(x, [&](Real part) { sums.add(0, std::abs(part)); });
        }
        else
        {
            if constexpr (Kind == BlasSum::ScaledSquares)
            {
                x = ScalarFormulas<Number>::times(alpha, x);
            }
            forEachPart(x, [&](Real part) { sums.addProduct(0, part, part); });
        }
    }
};

template<BlasSum Kind, typename Number>
__device__ void prefetchTerms(const BlasTerms<Kind, Number, Lines>& terms)
{
    prefetchStretch<Kind == BlasSum::Products ? 2 : 1, Number>(terms.source);
}

template<BlasSum Kind, typename Number>
void launchTerms(const GpuCall& call, BlasSum sum, const BlasPlan& plan, const FactorTable& alphas,
                 const Results& results)
{
    const BlasSumWriter finish = { results, sum == BlasSum::Norm };
    const bool conjugates = sum == BlasSum::ConjugateProducts;
    // Only a dot product or a complex factor needs the parts of a complex number together.
    constexpr bool c_splitsParts =
            c_isComplexPair<Number> && (Kind == BlasSum::Magnitudes || Kind == BlasSum::Squares);
    std::optional<Lines> lines = linesOf(plan);
    if (!lines || (c_splitsParts && !lines->areContiguous()))
    {
        launchExactSums(call, BlasTerms<Kind, Number, BlasPlan>{ plan, alphas, conjugates }, finish,
                        plan.walk.size() * sizeOf(plan.type) / c_packetBytes, 2);
        return;
    }
    using Loaded = std::conditional_t<c_splitsParts, RealPart<Number>, Number>;
    using Producer = BlasTerms<Kind, Loaded, Lines>;
    lines->y.count = lines->x.count *= c_splitsParts ? 2 : 1;
    const auto kernel = exactSumKernel<Producer, BlasSumWriter>;
    const Index wave = lines->blocksFor(call, kernel, sizeof(Loaded));
    // Many short blocks keep the memory busier where it is written too.
    constexpr Index c_leastSteps = 8 * c_blockThreads;
    constexpr Index c_mostWaves = Kind == BlasSum::ScaledSquares ? 8 : 1;
    const Index waves =
            std::clamp<Index>(lines->steps(sizeof(Loaded)) / (wave * c_leastSteps), 1, c_mostWaves);
    const unsigned blocks = lines->share(waves * wave, sizeof(Loaded));
    call.launch(kernel, blocks, Producer{ *lines, alphas, conjugates }, finish, Index{ 0 },
                scratchFor<Producer>(call, blocks));
}

template<typename Number>
void launchSum(const GpuCall& call, BlasSum sum, const BlasPlan& plan, const FactorTable& alphas,
               const Results& results)
{
    switch (sum)
    {
        case BlasSum::Products:
        case BlasSum::ConjugateProducts:
            return launchTerms<BlasSum::Products, Number>(call, sum, plan, alphas, results);
        case BlasSum::Magnitudes:
            return launchTerms<BlasSum::Magnitudes, Number>(call, sum, plan, alphas, results);
        case BlasSum::Squares:
        case BlasSum::Norm:
            return launchTerms<BlasSum::Squares, Number>(call, sum, plan, alphas, results);
        case BlasSum::ScaledSquares:
            return launchTerms<BlasSum::ScaledSquares, Number>(call, sum, plan, alphas, results);
    }
}

} // namespace

void sumOnGpu(const Stream& stream, BlasSum sum, const BlasPlan& plan, const FactorTable* alpha,
              const Results& result)
{
    const GpuCall call(stream);
    const StagedResults staged(stream, result);
    const StagedFactors alphas(stream, alpha != nullptr ? *alpha : Factor(1).table());
    visitType<BlasTypes>(
            plan.type, [&](auto number)
            { launchSum<decltype(number)>(call, sum, plan, alphas.table(), staged.table()); });
    staged.deliver();
}

} // namespace gmx::prim::detail
