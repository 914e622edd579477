/*! \internal \file
 * \brief The routines that write to an array, and what each of them touches.
 *
 * \ingroup module_linearalgebra
 */
#ifndef MDPRIM_LINEARALGEBRA_DETAIL_UPDATE_KIND_H
#define MDPRIM_LINEARALGEBRA_DETAIL_UPDATE_KIND_H

#include <type_traits>

#include "gromacs/math/host_device.h"

namespace gmx::prim::detail
{

//! Each sets y; update_formulas-inl.h says to what.
enum class Update
{
    Scale,
    Add,
    Combine,
    Swap
};

struct UpdateTraits
{
    const char* name;
    bool usesAlpha, usesBeta;
    bool readsX;
    //! Whether x gets the old y.
    bool writesX;
};

MDPRIM_HOST_DEVICE constexpr UpdateTraits traitsOf(Update kind)
{
    switch (kind)
    {
        case Update::Scale: return { "mdprim::scal", false, true, false, false };
        case Update::Add: return { "mdprim::axpy", true, false, true, false };
        case Update::Combine: return { "mdprim::axpby", true, true, true, false };
        case Update::Swap: return { "mdprim::swap", false, false, true, true };
    }
    __builtin_unreachable();
}

template<Update Kind>
using UpdateTag = std::integral_constant<Update, Kind>;

//! Returns `visit(UpdateTag<kind>())`.
template<typename Visit>
inline __attribute__((always_inline)) auto visitUpdate(Update kind, const Visit& visit)
{
    switch (kind)
    {
        case Update::Scale: return visit(UpdateTag<Update::Scale>());
        case Update::Add: return visit(UpdateTag<Update::Add>());
        case Update::Combine: return visit(UpdateTag<Update::Combine>());
        case Update::Swap: return visit(UpdateTag<Update::Swap>());
    }
    __builtin_unreachable();
}

} // namespace gmx::prim::detail

#endif
