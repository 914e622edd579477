/*! \internal \file
 * \brief What each back end implements for the routines that write to an array.
 */
#ifndef MDPRIM_LINEARALGEBRA_UPDATES_H
#define MDPRIM_LINEARALGEBRA_UPDATES_H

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

} // namespace gmx::prim::detail

#endif
