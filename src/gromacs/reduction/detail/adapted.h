/*! \internal \file
 * \brief Calls a user's functor with other arguments, or changes what it returns.
 *
 * \ingroup module_reduction
 */
#ifndef MDPRIM_REDUCTION_DETAIL_ADAPTED_H
#define MDPRIM_REDUCTION_DETAIL_ADAPTED_H

#include <type_traits>

#include "gromacs/gpu_utils/cpu/functor_loop.h"
#include "gromacs/math/host_device.h"

namespace gmx::prim::detail
{

//! Calls `adapter(functor, arguments...)`.
template<typename Functor, typename Adapter>
struct Adapted
{
    Functor functor;
    Adapter adapter;

    template<typename... Arguments>
    MDPRIM_HOST_DEVICE auto operator()(const Arguments&... arguments) const
    {
        return adapter(functor, arguments...);
    }
};

template<typename Adapter, typename Functor>
Adapted<Functor, Adapter> adapted(const Functor& functor, const Adapter& adapter = {})
{
    return { functor, adapter };
}

template<typename Functor, typename Adapter>
struct HostFunctor<Adapted<Functor, Adapter>>
{
    static auto get(const Adapted<Functor, Adapter>& whole)
    {
        return adapted(HostFunctor<Functor>::get(whole.functor), whole.adapter);
    }
};

} // namespace gmx::prim::detail

#endif
