/*! \internal \file
 * \brief The CPU back end's stream.
 */
#ifndef MDPRIM_GPU_UTILS_CPU_CPU_STREAM_H
#define MDPRIM_GPU_UTILS_CPU_CPU_STREAM_H

#include <memory>

#include "gromacs/gpu_utils/detail/stream_backend.h"

namespace gmx::prim::detail
{

std::shared_ptr<StreamBackend> createCpuStream();

} // namespace gmx::prim::detail

#endif
