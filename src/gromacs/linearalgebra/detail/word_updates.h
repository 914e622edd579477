/*! \internal \file
 * \brief The updates of double-singles: their arithmetic, and what each back end implements.
 *
 * \ingroup module_linearalgebra
 */
#ifndef MDPRIM_LINEARALGEBRA_DETAIL_WORD_UPDATES_H
#define MDPRIM_LINEARALGEBRA_DETAIL_WORD_UPDATES_H

#include "gromacs/linearalgebra/detail/coefficient.h"
#include "gromacs/linearalgebra/detail/plan.h"
#include "gromacs/linearalgebra/detail/update_kind.h"
#include "gromacs/math/double_word_arithmetic.h"

namespace gmx::prim::detail
{

//! Update::Add of floats. Each of these has the bits of the same expression in a functor.
struct AddToWords
{
    static constexpr bool c_readsX = true;
    using Real = float;

    Real alpha;

    MDPRIM_INLINE DoubleSingle operator()(float x, DoubleSingle y) const
    {
        return y + strict::multiply(alpha, x);
    }
};

//! Update::Scale. A factor that was rounded to float would undo what the low words are for.
struct ScaleWords
{
    static constexpr bool c_readsX = false;
    using Real = double;

    Real alpha;

    MDPRIM_INLINE DoubleSingle operator()(float /*x*/, DoubleSingle y) const { return y * alpha; }
};

template<typename Operation>
MDPRIM_INLINE Operation wordOperation(const FactorTable& alphas, Index component)
{
    return { coefficientAt<typename Operation::Real>(alphas, 0, component).real };
}

//! The first operand of the plan is y, and the second x.
void updateWordsOnCpu(Update kind, const BlasPlan& plan, const FactorTable& alpha);
void updateWordsOnGpu(const Stream& stream, Update kind, const BlasPlan& plan,
                      const FactorTable& alpha);

} // namespace gmx::prim::detail

#endif
