/*! \internal \file
 * \brief Holds up a GPU stream, so that a missing wait shows as stale data.
 */
#ifndef MDPRIM_TESTUTILS_STALL_H
#define MDPRIM_TESTUTILS_STALL_H

#include <chrono>
#include <thread>

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include "gromacs/gpu_utils/stream.h"

namespace gmx::prim::test
{

//! Keeps \p stream busy for long enough that the host runs ahead.
inline void stall(const Stream& stream)
{
    const auto sleep = [](void* /*data*/)
    { std::this_thread::sleep_for(std::chrono::milliseconds(30)); };
    ASSERT_EQ(cudaLaunchHostFunc(stream.native(), sleep, nullptr), cudaSuccess);
}

} // namespace gmx::prim::test

#endif
