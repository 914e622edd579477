/*! \internal \file
 * \brief Holds a functor's terms until there are enough for SIMD.
 *
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_EXACT_CPU_TERM_COLUMNS_H
#define MDPRIM_REDUCTION_EXACT_CPU_TERM_COLUMNS_H

#include <algorithm>
#include <utility>

#include "gromacs/math/detail/components.h"
#include "gromacs/reduction/detail/loop_store.h"
#include "gromacs/reduction/exact/cpu/exact_terms.h"

namespace gmx::prim::detail
{

//! One row for each quantity. It stays in L1, and its rows are not a multiple of 4 kB apart.
template<typename Terms>
struct TermColumns
{
    static constexpr int c_quantities = c_componentsOf<Terms>;
    static constexpr int c_length = std::min<int>(1024, (1536 / sizeof(Terms)) * 16);
    static constexpr int c_pitch = c_length + 16;

    using Scalar = ComponentOf<Terms>;

    alignas(64) StoredBits<Scalar> rows[c_quantities][c_pitch];

    //! For a loop in the library.
    const Scalar* row(int quantity) const
    {
        const void* first = rows[quantity];
        asm volatile("" : "+r"(first) : : "memory");
        return static_cast<const Scalar*>(first);
    }

    template<typename Returned>
    __attribute__((always_inline)) void store(Index column, const Returned& returned)
    {
        storeEach(column, readComponents<Terms>(returned),
                  std::make_integer_sequence<int, c_quantities>());
    }

    void addTo(SumArray& sums, Index columns) const
    {
        for (int quantity = 0; quantity < c_quantities; ++quantity)
        {
            addRows(sums, quantity, 1, row(quantity), columns);
        }
    }

private:
    //! Written out in full, so that the terms stay in registers at any level of optimisation.
    template<int... Quantity>
    __attribute__((always_inline)) void storeEach(Index column, const Terms& terms,
                                                  std::integer_sequence<int, Quantity...> /*all*/)
    {
        ((rows[Quantity][column] = static_cast<StoredBits<Scalar>>(bitsOf(terms[Quantity]))), ...);
    }
};

} // namespace gmx::prim::detail

#endif
