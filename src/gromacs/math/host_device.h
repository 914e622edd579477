/*! \libinternal \file
 * \brief Marks functions that both the host and CUDA kernels call.
 *
 * \inlibraryapi
 * \ingroup module_math
 */
#ifndef MDPRIM_MATH_HOST_DEVICE_H
#define MDPRIM_MATH_HOST_DEVICE_H

//! Compiles a function or lambda for the host and, under a CUDA compiler, for the device.
#ifdef __CUDACC__
#    define MDPRIM_HOST_DEVICE __host__ __device__
#else
#    define MDPRIM_HOST_DEVICE
#endif

#endif
