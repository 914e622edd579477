/*! \internal \file
 * \brief The functions of CUDA's driver that its runtime has no equal of.
 */
#ifndef MDPRIM_GPU_UTILS_CUDA_DRIVER_H
#define MDPRIM_GPU_UTILS_CUDA_DRIVER_H

#include <cuda.h>

namespace gmx::prim::detail
{

//! None of these creates a context but retainPrimaryContext.
struct Driver
{
    decltype(&cuCtxGetCurrent) getCurrentContext;
    decltype(&cuCtxSetCurrent) setCurrentContext;
    decltype(&cuDevicePrimaryCtxGetState) getPrimaryContextState;
    decltype(&cuDevicePrimaryCtxRetain) retainPrimaryContext;
    decltype(&cuDevicePrimaryCtxRelease) releasePrimaryContext;
    decltype(&cuMemGetAddressRange) getAddressRange;
    decltype(&cuPointerGetAttributes) getPointerAttributes;
};

/*! \brief Returns null where there is no GPU, and once the runtime has shut down after main().
 *
 * The runtime finds the functions, since linking to the driver would need it on every machine.
 */
const Driver* driver() noexcept;

} // namespace gmx::prim::detail

#endif
