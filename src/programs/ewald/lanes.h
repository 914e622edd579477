/*! \internal \file
 * \brief Lets one kernel body fill a GPU thread's registers or a CPU's vector.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_LANES_H
#define MDPRIM_PROGRAMS_EWALD_LANES_H

#include "gromacs/math/host_device.h"

//! Loops over the lanes: unrolled on a GPU, as one vector on a CPU.
#ifdef __CUDA_ARCH__
#    define MDPRIM_FOR_LANES(lane) _Pragma("unroll") for (int lane = 0; lane < c_lanes; ++lane)
#else
#    define MDPRIM_FOR_LANES(lane) _Pragma("omp simd") for (int lane = 0; lane < c_lanes; ++lane)
#endif

namespace gmx::prim::ewald
{

constexpr int c_lanes = 8;

template<typename Real>
struct alignas(16) Lanes
{
    Real values[c_lanes];

    MDPRIM_HOST_DEVICE Real& operator[](int lane) { return values[lane]; }
    MDPRIM_HOST_DEVICE const Real& operator[](int lane) const { return values[lane]; }
    MDPRIM_HOST_DEVICE Real sum() const
    {
        return ((values[0] + values[4]) + (values[2] + values[6]))
               + ((values[1] + values[5]) + (values[3] + values[7]));
    }
    MDPRIM_HOST_DEVICE Real smallest() const
    {
        const auto least = [](Real a, Real b) { return a < b ? a : b; };
        return least(least(least(values[0], values[4]), least(values[2], values[6])),
                     least(least(values[1], values[5]), least(values[3], values[7])));
    }
};

//! Wraps a kernel body, so that a CPU with AVX2 runs a copy that is compiled for it.
template<typename Body>
struct Vectorized
{
    Body body;

    template<typename... Arguments>
    MDPRIM_HOST_DEVICE void operator()(const Arguments&... arguments) const
    {
#if defined(__x86_64__) && !defined(__CUDA_ARCH__)
        if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        {
            return withAvx2(arguments...);
        }
#endif
        body(arguments...);
    }

#ifdef __x86_64__
    template<typename... Arguments>
    __attribute__((target("avx2,fma"), flatten)) void withAvx2(const Arguments&... arguments) const
    {
        body(arguments...);
    }
#endif
};

template<typename Body>
Vectorized(Body) -> Vectorized<Body>;

} // namespace gmx::prim::ewald

#endif
