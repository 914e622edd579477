/*! \internal \file
 * \brief Sums a functor's terms exactly on the CPU.
 */
#ifndef MDPRIM_REDUCTION_EXACT_CPU_FUNCTOR_SUM_H
#define MDPRIM_REDUCTION_EXACT_CPU_FUNCTOR_SUM_H

#include <algorithm>
#include <utility>

#include "gromacs/reduction/detail/segment_loop.h"
#include "gromacs/reduction/exact/cpu/exact_terms.h"
#include "gromacs/reduction/exact/cpu/sum_array.h"
#include "gromacs/reduction/exact/sum_results.h"

namespace gmx::prim::detail
{

//! Calls `add(sums, segment, begin, end)` on parts of each segment, and writes the sums.
template<typename Scalar>
void sumSegmentsOnCpu(const SegmentTable& segments,
                      FunctionRef<void(SumArray&, Index, Index, Index)> add,
                      const Results& results);

//! Written out in full, so that the terms stay in registers at any level of optimisation.
template<typename Terms, typename Buffer, int... Quantity>
void storeColumn(const Terms& terms, Buffer& buffer, Index column,
                 std::integer_sequence<int, Quantity...> /*all*/)
{
    ((buffer[Quantity][column] = terms[Quantity]), ...);
}

template<typename Terms, typename Functor>
void sumFunctorOnCpu(const SegmentTable& segments, const Functor& functor, const Results& results)
{
    using Scalar = ComponentOf<Terms>;
    const auto add = [&functor](SumArray& sums, Index segment, Index begin, Index end)
    {
        // The buffer stays in L1, and its rows are not a multiple of 4 kB apart.
        constexpr int c_quantities = c_componentsOf<Terms>;
        constexpr int c_length = std::min<int>(1024, (1536 / sizeof(Terms)) * 16);
        alignas(64) Scalar buffer[c_quantities][c_length + 16];
        for (Index first = begin; first < end; first += c_length)
        {
            const Index count = end - first < c_length ? end - first : c_length;
            for (Index i = 0; i < count; ++i)
            {
                const auto terms = readComponents<Terms>(functor(segment, first + i));
                storeColumn(terms, buffer, i, std::make_integer_sequence<int, c_quantities>());
            }
            for (int quantity = 0; quantity < c_quantities; ++quantity)
            {
                addRows(sums, quantity, 1, buffer[quantity], count);
            }
        }
    };
    sumSegmentsOnCpu<Scalar>(segments, add, results);
}

} // namespace gmx::prim::detail

#endif
