/*! \internal \file
 * \brief Checks the operands of a BLAS call, and plans the visit to their numbers.
 */
#ifndef MDPRIM_LINEARALGEBRA_PLAN_H
#define MDPRIM_LINEARALGEBRA_PLAN_H

#include <cstdlib>

#include "gromacs/gpu_utils/planner/overlap.h"
#include "gromacs/gpu_utils/stream.h"
#include "gromacs/linearalgebra/factor.h"
#include "gromacs/reduction/walk.h"

namespace gmx::prim::detail
{

//! Evenly spaced numbers in the order of their indices, which need no plan.
struct Line
{
    void* data;
    Index increment;
    Index count;
};

//! Returns \p x as a line, which is empty unless it plainly is one.
inline Line lineOf(const Numbers& x)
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
struct Plan
{
    void* operands[c_maxWalkOperands];
    Index componentStrides[c_maxWalkOperands];
    Index components;
    Walk walk;
    NumberType type;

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
Plan planOf(const Numbers& first, const Numbers& second,
            Components components = Components::Together);

inline Plan planOf(const Numbers& x, Components components = Components::Together)
{
    return planOf(x, x, components);
}

//! Plans with each number's flat index as the offset of the second operand.
Plan indexedPlanOf(const Numbers& x);

//! Returns the components of \p x: those of its vectors, or its last axis if it has several.
Index componentsOf(const Numbers& x);

Region regionOf(const Numbers& x);
//! Returns where the factors lie, which is nowhere if the table holds them.
Region regionOf(const FactorTable& factors);

//! Throws unless \p x, which is called \p name, is empty or on the stream's device.
void requireReadable(const Stream& stream, const char* name, const Numbers& x);

//! Also throws if two of its numbers share an address.
void requireWritable(const Stream& stream, const char* name, const Numbers& x);

//! Throws if the views, whose shapes agree, share memory and are not the same view.
void requireSameOrDisjoint(const Numbers& x, const Numbers& y);

/*! \brief Throws unless \p factors are within reach and suit numbers of \p type, and a row has one
 * of them, or one for each of \p count \p things.
 */
void requireFactors(const Stream& stream, const FactorTable& factors, NumberType type, Index count,
                    const char* things);

//! Throws if \p what, which is read from \p region, lies in \p written.
void requireOutside(const char* what, const Region& region, const Numbers& written);

//! Throws unless \p factors can multiply \p x while \p x is written.
void requireFactorsFor(const Stream& stream, const FactorTable& factors, const Numbers& x);

//! Returns a row of factors for each item of \p factors.
FactorTable factorRows(const Numbers& factors);

//! Returns how to plan for \p factors.
inline Components componentsFor(const FactorTable& factors)
{
    return factors.columns > 1 ? Components::Apart : Components::Together;
}

} // namespace gmx::prim::detail

#endif
