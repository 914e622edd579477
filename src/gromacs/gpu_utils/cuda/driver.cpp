#include "gromacs/gpu_utils/cuda/driver.h"

#include "gromacs/gpu_utils/cuda/runtime.h"

namespace gmx::prim::detail
{
namespace
{

template<typename Function>
bool find(const char* name, Function** function)
{
    void* address = nullptr;
#if CUDART_VERSION >= 12050
    succeeded(cudaGetDriverEntryPointByVersion(name, &address, 12000, cudaEnableDefault, nullptr));
#else
    succeeded(cudaGetDriverEntryPoint(name, &address, cudaEnableDefault, nullptr));
#endif
    *function = reinterpret_cast<Function*>(address);
    return address != nullptr;
}

const Driver* load()
{
    static Driver s_driver;
    const bool isComplete = find("cuCtxGetCurrent", &s_driver.getCurrentContext)
                            && find("cuCtxSetCurrent", &s_driver.setCurrentContext)
                            && find("cuDevicePrimaryCtxGetState", &s_driver.getPrimaryContextState)
                            && find("cuDevicePrimaryCtxRetain", &s_driver.retainPrimaryContext)
                            && find("cuDevicePrimaryCtxRelease", &s_driver.releasePrimaryContext)
                            && find("cuMemGetAddressRange", &s_driver.getAddressRange)
                            && find("cuPointerGetAttributes", &s_driver.getPointerAttributes);
    return isComplete ? &s_driver : nullptr;
}

} // namespace

const Driver* driver() noexcept
{
    if (int gpus = 0; !succeeded(cudaGetDeviceCount(&gpus)))
    {
        return nullptr;
    }
    static const Driver* const s_loaded = load();
    return s_loaded;
}

} // namespace gmx::prim::detail
