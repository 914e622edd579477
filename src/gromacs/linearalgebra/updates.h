/*! \internal \file
 * \brief What each back end implements for the routines that write to an array.
 */
#ifndef MDPRIM_LINEARALGEBRA_UPDATES_H
#define MDPRIM_LINEARALGEBRA_UPDATES_H

#include "gromacs/linearalgebra/entry_points.h"
#include "gromacs/linearalgebra/plan.h"

namespace gmx::prim::detail
{

enum class Update
{
    Scale,   //!< y = beta y
    Combine, //!< y = alpha x + beta y
    Swap
};

//! The first operand of the plan is y, and the second x.
void updateOnCpu(Update update, const Plan& plan, const FactorTable& alpha,
                 const FactorTable& beta);
void updateOnGpu(const Stream& stream, Update update, const Plan& plan, const FactorTable& alpha,
                 const FactorTable& beta);

//! Rows of numbers, and the group of each.
struct GroupedItems
{
    void* data;
    Layout layout;
    NumberType type;
    //! A GPU takes no data to mean that all are in group 0.
    Operand groups;
};

void scaleItemsOnCpu(const GroupedItems& items, const FactorTable& alphas);
void scaleItemsOnGpu(const Stream& stream, const GroupedItems& items, const FactorTable& alphas);

//! The arrays hold \p size numbers in all.
void scaleBatchOnCpu(const Batch& batch, Index size, const FactorTable& alphas);
void scaleBatchOnGpu(const Stream& stream, const Batch& batch, const FactorTable& alphas);

//! Returns the one factor in \p column of a row.
inline FactorTable columnOf(const FactorTable& factors, Index column)
{
    const char* const first = static_cast<const char*>(factors.first())
                              + column * factors.columnStride * bytesOf(factors.type);
    return { first, 1, 1, 0, 0, factors.type, factors.device };
}

} // namespace gmx::prim::detail

#endif
