/*! \internal \file
 * \brief Factors as the compiled BLAS sees them.
 *
 * \ingroup module_linearalgebra
 */
#ifndef MDPRIM_LINEARALGEBRA_DETAIL_FACTOR_TABLE_H
#define MDPRIM_LINEARALGEBRA_DETAIL_FACTOR_TABLE_H

#include "gromacs/gpu_utils/arrays/region.h"
#include "gromacs/linearalgebra/detail/numbers.h"

namespace gmx::prim::detail
{

//! Factors with a row for each group or array, and a column for each component.
struct FactorTable
{
    static constexpr int c_heldBytes = 64;

    const void* data; //!< Null if the factors are `held`.
    Index rows, columns;
    Index rowStride, columnStride; //!< In numbers. One column has the stride 0.
    ScalarType type;
    Device device;
    MemoryRecord* owner; //!< As in AnyArray.
    alignas(double) char held[c_heldBytes];

    //! Leaves `held` unset: clearing it would take as long as scaling a few hundred numbers.
    FactorTable(const void* first, Index rowCount, Index columnCount, Index rowStep,
                Index columnStep, ScalarType numberType, Device place,
                MemoryRecord* record = nullptr) :
        data(first), rows(rowCount), columns(columnCount), rowStride(rowStep),
        columnStride(columnCount > 1 ? columnStep : 0), type(numberType), device(place),
        owner(record)
    {}

    MDPRIM_HOST_DEVICE const void* first() const { return data != nullptr ? data : held; }
};

//! Returns one row with all of \p factors, which must lie along a single axis.
FactorTable factorRow(const AnyArray& factors);

//! Returns a row of factors for each item of \p factors.
FactorTable factorRows(const AnyArray& factors);

//! Returns where the factors lie, which is nowhere if the table holds them.
Region regionOf(const FactorTable& factors);

//! Returns the one factor in \p column of a row.
inline FactorTable columnOf(const FactorTable& factors, Index column)
{
    const char* const first = static_cast<const char*>(factors.first())
                              + column * factors.columnStride * sizeOf(factors.type);
    return { first, 1, 1, 0, 0, factors.type, factors.device };
}

} // namespace gmx::prim::detail

#endif
