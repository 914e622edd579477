/*! \internal \file
 * \brief The processes that share a step.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_RANKS_H
#define MDPRIM_PROGRAMS_EWALD_RANKS_H

#include "gromacs/gpu_utils/stream.h"
#include "gromacs/gpu_utils/view.h"
#include "gromacs/math/exact_sum.h"

namespace gmx::prim
{
class ScatterSum;
} // namespace gmx::prim

namespace gmx::prim::ewald
{

//! One process alone. MpiRanks stands for several.
class Ranks
{
public:
    virtual ~Ranks() = default;

    virtual int index() const { return 0; }
    virtual int count() const { return 1; }
    //! Replaces each of these host values by its total over all ranks.
    virtual void sum(View<ExactSum<double>> /*sums*/) const {}
    virtual void sum(const Stream& /*stream*/, ScatterSum& /*sums*/) const {}
};

} // namespace gmx::prim::ewald

#endif
