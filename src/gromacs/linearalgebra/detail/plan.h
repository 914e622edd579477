/*! \internal \file
 * \brief Plans the visit to the numbers of a BLAS call's operands.
 */
#ifndef MDPRIM_LINEARALGEBRA_DETAIL_PLAN_H
#define MDPRIM_LINEARALGEBRA_DETAIL_PLAN_H

#include <cstdlib>

#include "gromacs/gpu_utils/arrays/walk.h"
#include "gromacs/linearalgebra/detail/factor_table.h"

namespace gmx::prim::detail
{

//! Returns \p x as a line in the order of its indices, which is empty unless it plainly is one.
inline Line lineOf(const AnyArray& x)
{
    const Layout& layout = *x.layout;
    if (layout.packWidth() > 1)
    {
        return { x.data, 0, 0 };
    }
    if (layout.rank() == 1 && x.components == 1)
    {
        return { x.data, layout.stride(0), layout.extent(0) };
    }
    const bool isDense = layout.extent(2) == 1 && layout.stride(0) == layout.extent(1)
                         && (layout.extent(1) == 1 || layout.stride(1) == 1);
    return { x.data, 1, isDense ? layout.size() * x.components : 0 };
}

//! The walk is made once for each component. Its offsets, and the strides, count numbers.
struct BlasPlan
{
    void* operands[c_maxWalkOperands];
    Index componentStrides[c_maxWalkOperands];
    Index components;
    Walk walk;
    ScalarType type;

    Index size() const { return walk.size() * components; }

    template<typename Number>
    MDPRIM_HOST_DEVICE Number* start(int operand, Index component) const
    {
        Number* first =
                static_cast<Number*>(operands[operand]) + component * componentStrides[operand];
#ifdef __CUDA_ARCH__
        asm("" : "+l"(first)); // nvcc would otherwise multiply again at each load.
        __builtin_assume(__isGlobal(first));
#endif
        return first;
    }
};

enum class Components
{
    Together, //!< In one walk where that is possible.
    Apart     //!< The plan's components are the array's.
};

//! Plans in the memory order of \p first, or throws if the shapes differ.
BlasPlan planOf(const AnyArray& first, const AnyArray& second,
                Components components = Components::Together);

inline BlasPlan planOf(const AnyArray& x, Components components = Components::Together)
{
    return planOf(x, x, components);
}

//! Plans with each number's flat index as the offset of the second operand.
BlasPlan indexedPlanOf(const AnyArray& x);

//! Returns how to plan for \p factors.
inline Components componentsFor(const FactorTable& factors)
{
    return factors.columns > 1 ? Components::Apart : Components::Together;
}

inline Line lineOf(const BlasPlan& plan, const Run& run, int operand)
{
    return { static_cast<char*>(plan.operands[operand]) + run.first[operand] * sizeOf(plan.type),
             run.increment[operand], run.length };
}

} // namespace gmx::prim::detail

#endif
