/*! \internal \file
 * \brief What each back end implements for the routines that write to an array.
 */
#ifndef MDPRIM_LINEARALGEBRA_DETAIL_UPDATES_H
#define MDPRIM_LINEARALGEBRA_DETAIL_UPDATES_H

#include "gromacs/linearalgebra/detail/entry_points.h"
#include "gromacs/linearalgebra/detail/plan.h"

namespace gmx::prim::detail
{

//! The first operand of the plan is y, and the second x. A factor that \p kind does not use is
//! null.
void updateOnCpu(Update kind, const BlasPlan& plan, const FactorTable* alpha,
                 const FactorTable* beta);
void updateOnGpu(const Stream& stream, Update kind, const BlasPlan& plan, const FactorTable* alpha,
                 const FactorTable* beta);

//! Rows of numbers, and the group of each.
struct GroupedItems
{
    void* data;
    Layout layout;
    ScalarType type;
    //! A GPU takes null to mean that all are in group 0.
    void* groups = nullptr;
    Layout groupLayout = {};
    ScalarType groupType = ScalarType::Int32;
};

void scaleItemsOnCpu(const GroupedItems& items, const FactorTable& alphas);
void scaleItemsOnGpu(const Stream& stream, const GroupedItems& items, const FactorTable& alphas);

//! One of the views of a batch, which is not empty.
struct BatchMember
{
    Index index;
    Index count;
    //! See lineOf().
    Line line;
    ByteRange hull;
    //! It lies in stretches of `width` bytes, which are `pitch` apart. A pitch of 0 means one.
    Index pitch, width;
    //! For the search for overlaps.
    Index phase;
};

//! Neighbours in memory are neighbours here.
struct BatchMembers
{
    const BatchMember* first;
    const BatchMember* end;
    //! The numbers in all.
    Index size;
    ScalarType type;
};

void scaleBatchOnCpu(const ViewBatch& batch, const BatchMembers& members,
                     const FactorTable& alphas);
void scaleBatchOnGpu(const Stream& stream, const ViewBatch& batch, const FactorTable& alphas);

} // namespace gmx::prim::detail

#endif
