/*! \internal \file
 * \brief Reorders an array on its device.
 */
#ifndef MDPRIM_PROGRAMS_LJ_GATHER_H
#define MDPRIM_PROGRAMS_LJ_GATHER_H

#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/for_each.h"

namespace gmx::prim::lj
{

//! Makes \p to the items of \p from that \p order lists.
template<typename T>
void gather(const Stream& stream, const DeviceArray<T>& from, const DeviceArray<int>& order,
            DeviceArray<T>* to)
{
    to->resizeForOverwrite(stream, order.size());
    const View<const T> source = from.view();
    const View<const int> places = order.view();
    const View<T> destination = to->view();
    forEach(stream, order.size(),
            [=] MDPRIM_HOST_DEVICE(Index i) { destination[i] = source[places[i]]; });
}

} // namespace gmx::prim::lj

#endif
