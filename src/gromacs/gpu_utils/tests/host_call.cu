// A kernel that calls a host function, which nvcc by default leaves empty. It must not compile.
#include <algorithm>

#include "gromacs/gpu_utils/for_each.h"

#define MINIMUM(value) std::min(value, 1.0F)

float onHostOnly(float value);

template<typename T>
MDPRIM_HOST_DEVICE T limited(T value)
{
    return std::max(value, T(1));
}

void misuse(const gmx::prim::Stream& stream, float* x)
{
    forEach(stream, 1, [=] MDPRIM_HOST_DEVICE(gmx::prim::Index i) { x[i] = CALL(x[i]); });
}
