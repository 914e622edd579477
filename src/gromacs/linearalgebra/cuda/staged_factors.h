/*! \internal \file
 * \brief Brings factors within a kernel's reach.
 */
#ifndef MDPRIM_LINEARALGEBRA_CUDA_STAGED_FACTORS_H
#define MDPRIM_LINEARALGEBRA_CUDA_STAGED_FACTORS_H

#include "gromacs/gpu_utils/arrays/allocation.h"
#include "gromacs/gpu_utils/stream.h"
#include "gromacs/linearalgebra/factor.h"

namespace gmx::prim::detail
{

//! A few of the host's factors travel with the launch; more are uploaded.
class StagedFactors
{
public:
    StagedFactors(const Stream& stream, const FactorTable& factors);

    //! Returns the table to pass as a `__grid_constant__` parameter, while this object lives.
    const FactorTable& table() const { return table_; }

private:
    FactorTable table_;
    Allocation uploaded_;
};

} // namespace gmx::prim::detail

#endif
