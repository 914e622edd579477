/*! \internal \file
 * \brief Where the SIMD exact sums get their terms, and which sums those go to.
 *
 * A source makes terms from the numbers at a position. It derives from PlainSource, and has
 * - `c_digits`, the most bits that a term and its error span, and `c_bytesPerPosition`;
 * - `load(position, add)`, which calls `add(terms, Rounded())` and perhaps `add(errors, Error())`;
 * - `prefetch(order, position)`, and `addOne(sum, position)`, which takes any number.
 *
 * A source with errors makes products. It sets its `hasUnderflow` if an error may have been lost,
 * and has `loadFactors(position, use)`, which calls `use(a, b)`.
 *
 * Highway includes this once for each SIMD level.
 */
#if defined(MDPRIM_REDUCTION_EXACT_CPU_TERM_SOURCES_INL_H) == defined(HWY_TARGET_TOGGLE)
#    ifdef MDPRIM_REDUCTION_EXACT_CPU_TERM_SOURCES_INL_H
#        undef MDPRIM_REDUCTION_EXACT_CPU_TERM_SOURCES_INL_H
#    else
#        define MDPRIM_REDUCTION_EXACT_CPU_TERM_SOURCES_INL_H
#    endif

#    include <cmath>
#    include <cstdint>
#    include <type_traits>

#    include <hwy/highway.h>

#    include "gromacs/gpu_utils/cpu/prefetch.h"
#    include "gromacs/reduction/exact/cpu/sum_array.h"

HWY_BEFORE_NAMESPACE();
namespace gmx::prim::detail::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

constexpr int c_maxLanes = 8;
using Doubles = hn::CappedTag<double, c_maxLanes>;
using Integers = hn::RebindToUnsigned<Doubles>;
using Terms = hn::Vec<Doubles>;

using Rounded = std::false_type;
//! The rounding errors of the same load's terms. They lie below the first cut.
using Error = std::true_type;

struct PlainSource
{
    static constexpr int c_termsPerLoad = 1;
    static constexpr bool c_hasErrors = false;

    bool hasUnderflow = false;
};

HWY_INLINE Terms loadAsDoubles(const double* numbers)
{
    return hn::LoadU(Doubles(), numbers);
}

HWY_INLINE Terms loadAsDoubles(const float* numbers)
{
    return hn::PromoteTo(Doubles(), hn::LoadU(hn::Rebind<float, Doubles>(), numbers));
}

//! Asks for the numbers well after the vector at \p position, once for each cache line.
template<typename T>
HWY_INLINE void prefetchNumbers(Prefetch order, const T* numbers, Index position)
{
    if (static_cast<std::size_t>(position) % (c_lineBytes / sizeof(T)) < hn::Lanes(Doubles()))
    {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the end of the array.
        prefetchAfter(order, reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(numbers)
                                                           + position * sizeof(T)));
    }
}

//! The source of numbers as they are, or of their magnitudes.
template<typename T, bool TakesMagnitudes = false>
struct Values : PlainSource
{
    static constexpr int c_digits = Format<T>::c_digits;
    static constexpr Index c_bytesPerPosition = sizeof(T);

    const T* values;

    template<typename Add>
    HWY_INLINE void load(Index position, const Add& add) const
    {
        const Terms terms = loadAsDoubles(values + position);
        add(TakesMagnitudes ? hn::Abs(terms) : terms, Rounded());
    }
    HWY_INLINE void prefetch(Prefetch order, Index position) const
    {
        prefetchNumbers(order, values, position);
    }
    void addOne(SumRef sum, Index position) const
    {
        sum.add(termOf(TakesMagnitudes ? std::abs(values[position]) : values[position]));
    }
};

//! Vectors at evenly spaced positions.
struct VectorBlock
{
    Index first, step;
    int vectors;
    //! Where prefetching starts. It goes through the positions in order, whatever the step.
    Index ahead = 0;
    Prefetch order = Prefetch::None;
};

//! The number at a position belongs to the sum `first + position % count`.
struct SumsInTurn
{
    SumArray& array;
    int first, count;

    SumRef at(Index position) const
    {
        return array[first + (count == 1 ? 0 : static_cast<int>(position % count))];
    }
};

} // namespace gmx::prim::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
