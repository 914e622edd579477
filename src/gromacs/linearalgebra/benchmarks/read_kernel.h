/*! \internal \file
 * \brief The least that any reduction must do.
 */
#ifndef MDPRIM_LINEARALGEBRA_BENCHMARKS_READ_KERNEL_H
#define MDPRIM_LINEARALGEBRA_BENCHMARKS_READ_KERNEL_H

#include "gromacs/gpu_utils/layout.h"
#include "gromacs/gpu_utils/stream.h"

namespace gmx::prim::test
{

//! Queues a kernel that only reads \p bytes from an aligned address.
void readMemory(const Stream& stream, void* data, Index bytes);

} // namespace gmx::prim::test

#endif
